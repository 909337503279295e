#include "api/caller_array.h"

#include <algorithm>
#include <cstring>

#include "base/words.h"
#include "data/meaning.h"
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
    : info{.name = "array", .type = scalar_type_of(source.type)},
      voxels{static_cast<const char*>(source.data), info.type} {
  auto dense_stride = static_cast<int64_t>(width_of(info.type));
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t count = source.dims[axis];
    if (count < 1 || count > io::max_axis_samples) {
      fail_usage("axis {} of the array has {} samples, and must have 1 to {}", axis, count, io::max_axis_samples);
    }
    info.dims[axis] = voxels.dims[axis] = static_cast<int>(count);
    voxels.strides[axis] = source.strides != nullptr ? source.strides[axis] : dense_stride;
    if (axis < 2) dense_stride *= count;
  }
  if (source.components < 0 || source.components > io::max_axis_samples)
    fail_usage("the array has {} components, and may have up to {}", source.components, io::max_axis_samples);
  if (source.components > 0) {
    components = static_cast<int>(source.components);
    component_stride = source.strides != nullptr ? source.strides[3] : dense_stride * info.dims.z;
  }
  for (int i = 0; i < 12 && source.voxel_to_world != nullptr; ++i)
    info.world_from_voxel[i % 4][i / 4] = source.voxel_to_world[i];

  about("the array", [&] { check_matrix(info.world_from_voxel); }, Error::Kind::usage);
}

std::array<int, 3> CallerArray::memory_order() const {
  std::array<int, 3> axes{0, 1, 2};
  std::ranges::stable_sort(axes, {},
                           [&](int axis) { return info.dims[axis] == 1 ? INT64_MAX : std::abs(voxels.strides[axis]); });
  return axes;
}

Volume CallerArray::to_volume(const ReadOptions& options) const {
  if (components > 1) fail_usage("a picture takes one component for each layer");
  Block copy(info.dims, info.type);
  const size_t width = width_of(info.type);
  parallel_for(voxels.rows(), 1 + (1 << 16) / info.dims.x, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      const char* from = voxels.address(voxels.start_of(row));
      char* to = copy.at(row * info.dims.x);
      for (int x = 0; x < info.dims.x; ++x, from += voxels.strides.x, to += width) std::memcpy(to, from, width);
    }
  });
  GridInfo told = info;
  override_meaning(told, options);
  Volume volume(told, std::move(copy));
  decide_meaning(volume);
  return volume;
}

}  // namespace splinecast::api
