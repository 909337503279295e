#include "data/block.h"

#include <glm/common.hpp>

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
  part.paste(*this, -region.low);
  return part;
}

void Block::paste(const Block& other, glm::ivec3 place) {
  const glm::ivec3 low = glm::max(place, 0), high = glm::min(place + other.dims, dims);
  const size_t width = width_of(type);
  for (int z = low.z; z < high.z && low.x < high.x; ++z) {
    for (int y = low.y; y < high.y; ++y) {
      std::memcpy(&bytes[index(low.x, y, z) * width],
                  &other.bytes[other.index(low.x - place.x, y - place.y, z - place.z) * width],
                  (high.x - low.x) * width);
    }
  }
}

}  // namespace splinecast
