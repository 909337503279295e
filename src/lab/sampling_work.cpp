#include "lab/sampling_work.h"

#include "base/error.h"
#include "lab/texels.h"
#include "platform/system.h"
#include "spline/device_grid.h"

namespace splinecast::lab {
namespace {

// 13 bits of fraction and 10 of index fit a float, so sums of these are exact.
glm::vec4 snapped(glm::dvec3 voxels) { return {glm::round(voxels * 0x1p13) * 0x1p-13, 0}; }

// Parallel rays of about half-voxel steps, which start on a square half as wide as the grid; or random points.
language::WalkParams lay_out_walk(const SamplingCase& settings, glm::ivec3 padded_size, int side) {
  const int whole_span = (settings.grid - 4) / 4 * 4;
  const double span = whole_span;
  language::WalkParams params{.size = {padded_size, side}, .steps = settings.grid * 3 / 2};
  if (settings.pattern == Pattern::random) {
    params.origin = {1, 1, 1, span * 0x1p-16};
    params.steps = 32;
    return params;
  }
  glm::dmat3 axes({0.70, -0.70, 0}, {0.41, 0.41, -0.82}, glm::dvec3(0.42));
  glm::dvec3 middle(0.29);
  if (settings.pattern != Pattern::slanted) {
    const auto along = static_cast<int>(settings.pattern);
    axes = glm::dmat3(0);
    axes[0][along == 0 ? 1 : 0] = 1;
    axes[1][along == 2 ? 1 : 2] = 1;
    axes[2][along] = 0.73;
    middle = glm::dvec3(0.5) - axes[2] / 2.0;
  }
  params.across = snapped(axes[0] * (span / 2 / side));
  params.down = snapped(axes[1] * (span / 2 / side));
  params.stride = snapped(axes[2] * (span / params.steps));
  params.origin = snapped(middle * span + 1.0 - glm::dvec3(params.across + params.down) * (side / 2.0));
  return params;
}

LargeVector<float> in_bricks(const SplineGrid& grid) {
  const glm::ivec3 bricks = (grid.size + 3) / 4;
  LargeVector<float> bricked(voxel_count(bricks) * 64, 0.0F);
  const float* next = grid.coefficients.data();
  for (int z = 0; z < grid.size.z; ++z) {
    for (int y = 0; y < grid.size.y; ++y) {
      for (int x = 0; x < grid.size.x; ++x) {
        const size_t brick = (static_cast<size_t>(z / 4) * bricks.y + y / 4) * bricks.x + x / 4;
        bricked[brick * 64 + ((z % 4 * 4 + y % 4) * 4 + x % 4)] = *next++;
      }
    }
  }
  return bricked;
}

gpu::KernelSpec walk_kernel(const SamplingCase& settings) {
  gpu::KernelSpec spec{.file = "lab/walk_sampler.h", .group = {settings.group, 1}};
  add_sampler(spec, settings.filter, settings.fetch);
  const bool four_wide = settings.storage == gpu::Format::rgba32f && settings.fetch == Fetch::texture;
  const bool bricked = settings.layout == BufferLayout::bricked;
  if (settings.dimensions == 2) {
    spec.file = "lab/walk_flat.h";
    spec.slots.back().kind = gpu::Slot::Kind::texture_2d;
  } else if (four_wide || bricked || settings.order != Order::x) {
    spec.file = "lab/walk_layouts.h";
    spec.defines.insert(
        {{"FOUR_WIDE", four_wide}, {"BRICKED", bricked}, {"INNERMOST", static_cast<int>(settings.order)}});
  }
  return spec;
}

}  // namespace

SamplingWork::StorageKey SamplingWork::storage_key(const SamplingCase& settings) {
  return {settings.grid,    settings.dimensions, settings.filter, settings.textured() ? Fetch::texture : settings.fetch,
          settings.storage, settings.layout};
}

void SamplingWork::make_field(const SamplingCase& settings) {
  const std::tuple key(settings.grid, settings.dimensions, settings.filter);
  if (field_ && key == field_key_) return;
  field_.reset();
  const GridInfo shape{.dims = {settings.grid, settings.grid, settings.dimensions == 2 ? 1 : settings.grid}};
  field_.emplace(GridView{{unit_noise(voxel_count(shape.dims))}, GridGeometry(shape, {})}, settings.filter);
  field_key_ = key;
}

void SamplingWork::make_storage(const SamplingCase& settings) {
  storage_key_.reset();
  buffer_ = {};
  texture_ = {};
  offset_ = 0;
  scale_ = 1;
  // The host holds the grid and its layout; a software device holds two more copies there.
  const size_t sample_bytes = settings.fetch == Fetch::packed ? sizeof(glm::vec4) : texel_bytes(settings.storage);
  const size_t samples = voxel_count({settings.grid, settings.grid, settings.dimensions == 2 ? 1 : settings.grid});
  if (samples * (sizeof(float) + 3 * sample_bytes) > physical_memory_bytes() / 2) fail("it needs too much host memory");
  if (!settings.textured() && samples * sample_bytes > uploader_->info().max_buffer) {
    fail("it is larger than a buffer on {} may be", uploader_->info().name);
  }

  make_field(settings);
  const SplineGrid& grid = field_->grid();
  const auto upload = [&](const auto& elements) {
    buffer_ = device_->make_buffer(gpu::bytes_of(elements).size());
    uploader_->write(buffer_, gpu::bytes_of(elements));
  };
  if (settings.textured()) {
    std::span<const float> values = grid.coefficients;
    const size_t plane = values.size() / grid.size.z;
    if (settings.dimensions == 2) values = values.subspan(grid_padding * plane, plane);
    const Texels texels(values, settings.storage);
    offset_ = texels.offset();
    scale_ = texels.scale();
    texture_ = device_->make_texture({settings.dimensions, grid.size, settings.storage});
    uploader_->write(texture_, texels.bytes());
  } else if (settings.fetch == Fetch::packed) {
    upload(pack(grid, settings.filter));
  } else if (settings.layout == BufferLayout::bricked) {
    upload(in_bricks(grid));
  } else {
    upload(grid.coefficients);
  }
  storage_key_ = storage_key(settings);
}

Walk SamplingWork::walk(const SamplingCase& settings) {
  if (storage_key_ != storage_key(settings)) make_storage(settings);
  const bool flat = settings.dimensions == 2;
  return {.spec = walk_kernel(settings),
          .grid = settings.textured() ? static_cast<const gpu::Resource*>(&texture_) : &buffer_,
          .params = lay_out_walk(settings, field_->grid().size, side_),
          .random = settings.pattern == Pattern::random,
          .gradient = settings.compute == Compute::gradient,
          .expected =
              [this, flat](glm::dvec3 point) {
                const Sample sample = field_->at({point.x, point.y, flat ? 0 : point.z}, Coordinates::index);
                return glm::dvec4(sample.gradient, sample.value - offset_) / scale_;
              },
          .error_scale = scale_};
}

}  // namespace splinecast::lab
