#include "api/caller_array.h"

#include <algorithm>
#include <cstring>

#include "base/words.h"
#include "io/input_limits.h"
#include "platform/parallel.h"

namespace splinecast::api {
namespace {

ScalarType scalar_type_of(int64_t type) {
  using enum ScalarType;
  constexpr ScalarType types[] = {float32, float64, float16, int8, uint8, int16, uint16, int32, uint32, int64, uint64};
  if (type < SPLINECAST_FLOAT32 || type > SPLINECAST_UINT64)
    fail_usage("the source's `type` is {}, which names no type", type);
  return types[type - SPLINECAST_FLOAT32];
}

}  // namespace

bool is_file(const splinecast_source& source) {
  if ((source.path == nullptr) == (source.data == nullptr)) fail_usage("a source needs either `path` or `data`");
  if (source.path != nullptr && source.voxel_to_world != nullptr) {
    fail_usage("`voxel_to_world` is for arrays; a file takes the options spacing and origin");
  }
  return source.path != nullptr;
}

CallerArray::CallerArray(const splinecast_source& source)
    : data(static_cast<const char*>(source.data)), type(scalar_type_of(source.type)) {
  auto dense_stride = static_cast<int64_t>(width_of(type));
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t count = source.dims[axis];
    if (count < 1 || count > io::max_axis_samples) {
      fail_usage("axis {} of the array has {} samples, and must have 1 to {}", axis, count, io::max_axis_samples);
    }
    dims[axis] = static_cast<int>(count);
    strides[axis] = source.strides != nullptr ? source.strides[axis] : dense_stride;
    if (axis < 2) dense_stride *= count;
  }
  for (int i = 0; i < 12 && source.voxel_to_world != nullptr; ++i)
    world_from_voxel[i % 4][i / 4] = source.voxel_to_world[i];

  about(
      "the array", [&] { check_matrix(world_from_voxel); }, Error::Kind::usage);
}

std::array<int, 3> CallerArray::memory_order() const {
  std::array<int, 3> axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return dims[axis] == 1 ? INT64_MAX : std::abs(strides[axis]); });
  return axes;
}

CallerArray CallerArray::transposed(std::array<int, 3> axes) const {
  CallerArray turned = *this;
  for (int axis = 0; axis < 3; ++axis) {
    turned.dims[axis] = dims[axes[axis]];
    turned.strides[axis] = strides[axes[axis]];
    turned.world_from_voxel[axis] = world_from_voxel[axes[axis]];
  }
  return turned;
}

std::span<const float> CallerArray::floats(LargeVector<float>& spare) const {
  const auto width = static_cast<int64_t>(width_of(type));
  const auto steps_by = [&](int axis, int64_t elements) {
    return dims[axis] == 1 || strides[axis] == elements * width;
  };
  const bool dense = steps_by(0, 1) && steps_by(1, dims.x) && steps_by(2, int64_t{dims.x} * dims.y);
  if (dense && type == ScalarType::float32 && reinterpret_cast<uintptr_t>(data) % alignof(float) == 0) {
    return {reinterpret_cast<const float*>(data), voxel_count(dims)};
  }

  spare.resize(voxel_count(dims));
  parallel_for(static_cast<size_t>(dims.y) * dims.z, (1 << 16) / dims.x, [&](size_t begin, size_t end) {
    std::vector<char> gathered(dims.x * width);
    for (auto row = static_cast<int64_t>(begin); row < static_cast<int64_t>(end); ++row) {
      const char* first = data + row % dims.y * strides[1] + row / dims.y * strides[2];
      if (!steps_by(0, 1)) {
        for (int64_t x = 0; x < dims.x; ++x) std::memcpy(&gathered[x * width], first + x * strides[0], width);
        first = gathered.data();
      }
      io::decode({type, std::endian::native}, first, dims.x, &spare[row * dims.x]);
    }
  });
  return spare;
}

Volume CallerArray::to_volume() const {
  LargeVector<float> spare;
  Block voxels(dims, ScalarType::float32);
  std::ranges::copy(floats(spare), voxels.as<float>().begin());
  return {{.name = "array", .world_from_voxel = world_from_voxel}, std::move(voxels)};
}

}  // namespace splinecast::api
