/* Prints a volume's value and gradient at one point: sample INPUT X Y Z */
#include <splinecast.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  if (argc != 5) {
    fprintf(stderr, "usage: %s INPUT X Y Z\n", argv[0]);
    return 2;
  }
  const double point[3] = {strtod(argv[2], NULL), strtod(argv[3], NULL), strtod(argv[4], NULL)};
  float value = 0;
  float gradient[3] = {0};

  splinecast_field* field = NULL;
  splinecast_status status = splinecast_field_open(argv[1], "filter=cubic", &field);
  if (status == SPLINECAST_OK) status = splinecast_sample(field, 1, point, 0, &value, gradient);
  splinecast_field_destroy(field);

  if (status != SPLINECAST_OK) {
    fprintf(stderr, "%s\n", splinecast_last_error());
    return 1;
  }
  printf("%.7g %.7g %.7g %.7g\n", value, gradient[0], gradient[1], gradient[2]);
  return 0;
}
