// Scattered points are filed in bins of neighbouring cells, so that a warp's reads share cache lines.
#include "arrays/general.cu"

#if SOURCE == FROM_FLOATS
typedef float Coordinate;
#else
typedef double Coordinate;
#endif

struct alignas(16) Record {
  Coordinate along[3];
  int point;
};

// A bin is 2^shift cells, in the order of memory.
extern "C" __global__ void file_points(const ArrayJob job, Record* records, int* sizes, int shift, int capacity) {
  const address i = item();
  if (i >= job.count) return;
  const Position position = position_of<3>(job, SOURCE, i), before = position_of<3>(job, SOURCE, i > 0 ? i - 1 : 1);
  address cell = 0;
  bool inside = true, near = true;
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    const Folded folded = fold(MODE, position.along[axis] + job.shift, double(job.dims[axis]));
    cell = cell * job.dims[axis] + min(max(int(folded.position), 0), int(job.dims[axis]) - 1);
    inside = inside && folded.inside;
    near = near && fabs(position.along[axis] - before.along[axis]) < 4;
  }
  // Points that come in order gain nothing from bins, and would queue for one counter.
  const int rank = inside && !near ? atomicAdd(sizes + (cell >> shift), 1) : capacity;
  if (rank < capacity) {
    records[(cell >> shift) * capacity + rank] = {
        {Coordinate(position.along[0]), Coordinate(position.along[1]), Coordinate(position.along[2])}, int(i)};
  } else {
    static_cast<scalar*>(job.results)[i] = result_at(job, position);
  }
}

// One group for each bin.
extern "C" __global__ void sample_bins(const ArrayJob job, const Record* records, const int* sizes, int capacity) {
  for (int rank = threadIdx.x; rank < min(sizes[blockIdx.x], capacity); rank += blockDim.x) {
    const Record record = records[static_cast<address>(blockIdx.x) * capacity + rank];
    static_cast<scalar*>(job.results)[record.point] =
        result_at(job, {{record.along[0], record.along[1], record.along[2]}});
  }
}
