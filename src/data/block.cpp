#include "data/block.h"

#include "base/error.h"

namespace splinecast {

Block::Block(glm::ivec3 its_dims, ScalarType its_type, Scale its_scale)
    : dims(its_dims), type(its_type), scale(its_scale) {
  if (size() > physical_memory_bytes() / width_of(type)) {
    throw Error(fmt::format("{} x {} x {} samples need {} MB, and this machine has {} MB", dims.x, dims.y, dims.z,
                            size() * width_of(type) / 1'000'000, physical_memory_bytes() / 1'000'000),
                Error::Kind::out_of_memory);
  }
  bytes.resize(size() * width_of(type));
}

Block Block::cropped(const Region& region) const {
  Block part(region.count(), type, scale);
  for (int z = 0; z < part.dims.z; ++z) {
    for (int y = 0; y < part.dims.y; ++y) {
      std::memcpy(part.at(part.index(0, y, z)), at(index(region.low.x, region.low.y + y, region.low.z + z)),
                  part.dims.x * width_of(type));
    }
  }
  return part;
}

}  // namespace splinecast
