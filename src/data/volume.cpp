#include "data/volume.h"

#include <cmath>

#include "data/meaning.h"

namespace splinecast {

Volume::Volume(GridInfo info, Block its_voxels, int its_frame)
    : GridInfo(std::move(info)), frame(its_frame), voxels(std::move(its_voxels)) {
  dims = voxels.dims;
  type = voxels.type;
  scale = voxels.scale;
  check_matrix(world_from_voxel);
  statistics = measure(view());
}

double Volume::value(size_t index) const {
  double one = 0;
  values(index, {&one, 1});
  return one;
}

void Volume::values(size_t first, std::span<double> out) const {
  voxels.values(first, out);
  for (double& value : out) {
    if (is_missing(value, missing)) value = NAN;
  }
}

Volume load_frame(VolumeSource& source, int frame, const Progress& progress) {
  Block voxels = source.read(frame, {glm::ivec3(0), source.info.dims}, progress);
  Volume volume(source.info, std::move(voxels), frame);
  if (!std::exchange(source.is_decided, true)) {
    decide_meaning(volume);
    source.info.quantity = volume.quantity;
    source.info.quantity_reason = volume.quantity_reason;
    source.info.value_unit = volume.value_unit;
    source.info.missing = volume.missing;
  }
  return volume;
}

}  // namespace splinecast
