kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, GROUP_Z))) void entry(RESOURCES) {
  run(PASS, ivec3(int(get_global_id(0)), int(get_global_id(1)), int(get_global_id(2))));
}
