#include "lab/baseline_raycaster.h"

#include <numeric>

#include "base/error.h"
#include "lab/texels.h"
#include "scene/appearance.h"
#include "spline/device_grid.h"

namespace splinecast::lab {

BaselineRaycaster::BaselineRaycaster(gpu::Device& device, gpu::Backend& backend, const Scene& scene,
                                     const Volume& volume, Filter filter, glm::ivec2 size)
    : device_(&device),
      volume_(&volume),
      filter_(filter),
      step_(scene.step * volume.finest_spacing()),
      picture_(device.make_texture({2, {size, 1}, gpu::Format::rgba8})),
      counts_(device.make_buffer(COUNTERS * sizeof(uint32_t))) {
  if (volume.is_streamed() || volume.statistics.missing > 0) fail("it needs a whole volume with no missing data");
  const SampleRows rows(volume.view(), volume.statistics, {});
  SplineGrid grid{volume.dims};
  if (filter == Filter::linear) {
    grid.coefficients.resize(voxel_count(grid.size));
    for (size_t row = 0; row < volume.view().rows(); ++row)
      rows.read(row, std::span(grid.coefficients).subspan(row * grid.size.x, grid.size.x));
  } else {
    grid = make_spline_grid(rows, volume.dims, filter, {Edge::reflect, Edge::reflect, Edge::reflect});
  }
  // Plain trilinear keeps the samples' width, as other programs do.
  const size_t width = filter == Filter::linear ? width_of(volume.type) : sizeof(float);
  const gpu::Format format = width == 1 ? gpu::Format::r8 : width == 2 ? gpu::Format::r16 : gpu::Format::r32f;
  const Texels texels(grid.coefficients, format);
  grid_ = device.make_texture({3, grid.size, format});
  backend.write(grid_, texels.bytes());

  const Interval values{volume.statistics.min, std::max(volume.statistics.max, volume.statistics.min + 1e-30)};
  upload_table(backend, medium_transfer(scene.first()), values);
  const double entries = table_.spec().size.x;
  const double per_value = (entries - 1) / (values.high - values.low);
  params_ = {
      .picture_size = {size, 0, 0},
      .size = {grid.size, 0},
      .high = {volume.dims - 1, 0},
      .per_step = {step_ / volume.spacing(), 0},
      .table_place = {texels.scale() * per_value, (texels.offset() - values.low) * per_value + 0.5, 1 / entries, 0}};
}

void BaselineRaycaster::upload_table(gpu::Backend& backend, const Transfer& transfer, Interval values) {
  std::vector<glm::vec4> table(width_of(volume_->type) == 1 ? 256 : 1024);
  for (size_t i = 0; i < table.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(table.size() - 1);
    const glm::dvec4 rgba = transfer.at(std::lerp(values.low, values.high, share));
    table[i] = {glm::dvec3(rgba), 1 - std::pow(1 - rgba.a, step_ / transfer.opacity_length)};
  }
  table_ = device_->make_texture({2, {table.size(), 1, 1}, gpu::Format::rgba32f});
  backend.write(table_, gpu::bytes_of(table));
}

double BaselineRaycaster::draw(gpu::Backend& backend, const Camera& camera, bool counts_samples) {
  gpu::KernelSpec spec{"lab/baseline.h",
                       "lab/baseline_params.h",
                       "BaselineParams",
                       {{"picture", gpu::Slot::Kind::picture},
                        {"counts", gpu::Slot::Kind::write_buffer, "uint"},
                        {"table", gpu::Slot::Kind::texture_2d}},
                       {{"SHADING", static_cast<int>(Shading::headlight)}, {"COUNTS", counts_samples}},
                       {8, 8, 1}};
  add_sampler(spec, filter_, Fetch::texture);
  const glm::ivec2 size(params_.picture_size);
  const VoxelBox box{glm::dvec3(0), volume_->dims - 1};
  params_.view = FrameView(camera, volume_->world_from_voxel, box, step_, size, glm::dvec2(0)).block();
  backend.run(backend.build(spec), {size, 1}, params_, {&picture_, &counts_, &table_, &grid_});
  return backend.finish().kernel_ms;
}

double BaselineRaycaster::count_samples(gpu::Backend& backend, const Camera& camera) {
  backend.fill(counts_, 0);
  draw(backend, camera, true);
  std::array<uint32_t, COUNTERS> sums{};
  backend.read(counts_, gpu::writable_bytes_of(sums));
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

Image BaselineRaycaster::picture(gpu::Backend& backend) const {
  Image image{params_.picture_size, std::vector<uint8_t>(picture_.bytes())};
  backend.read(picture_, gpu::writable_bytes_of(image.pixels));
  return image;
}

}  // namespace splinecast::lab
