#include "data/block.h"

#include <algorithm>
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

bool Block::is_even() const { return std::memcmp(at(0), at(1), (size() - 1) * width_of(type)) == 0; }

void Block::fill(const Region& region, const Block& other) {
  const glm::ivec3 low = glm::max(region.low, 0), high = glm::min(region.high, dims);
  Block row({high.x - low.x, 1, 1}, type);
  for (size_t x = 0; x < row.size(); ++x) std::memcpy(row.at(x), other.at(0), width_of(type));
  for (int z = low.z; z < high.z; ++z) {
    for (int y = low.y; y < high.y; ++y) std::ranges::copy(row.bytes, at(index(low.x, y, z)));
  }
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
