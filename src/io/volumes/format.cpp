#include "io/volumes/format.h"

#include "io/input_limits.h"
#include "platform/parallel.h"

namespace splinecast::io {

Progress part_of(const Progress& whole, size_t index, size_t count) {
  const double share = 1 / static_cast<double>(count);
  return whole.part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

void check_chunked_size(glm::ivec3 dims) {
  if (voxel_count(dims) > max_chunked_voxels)
    fail("{} samples pass the limit of {} a frame", voxel_count(dims), max_chunked_voxels);
}

void parallel_steps(size_t count, const Progress& progress, const std::function<void(size_t)>& work) {
  parallel_parts(count, progress, [&](size_t index, const Progress& /*own*/) { work(index); });
}

}  // namespace splinecast::io
