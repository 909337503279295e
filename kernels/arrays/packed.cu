// A cubic of floats on a turned grid. There a warp's reads fall in many cache lines, so the array is first put in the
// `packed` layout, which needs a quarter as many reads. The sampler's x, z and y are the array's three axes.
#include "arrays/general.cu"

#undef RESOURCES
#define RESOURCES const vec4* __restrict__ grid
#define FILTER FILTER_CUBIC
#define FETCH FETCH_PACKED
#define HOLES 0
#include "core/sampler.h"

FUNCTION ivec3 padded_size(const ArrayJob& job) {
  return ivec3(int(job.dims[0]), int(job.dims[2]), int(job.dims[1])) + 2 * PADDING;
}

// Items run along y; groups also along z and x.
extern "C" __global__ void pack_rows(const ArrayJob job, vec4* rows) {
  const ivec3 size = padded_size(job);
  const int y = int(item()), z = blockIdx.y, first = 8 * blockIdx.z;
  if (y >= size.y) return;
  const float* line = static_cast<const float*>(job.array) +
                      sample_at(MODE, z - PADDING, int(job.dims[1])) * job.strides[1] +
                      sample_at(MODE, y - PADDING, int(job.dims[2])) * job.strides[2];
  float taps[8 + 3];
  UNROLLED for (int i = 0; i < 8 + 3; ++i) taps[i] =
      line[sample_at(MODE, first + i - PADDING, int(job.dims[0])) * job.strides[0]];
  UNROLLED for (int i = 0; i < 8; ++i) {
    if (first + i < size.x - 3) rows[packed_index(size, first + i, y, z)] = pack_row(FILTER, vec4::read(taps + i));
  }
}

// One item for each result, in groups that are small boxes.
extern "C" __global__ void interpolate_rows(const ArrayJob job, const vec4* __restrict__ rows) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y;
  const int a = blockIdx.z * blockDim.z + threadIdx.z;
  if (a >= job.result_dims[0] || b >= job.result_dims[1] || c >= job.result_dims[2]) return;
  const Position position = position_of_index(job, FROM_MATRIX, a, b, c);
  int cell[3];
  float t[3];
  bool inside = true;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const Folded folded = fold(MODE, position.along[axis], double(job.dims[axis]));
    cell[axis] = min(int(floor(folded.position)), int(job.dims[axis]) - 1);
    t[axis] = float(folded.position - cell[axis]);
    inside = inside && folded.inside;
  }
  static_cast<float*>(job.results)[(a * job.result_dims[1] + b) * job.result_dims[2] + c] =
      inside ? sample_field(rows, padded_size(job), ivec3(cell[0], cell[2], cell[1]), vec3(t[0], t[2], t[1])).w
             : float(job.cval);
}
