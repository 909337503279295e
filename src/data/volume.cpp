#include "data/volume.h"

#include <cmath>

#include "platform/parallel.h"

namespace splinecast {
namespace {

Statistics measure(const Volume& volume) {
  Statistics all{.min = INFINITY, .max = -INFINITY};
  const size_t count = volume.voxels.size();
  std::vector<double> row(volume.dims.x);
  for (size_t i = 0; i < count; i += row.size()) {
    volume.values(i, row);
    for (const double value : row) {
      if (!std::isfinite(value)) {
        all.missing = ++all.non_finite;
        continue;
      }
      all.min = std::min(all.min, value);
      all.max = std::max(all.max, value);
      all.mean += value;
    }
  }
  if (all.missing == count) return {.non_finite = count, .missing = count};
  all.mean /= static_cast<double>(count - all.missing);
  return all;
}

}  // namespace

Volume::Volume(GridInfo info, Block its_voxels, int its_frame)
    : GridInfo(std::move(info)), frame(its_frame), voxels(std::move(its_voxels)) {
  dims = voxels.dims;
  type = voxels.type;
  scale = voxels.scale;
  check_matrix(world_from_voxel);
  statistics = measure(*this);
}

double Volume::value(size_t index) const {
  double one = 0;
  values(index, {&one, 1});
  return one;
}

void Volume::values(size_t first, std::span<double> out) const { voxels.values(first, out); }

LargeVector<float> Volume::floats() const {
  LargeVector<float> all(voxels.size());
  std::vector<double> row(dims.x);
  for (size_t i = 0; i < all.size(); i += row.size()) {
    values(i, row);
    std::ranges::copy(row, &all[i]);
  }
  return all;
}

Volume load_frame(VolumeSource& source, int frame, const Progress& progress) {
  Block voxels = source.read(frame, {glm::ivec3(0), source.info.dims}, progress);
  return {source.info, std::move(voxels), frame};
}

}  // namespace splinecast
