#include "render/scene_resources.h"

#include <algorithm>
#include <numeric>

#include "render/spheres.h"
#include "render/transfer_table.h"
#include "scene/colour_map.h"

namespace splinecast {
namespace {

// Cells along the longest side of the studio's coarse grid.
constexpr double coarse_cells = 128;

template <typename Element>
gpu::Buffer uploaded(gpu::Device& device, gpu::Backend& backend, const std::vector<Element>& elements) {
  if (elements.empty()) return {};
  gpu::Buffer buffer = device.make_buffer(elements.size() * sizeof(Element));
  backend.write(buffer, gpu::bytes_of(elements));
  return buffer;
}

template <typename Element>
uint64_t hash_of(const std::vector<Element>& elements) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
}

// In voxels, with a normal of length 1, and within a float's range.
glm::vec4 voxel_plane(glm::dvec4 clip, const glm::dmat4& world_from_voxel) {
  const glm::dvec4 plane = glm::dvec4(glm::dvec3(clip), -clip.w) * world_from_voxel;
  const double length = glm::length(glm::dvec3(plane));
  return {glm::dvec3(plane) / length, std::clamp(-plane.w / length, -1e15, 1e15)};
}

void grow(Box& box, const std::vector<Sphere>& spheres, double voxels_per_step) {
  for (const Sphere& sphere : spheres) {
    const double radius = std::max(sphere.radius * voxels_per_step, 1.0);
    box = {glm::min(box.low, glm::dvec3(sphere.voxel) - radius), glm::max(box.high, glm::dvec3(sphere.voxel) + radius)};
  }
}

// Within a float's range, with room for differences.
double code_of(double value, const Coding& coding) { return std::clamp(coding.code(value), -1e30, 1e30); }

// The same function of the codes that the kernels see. Labels get a step each where knots would not do.
Transfer in_codes(Transfer transfer, const ResidentVolume& resident) {
  const Coding& coding = resident.coding();
  if ((!coding.labels && !transfer.label_colours) || resident.labels().empty()) {
    for (Knot& knot : transfer.knots) knot.value = code_of(knot.value, coding);
    return transfer;
  }
  Transfer steps{.opacity_length = transfer.opacity_length};
  for (const Exact label : resident.labels()) {
    glm::dvec4 rgba = transfer.at(static_cast<double>(label));
    if (transfer.label_colours && label != 0)
      rgba = {label_colour(static_cast<long long>(std::fmod(label, 1e9L))), rgba.a};
    const double code = coding.code(label);
    if (!steps.knots.empty()) {
      const double border = std::midpoint(steps.knots.back().value, code);
      steps.knots.back().value = border;
      steps.knots.push_back({border, rgba});
    }
    steps.knots.push_back({code, rgba});
  }
  return steps;
}

void size_coarse_grid(language::FrameParams& params, const Volume& volume, const Box& drawn, double step) {
  const glm::dvec3 extent = glm::max(drawn.high - drawn.low, 1e-6);
  const glm::dvec3 lengths = extent * volume.spacing();
  const double cell = std::max({lengths.x, lengths.y, lengths.z}) / coarse_cells;
  const glm::dvec3 cells = glm::max(glm::round(lengths / cell), 1.0);
  params.coarse_size = {glm::ivec3(cells) + 2, 0};
  params.coarse_scale = {extent / cells, cell / step};
}

}  // namespace

