/* Uses each call of release 0.1.0 that needs no OpenCL objects, on the field x + 2 y + 3 z, and prints the results. */
#include <splinecast.h>
#include <stdio.h>
#include <stdlib.h>

static void check(splinecast_status status) {
  if (status == SPLINECAST_OK) return;
  fprintf(stderr, "%s\n", splinecast_last_error());
  exit(1);
}

int main(void) {
  int16_t samples[6][5][4];
  for (int i = 0; i < 120; ++i) samples[i / 20][i / 4 % 5][i % 4] = (int16_t)(i % 4 + 2 * (i / 4 % 5) + 3 * (i / 20));
  const splinecast_source source = {.struct_size = sizeof source,
                                    .options = "filter=cubic edge=natural",
                                    .data = samples,
                                    .type = SPLINECAST_INT16,
                                    .dims = {4, 5, 6}};
  splinecast_field* field = NULL;
  check(splinecast_field_create(&source, &field));

  double point[3] = {1.5, 2.25, 3};
  const float index[3] = {1, 1, 0.5F};
  float values[2], gradient[3];
  check(splinecast_sample(field, 1, point, 0, &values[0], gradient));
  check(splinecast_sample_float(field, 1, index, SPLINECAST_INDEX, &values[1], NULL));
  printf("%g %g %g %g %g\n", values[0], values[1], gradient[0], gradient[1], gradient[2]);

  double energy = 0;
  int32_t fate = -1;
  splinecast_run run = {.struct_size = sizeof run, .dt = 0.01, .steps = 100, .count = 1, .positions = point};
  run.energies = &energy;
  run.fates = &fate;
  check(splinecast_trace(field, &run));
  printf("%g %g %g %g %d\n", point[0], point[1], point[2], energy, fate);
  splinecast_field_destroy(field);

  int64_t dims[3];
  double matrix[12];
  check(splinecast_field_open("head.nii.gz", "frame=1 threads=1", &field));
  check(splinecast_field_grid(field, dims, matrix));
  printf("%d %d %d %g %g\n", (int)dims[0], (int)dims[1], (int)dims[2], matrix[5], matrix[7]);
  printf("%s\n%s", splinecast_field_json(field), splinecast_last_warnings());
  splinecast_field_destroy(field);

  const splinecast_source scene = {.struct_size = sizeof scene, .path = "iso.json"};
  splinecast_renderer* renderer = NULL;
  static uint8_t pixels[72][96][4];
  check(splinecast_renderer_create(&scene, &renderer));
  check(splinecast_render(renderer, "turn=0", 96, 72, &pixels[0][0][0]));
  splinecast_renderer_destroy(renderer);
  FILE* picture = fopen("pixels.rgba", "wb");
  return !picture || fwrite(pixels, sizeof pixels, 1, picture) != 1 || fclose(picture) != 0 || !*splinecast_version();
}
