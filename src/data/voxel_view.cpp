#include "data/voxel_view.h"

namespace splinecast {

void VoxelView::read_unmasked(glm::ivec3 first, std::span<double> values) const {
  const char* stored = address(first);
  if (strides.x == static_cast<int64_t>(width_of(type))) return to_doubles(type, scale, stored, values);
  for (size_t i = 0; i < values.size(); ++i, stored += strides.x) to_doubles(type, scale, stored, values.subspan(i, 1));
}

void VoxelView::read(glm::ivec3 first, std::span<double> values) const {
  read_unmasked(first, values);
  for (double& value : values) {
    if (is_missing(value, missing)) value = NAN;
  }
}

double VoxelView::at(glm::ivec3 voxel) const {
  double value = 0;
  read(voxel, {&value, 1});
  return value;
}

Exact VoxelView::exact_at(glm::ivec3 voxel) const {
  const double value = at(voxel);
  if (!(std::abs(value) >= 0x1p53) || !is_integer(type) || scale != Scale()) return value;
  uint64_t word = 0;
  std::memcpy(&word, address(voxel), sizeof word);
  return type == ScalarType::int64 ? static_cast<Exact>(static_cast<int64_t>(word)) : static_cast<Exact>(word);
}

VoxelView VoxelView::transposed(std::array<int, 3> axes) const {
  VoxelView turned = *this;
  for (int axis = 0; axis < 3; ++axis) {
    turned.dims[axis] = dims[axes[axis]];
    turned.strides[axis] = strides[axes[axis]];
  }
  return turned;
}

VoxelView view_of(const Block& block, std::vector<Interval> missing) {
  const auto width = static_cast<int64_t>(width_of(block.type));
  const glm::i64vec3 strides(width, width * block.dims.x, width * block.dims.x * block.dims.y);
  return {block.bytes.data(), block.type, block.scale, block.dims, strides, std::move(missing)};
}

}  // namespace splinecast
