// One pole of the prefilter along the middle axis, from `array` to `results`, for long lines of floats. Whole lines
// would be too few to fill a GPU. So each item takes a segment, and reads as far beyond it as the pole reaches.
#include "arrays/general.cu"

#define SEGMENT 32

template <int number, int reach>
FUNCTION void filter_segment(const ArrayJob& job) {
  constexpr int span = SEGMENT + 2 * reach;
  // Along the last axis, a warp's lines pass through this, so that it reads and writes whole cache lines.
  __shared__ float tiles[4][32][span + 1];
  auto& tile = tiles[threadIdx.x / 32];
  const int lane = threadIdx.x % 32, count = int(job.dims[1]);
  const address inner = job.dims[2], lines = job.dims[0] * inner;
  const int segments = (count + SEGMENT - 1) / SEGMENT;
  const address warp = item() / 32, first_line = warp / segments * 32;
  if (first_line >= lines) return;
  const int first = int(warp % segments) * SEGMENT;
  const address own = min(first_line + lane, lines - 1), start = own / inner * count * inner + own % inner;
  const int mode = job.edge == EDGE_PERIODIC  ? BEYOND_GRID_WRAP
                   : job.edge == EDGE_REFLECT ? BEYOND_REFLECT
                                              : BEYOND_MIRROR;
  const float* from = static_cast<const float*>(job.array);
  float* to = static_cast<float*>(job.results);

  float samples[span];
  if (inner == 1) {
    for (int i = lane; i < span; i += 32) {
      const int place = sample_at(mode, first - reach + i, count);
      UNROLLED for (int line = 0; line < 32; ++line) tile[line][i] =
          from[min(first_line + line, lines - 1) * count + place];
    }
    __syncwarp();
    UNROLLED for (int i = 0; i < span; ++i) samples[i] = tile[lane][i];
  } else {
    // Nothing lies between the reads, so they are all under way at once.
    for (int i = lane; i < span; i += 32) tile[0][i] = __int_as_float(sample_at(mode, first - reach + i, count));
    __syncwarp();
    UNROLLED for (int i = 0; i < span; ++i) samples[i] = from[start + __float_as_int(tile[0][i]) * inner];
  }

  const Pole pole = pole_of(ORDER == 5 ? FILTER_QUINTIC : FILTER_CUBIC, number);
  UNROLLED for (int i = 1; i < span; ++i) samples[i] = recurse(pole, samples[i - 1], samples[i]);
  UNROLLED for (int i = span - 2; i >= reach; --i) samples[i] = recurse(pole, samples[i + 1], samples[i]);

  if (inner == 1) {
    UNROLLED for (int i = 0; i < SEGMENT; ++i) tile[lane][i] = samples[reach + i];
    __syncwarp();
    for (int line = 0; line < 32 && first_line + line < lines && first + lane < count; ++line)
      to[(first_line + line) * count + first + lane] = tile[line][lane];
  } else if (first_line + lane < lines) {
    UNROLLED for (int i = 0; i < SEGMENT; ++i) {
      if (first + i < count) to[start + (first + i) * inner] = samples[reach + i];
    }
  }
}

// The reaches are those of `pole_of`. A group has 128 items.
extern "C" __global__ void first_pole(const ArrayJob job) { filter_segment<0, ORDER == 5 ? 22 : 14>(job); }
extern "C" __global__ void second_pole(const ArrayJob job) { filter_segment<1, 6>(job); }

// The exact filter carries a NaN or an infinity along its whole line, and the segments only as far as they reach. It
// spoils all of a segment, so one result of each tells. One item for each line of `results`.
extern "C" __global__ void spoil_lines(const ArrayJob job) {
  const address line = item(), inner = job.dims[2];
  if (line >= job.dims[0] * inner) return;
  float* results = static_cast<float*>(job.results) + line / inner * job.dims[1] * inner + line % inner;
  float sum = 0.0f;
  for (address i = 0; i < job.dims[1]; i += SEGMENT) sum += 0.0f * results[i * inner];
  for (address i = 0; sum != 0.0f && i < job.dims[1]; ++i) results[i * inner] = sum;
}
