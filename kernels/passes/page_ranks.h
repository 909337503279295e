// Puts each reported entry's final rank beside it.
FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= min(int(reports[REPORT_COUNT]), params.most_reports)) return;
  int index = REPORT_LIST + 2 * id.x;
  reports[index + 1] = marks[reports[index]];
}
