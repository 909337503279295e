#include "spline/device_grid.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "platform/parallel.h"
#include "spline/grid_params.h"

namespace splinecast {
namespace {

using SlotKind = gpu::Slot::Kind;

// One item runs a whole line, and a longer one would pass llvmpipe's cap on loops.
constexpr int longest_device_line = 16384;
constexpr size_t staging_bytes = size_t{64} << 20;

void embed(gpu::Device& device, gpu::Backend& backend, const SampleRows& samples, glm::ivec3 dims,
           const gpu::Buffer& grid) {
  const gpu::Kernel& kernel =
      backend.build({"passes/embed.h",
                     "params/grid.h",
                     "GridParams",
                     {{"samples", SlotKind::read_buffer, "float"}, {"grid", SlotKind::write_buffer, "float"}},
                     {},
                     {32, 2, 1}});
  const size_t plane = static_cast<size_t>(dims.x) * dims.y;
  const int batch = static_cast<int>(std::clamp<size_t>(staging_bytes / sizeof(float) / plane, 1, dims.z));
  LargeVector<float> planes(batch * plane);
  const gpu::Buffer staging = device.make_buffer(batch * plane * sizeof(float));
  for (int z = 0; z < dims.z; z += batch) {
    const glm::ivec3 items(dims.x, dims.y, std::min(batch, dims.z - z));
    parallel_for(static_cast<size_t>(dims.y) * items.z, 1 + 65536 / dims.x, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        samples.read(static_cast<size_t>(z) * dims.y + row, std::span(planes).subspan(row * dims.x, dims.x));
      }
    });
    backend.write(staging, std::as_bytes(std::span(planes).first(items.z * plane)));
    const language::GridParams params{.size = {dims + 2 * grid_padding, 0}, .items = {items, 0}, .first_plane = z};
    backend.run(kernel, items, params, {&staging, &grid});
  }
}

void extend(gpu::Backend& backend, const gpu::Buffer& grid, glm::ivec3 dims, Filter filter, Edges edges) {
  const gpu::Kernel& kernel = backend.build({"passes/prefilter.h",
                                             "params/grid.h",
                                             "GridParams",
                                             {{"grid", SlotKind::write_buffer, "float"}},
                                             {{"PREFILTER", is_prefiltered(filter)}}});
  const glm::ivec3 size = dims + 2 * grid_padding;
  const glm::ivec3 lines[] = {{dims.y, dims.z, 1}, {size.x, dims.z, 1}, {size.x, size.y, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    backend.run(kernel, lines[axis],
                language::GridParams{{size, 0}, {lines[axis], 0}, axis, static_cast<int>(edges[axis])}, {&grid},
                size[axis] / 64.0);
  }
}

}  // namespace

DeviceGrid::DeviceGrid(gpu::Device& device, gpu::Backend& backend, const SampleRows& samples, glm::ivec3 dims,
                       Filter filter, Edges edges)
    : device_(&device),
      size_(dims + 2 * grid_padding),
      filter_(filter),
      has_holes_(samples.fill_range),
      plain_(device.make_buffer(voxel_count(size_) * sizeof(float))) {
  if (has_holes_ || std::max({dims.x, dims.y, dims.z}) > longest_device_line) {
    backend.write(plain_, gpu::bytes_of(make_spline_grid(samples, dims, filter, edges).coefficients));
  } else {
    embed(device, backend, samples, dims, plain_);
    extend(backend, plain_, dims, filter, edges);
  }
}

DeviceGrid::DeviceGrid(gpu::Device& device, gpu::Backend& backend, const SplineGrid& grid, Filter filter)
    : device_(&device),
      size_(grid.size),
      filter_(filter),
      has_holes_(grid.has_holes),
      plain_(device.make_buffer(gpu::bytes_of(grid.coefficients).size())) {
  backend.write(plain_, gpu::bytes_of(grid.coefficients));
}

const gpu::Resource& DeviceGrid::storage(gpu::Backend& backend, Fetch fetch) {
  return stack_.storage(*device_, backend, std::array{as_member()}, fetch);
}

void add_sampler(gpu::KernelSpec& spec, Filter filter, Fetch fetch, bool has_holes) {
  require_compatible(filter, fetch);
  spec.slots.push_back({"grid", is_textured(fetch) ? SlotKind::texture_3d : SlotKind::read_buffer,
                        fetch == Fetch::packed ? "vec4" : "float"});
  spec.defines["FILTER"] = static_cast<int>(filter);
  spec.defines["FETCH"] = static_cast<int>(fetch);
  spec.defines["HOLES"] = has_holes;
}

bool compatible(Filter filter, Fetch fetch) {
  if (filter == Filter::quintic) return fetch == Fetch::automatic || fetch == Fetch::buffer;
  return filter != Filter::catmull_rom || fetch != Fetch::hardware;
}

void require_compatible(Filter filter, Fetch fetch) {
  if (compatible(filter, fetch)) return;
  if (filter == Filter::quintic) fail_usage("--filter quintic needs --fetch buffer");
  fail_usage(
      "--fetch hardware cannot serve --filter catmull-rom, whose weights change sign; "
      "use --fetch texture, buffer or packed");
}

size_t grid_bytes(glm::ivec3 size, Fetch fetch) {
  return stack_bytes(size, Fetch::buffer) + (fetch == Fetch::buffer ? 0 : stack_bytes(size, fetch));
}

// A texture is filled from a buffer.
bool within_limits(const gpu::DeviceInfo& info, glm::ivec3 size, Fetch fetch) {
  if (voxel_count(size) > std::numeric_limits<int>::max() || stack_bytes(size, fetch) > info.max_buffer) return false;
  return !is_textured(fetch) || std::max({size.x, size.y, size.z}) <= info.max_texture_3d;
}

}  // namespace splinecast