SceneResources::SceneResources(gpu::Device& device, gpu::Backend& backend, const Scene& scene,
                               const ResidentVolume& resident, const ResidentVolume* overlay, int height) {
  const Volume& volume = resident.volume();
  const bool stepless = scene.mode == Mode::slice || (scene.mode == Mode::iso && !overlay);
  step = (stepless ? 0.5 : scene.step) * volume.finest_spacing() * resident.plan().reduction;
  const glm::dvec3 extent = glm::dvec3(volume.dims) * glm::dvec3(scene.repeat);
  drawn = {scene.crop.low * extent - 0.5, scene.crop.high * extent - 0.5};
  with_solids = {glm::dvec3(-1), extent};
  params.whole_low = {drawn.low, 0};
  params.whole_high = {drawn.high, 0};
  params.background = {scene.background, scene.transparent ? 0 : 1};

  TransferTables tables;
  params.medium = tables.add(in_codes(scene.transfer, resident), step);
  if (overlay) {
    params.overlay_medium = tables.add(in_codes(scene.overlay.transfer, *overlay), step);
    clear_medium = tables.add({{Knot{}}}, step);
    const auto opacity = [](const Knot& knot) { return knot.rgba.a; };
    const double densest = std::ranges::max(scene.overlay.transfer.knots, {}, opacity).rgba.a;
    params.overlay_strength = static_cast<float>(0.6 / std::max(densest, 1e-30));
  }
  knot_transfer = !tables.resolved;

  std::vector<glm::vec4> words = std::move(tables.knots);
  params.level_start = static_cast<int>(words.size());
  params.level_count = static_cast<int>(scene.iso.size());
  for (const double level : scene.iso) words.emplace_back(static_cast<float>(code_of(level, resident.coding())));
  const uint64_t overlay_form = overlay ? 8 * overlay->plan().reduction + static_cast<int>(overlay->filter()) : 0;
  stamp = hash_of(std::vector<uint64_t>{hash_of(words), hash_of(tables.sums), knot_transfer, overlay_form,
                                        scene.mode == Mode::iso});
  params.clip_start = static_cast<int>(words.size());
  params.clip_count = scene.mode == Mode::slice ? 0 : static_cast<int>(scene.clips.size());
  for (const glm::dvec4& clip : scene.clips) words.push_back(voxel_plane(clip, volume.world_from_voxel));
  extras = uploaded(device, backend, words);
  table = uploaded(device, backend, tables.sums);

  if (scene.mode != Mode::slice && scene.mode != Mode::samples) {
    const auto balls = scene.atoms ? atom_spheres(volume, scene, step) : std::vector<Sphere>();
    const auto lines = scene.cell ? cell_spheres(volume, scene, height) : std::vector<Sphere>();
    grow(with_solids, balls, 2 * step / volume.finest_spacing());
    grow(with_solids, lines, 0);
    atoms = uploaded(device, backend, balls);
    cell = uploaded(device, backend, lines);
  }

  size_coarse_grid(params, volume, drawn, step);
  // A crystal has no outside, and its commonest values are near its mean.
  const bool corner_is_outside = !volume.periodic && !std::isnan(volume.value(0));
  const double outside = corner_is_outside ? volume.value(0) : volume.statistics.mean;
  params.outside_value = static_cast<float>(code_of(outside, resident.coding()));
  const glm::dvec3 lengths = extent * volume.spacing();
  params.particle_radius = static_cast<float>(std::max({lengths.x, lengths.y, lengths.z}) / step);
}

language::Grid grid_block(const ResidentVolume& resident, const Brick& brick, const glm::dmat4& from_voxel,
                          const glm::dmat4& world_from_voxel, const Transfer& transfer, double step) {
  const auto code = [&](double value) { return code_of(value, resident.coding()); };
  const double high = code(resident.volume().statistics.max);
  // An outlier may stretch either range, but hardly both.
  double range = std::max(high - code(resident.volume().statistics.min), 1e-6 * std::abs(high) + 1e-30);
  if (resident.coding().labels) {
    range = 1;
  } else if (const double knots = code(transfer.knots.back().value) - code(transfer.knots.front().value); knots > 0) {
    range = std::min(range, knots);
  }
  const glm::dmat3 index_per_step = glm::dmat3(from_voxel * glm::inverse(world_from_voxel)) * step;
  const double longest_step =
      std::max({glm::length(index_per_step[0]), glm::length(index_per_step[1]), glm::length(index_per_step[2])});
  language::Grid grid{};
  grid.from_voxel = language::rows_of(from_voxel);
  grid.metric = language::rows_of(glm::dmat4(glm::transpose(index_per_step) / range));
  grid.size = {brick.size(), 0};
  grid.blocks = {brick.blocks(), 0};
  for (int axis = 0; axis < 3; ++axis) {
    if (brick.layout.edges[axis] == Edge::periodic) grid.period[axis] = static_cast<float>(resident.plan().dims[axis]);
  }
  grid.value_scale = static_cast<float>(1 / range);
  grid.noise = static_cast<float>(3e-6 * longest_step / range);
  // The studio trusts a normal once the value changes by a twentieth of its range over a voxel.
  grid.full_light_gradient = static_cast<float>(20 / longest_step);
  return grid;
}

}  // namespace splinecast
