// The operations on CUDA, for any array. The caller defines the types `scalar` and `Input`, and ORDER, AXES, MODE,
// SOURCE and DERIVES.
#include "prelude.cu"

#define UNROLLED _Pragma("unroll")
#define ADD_TO(place, value) atomicAdd(place, value)
#define RESOURCES scalar* grid
#define PASS grid
#include "arrays/interpolate.h"
#include "core/prefilter.h"

FUNCTION address item() { return static_cast<address>(blockIdx.x) * blockDim.x + threadIdx.x; }

FUNCTION scalar result_at(const ArrayJob& job, Position position) {
  return interpolate_at<ORDER, AXES>(job, MODE, DERIVES, static_cast<const Input*>(job.array), position);
}

// In place, along the middle axis. One item for each line.
extern "C" __global__ void filter_lines(const ArrayJob job) {
  const address i = item(), outer = i / job.dims[2];
  if (outer >= job.dims[0]) return;
  const Line line{outer * job.dims[1] * job.dims[2] + i % job.dims[2], job.dims[2], int(job.dims[1]), job.edge};
  prefilter(static_cast<scalar*>(job.array), ORDER == 5 ? FILTER_QUINTIC : FILTER_CUBIC, line);
}

extern "C" __global__ void interpolate_points(const ArrayJob job) {
  const address i = item();
  if (i < job.count) static_cast<scalar*>(job.results)[i] = result_at(job, position_of<AXES>(job, SOURCE, i));
}

extern "C" __global__ void splat_points(const ArrayJob job) {
  const address i = item();
  if (i < job.count)
    splat_at<ORDER, AXES>(job, position_of<AXES>(job, SOURCE, i), static_cast<scalar*>(job.results)[i]);
}
