/* Samples points that a kernel of this program has made, without their leaving the device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <splinecast.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, COUNT = 1000 };

static void check_cl(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(1);
}

static void check(splinecast_status status) {
  if (status == SPLINECAST_OK) return;
  fprintf(stderr, "%s\n", splinecast_last_error());
  exit(1);
}

int main(void) {
  /* The program's own context, queue, buffers and kernel. A failure in any of them shows when the kernel is queued. */
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  check_cl(clGetPlatformIDs(1, &platform, NULL));
  check_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem points = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(float[COUNT][3]), NULL, NULL);
  cl_mem results = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_float4[COUNT]), NULL, NULL);
  const char* code =
      "kernel void line(global float* p) { int i = get_global_id(0); vstore3((float3)(0.005f * i), i, p); }";
  cl_program program = clCreateProgramWithSource(context, 1, &code, NULL, NULL);
  check_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel line = clCreateKernel(program, "line", NULL);
  check_cl(clSetKernelArg(line, 0, sizeof(cl_mem), &points));
  const size_t count = COUNT;
  check_cl(clEnqueueNDRangeKernel(queue, line, 1, NULL, &count, NULL, 0, NULL, NULL));

  /* V = x + 2 y + 3 z, with x fastest. */
  int16_t potential[SIDE][SIDE][SIDE];
  for (int z = 0; z < SIDE; ++z) {
    for (int y = 0; y < SIDE; ++y) {
      for (int x = 0; x < SIDE; ++x) potential[z][y][x] = (int16_t)(x + 2 * y + 3 * z);
    }
  }
  const splinecast_source source = {
      .struct_size = sizeof source, .data = potential, .type = SPLINECAST_INT16, .dims = {SIDE, SIDE, SIDE}};
  splinecast_field* field = NULL;
  check(splinecast_field_create_cl(&source, queue, &field));
  check(splinecast_sample_cl(field, COUNT, points, 0, results));

  /* The next kernel on the queue could use the results. This only looks at the last. */
  float last[4];
  check_cl(clEnqueueReadBuffer(queue, results, CL_TRUE, (COUNT - 1) * sizeof last, sizeof last, last, 0, NULL, NULL));
  printf("gradient %.3f %.3f %.3f, value %.3f\n", last[0], last[1], last[2], last[3]);

  splinecast_field_destroy(field);
  clReleaseKernel(line);
  clReleaseProgram(program);
  clReleaseMemObject(results);
  clReleaseMemObject(points);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
