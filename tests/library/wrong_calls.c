/* Each wrong call must give its code and a message that names the cause. Run with no drivers; silent if all is well. */
#include <splinecast.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int line, splinecast_status status, splinecast_status wanted, const char* cause) {
  if (status == wanted && strstr(splinecast_last_error(), cause) != NULL) return;
  fprintf(stderr, "line %d: status %d, \"%s\"\n", line, status, splinecast_last_error());
  ++failures;
}

#define EXPECT(call, wanted, cause) expect(__LINE__, call, wanted, cause)
#define REFUSED(call, cause) EXPECT(call, SPLINECAST_BAD_ARGUMENT, cause)
#define WORKS(call) EXPECT(call, SPLINECAST_OK, "")

static const float samples[8] = {0, 1, 0, 1, 0, 1, 0, 1};
static const splinecast_source ramp = {
    .struct_size = sizeof ramp, .data = samples, .type = SPLINECAST_FLOAT32, .dims = {2, 2, 2}};

static splinecast_status create_with(const char* options) {
  splinecast_source source = ramp;
  source.options = options;
  splinecast_field* field = NULL;
  const splinecast_status status = splinecast_field_create(&source, &field);
  splinecast_field_destroy(field);
  return status;
}

static void wrong_sources(void) {
  splinecast_field* field = NULL;
  REFUSED(splinecast_field_create(NULL, &field), "source");
  REFUSED(splinecast_field_create(&ramp, NULL), "field");
  REFUSED(splinecast_field_open(NULL, NULL, &field), "path");
  REFUSED(splinecast_field_create_cl(&ramp, NULL, &field), "queue");
  splinecast_source source = ramp;
  source.struct_size = 0;
  REFUSED(splinecast_field_create(&source, &field), "struct_size");
  source = ramp;
  source.type = 0;
  REFUSED(splinecast_field_create(&source, &field), "type");
  source = ramp;
  source.dims[1] = -2;
  REFUSED(splinecast_field_create(&source, &field), "axis 1");

  REFUSED(create_with("filtre=cubic"), "filter");
  REFUSED(create_with("cubic"), "key=value");
  REFUSED(create_with("edge="), "key=value");
  REFUSED(create_with("fov=30"), "pictures");
  REFUSED(create_with("threads=2.5"), "whole number");
  REFUSED(splinecast_field_open("a.nrrd", "input=example:crystal", &field), "input");
  WORKS(create_with(" edge=\"periodic, mirror, natural\"\tThreads=1 "));
  EXPECT(create_with("backend=cl"), SPLINECAST_FAILED, "OpenCL");
  splinecast_renderer* renderer = NULL;
  EXPECT(splinecast_renderer_create(&ramp, &renderer), SPLINECAST_FAILED, "OpenGL");
  const splinecast_source* overlays[] = {&ramp, NULL};
  REFUSED(splinecast_renderer_create_layers(&ramp, 1, NULL, &renderer), "overlays");
  REFUSED(splinecast_renderer_create_layers(&ramp, 2, overlays, &renderer), "overlays[1]");
  uint8_t pixel[4];
  REFUSED(splinecast_render(renderer, NULL, 1, 1, pixel), "renderer");
}

static void a_struct_from_a_later_version(void) {
  struct {
    splinecast_source known;
    int64_t added;
  } later = {ramp, 1};
  later.known.struct_size = sizeof later;
  splinecast_field* field = NULL;
  REFUSED(splinecast_field_create(&later.known, &field), "version");
  later.added = 0;
  WORKS(splinecast_field_create(&later.known, &field));
  splinecast_field_destroy(field);
}

static int32_t cancel(double share, void* context) { return share > 0 && context != NULL; }

static void wrong_work(void) {
  splinecast_field* field = NULL;
  WORKS(splinecast_field_create(&ramp, &field));
  double point[3] = {0.5, 0.5, 0.5};
  WORKS(splinecast_sample(field, 0, NULL, 0, NULL, NULL));
  WORKS(splinecast_sample(field, 1, point, 0, NULL, NULL));
  REFUSED(splinecast_sample(NULL, 1, point, 0, NULL, NULL), "field");
  REFUSED(splinecast_sample(field, 1, NULL, 0, NULL, NULL), "points");
  REFUSED(splinecast_sample(field, 1, point, 64, NULL, NULL), "flags");
  REFUSED(splinecast_sample_cl(field, 1, NULL, 0, NULL), "splinecast_field_create_cl");

  splinecast_run run = {.struct_size = sizeof run, .steps = 10, .count = 1, .positions = point};
  REFUSED(splinecast_trace(field, &run), "time step");
  run.dt = 0.01;
  run.progress = cancel;
  run.context = &run;
  EXPECT(splinecast_trace(field, &run), SPLINECAST_CANCELLED, "cancelled");
  failures += point[0] != 0.5;
  splinecast_field_destroy(field);
}

int main(void) {
  wrong_sources();
  a_struct_from_a_later_version();
  wrong_work();
  return failures;
}
