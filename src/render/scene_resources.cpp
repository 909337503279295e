#include "render/scene_resources.h"

#include <algorithm>

#include "render/uploaded.h"
#include "scene/cuts.h"

namespace splinecast {
namespace {

// Cells along the longest side of the studio's coarse grid.
constexpr double coarse_cells = 128;

template <typename Element>
uint64_t hash_of(const std::vector<Element>& elements) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
}

// In the first layer's world units. The finest layer sets it, unless that is far finer than the coarsest.
double step_for(const Scene& scene, const GridInfo& first, const DeviceVolumes& volumes,
                const std::vector<int>& levels) {
  double finest = INFINITY, coarsest = 0;
  bool marches = false;
  for (const auto& [layer, role] : volumes.uses) {
    if (role == LayerUse::Role::paint) continue;
    const Volume& volume = volumes.layers[layer]->volume();
    double spacing = glm::length(world_from_other_world(first, volume)[0]) * volume.finest_spacing();
    if (levels[layer] > 0) {
      const glm::dvec3 own = volume.spacing();
      const glm::dvec3 coarse = own * volumes.paged(layer).grid(levels[layer], scene.mode).level.scale;
      spacing *= std::min({coarse.x, coarse.y, coarse.z}) / std::min({own.x, own.y, own.z});
    }
    finest = std::min(finest, spacing);
    coarsest = std::max(coarsest, spacing);
    marches |= role != LayerUse::Role::surfaces && scene.mode != Mode::slice;
  }
  if (volumes.uses.empty()) return first.finest_spacing() * glm::length(glm::dvec3(first.dims)) / 1000;
  return (marches ? scene.step : 0.5) * std::max(finest, coarsest / 16);
}

// A plane in voxels, scaled so that its product with a ray's step is the cosine between them, and within a float's
// range.
glm::vec4 scaled_plane(glm::dvec4 plane, const glm::dmat4& world_from_voxel, double step) {
  plane /= glm::length(glm::dvec3(plane) * glm::inverse(glm::dmat3(world_from_voxel))) * step;
  return {glm::dvec3(plane), std::clamp(plane.w, -1e15, 1e15)};
}

void size_coarse_grid(language::FrameParams& params, glm::dvec3 spacing, const VoxelBox& drawn, double step) {
  const glm::dvec3 extent = glm::max(drawn.high - drawn.low, 1e-6);
  const glm::dvec3 lengths = extent * spacing;
  const double cell = std::max({lengths.x, lengths.y, lengths.z}) / coarse_cells;
  const glm::dvec3 cells = glm::max(glm::round(lengths / cell), 1.0);
  params.coarse_size = {glm::ivec3(cells) + 2, 0};
  params.coarse_scale = {extent / cells, cell / step};
}

std::vector<language::LayerParams> pooled_rows(const DeviceVolumes& volumes, const std::vector<DrawnLayer>& layers) {
  std::vector<language::LayerParams> rows;
  int blocks = 0;
  for (const DrawnLayer& layer : layers) {
    const ResidentVolume& resident = volumes.resident(layer.use.layer);
    language::LayerParams& row = rows.emplace_back(layer.params_for({resident.volume().dims}, layer.box));
    row.grid.pool = volumes.pool->place_of(resident);
    row.grid.blocks.w = std::exchange(blocks, blocks + static_cast<int>(distance_map_words(resident.blocks())));
  }
  return rows;
}

}  // namespace

SceneResources::SceneResources(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const GridInfo& first,
                               const DeviceVolumes& volumes, const std::vector<int>& levels)
    : world_from_voxel(first.world_from_voxel), first_dims(first.dims), step(step_for(scene, first, volumes, levels)) {
  TransferTables tables;
  const glm::dvec3 extent = glm::dvec3(first.dims) * glm::dvec3(scene.repeat);
  const VoxelBox cropped{scene.crop.low * extent - 0.5, scene.crop.high * extent - 0.5};
  drawn = cropped;
  for (const LayerUse& use : volumes.uses) {
    const DrawnLayer& layer = layers.emplace_back(scene, use, volumes, first, step, tables);
    const VoxelBox box = layer.in_first_voxels(layer.box);
    if (use.role != LayerUse::Role::paint) drawn = layers.size() == 1 ? box : drawn.joined(box);
  }
  knot_transfer = !tables.resolved;
  knots = std::make_shared<const std::vector<glm::vec4>>(tables.knots);
  std::vector<glm::vec4> words = std::move(tables.knots);
  stamp = hash_of(std::vector<uint64_t>{hash_of(words), hash_of(tables.sums), knot_transfer, scene.mode == Mode::iso});
  for (const LayerUse& use : volumes.uses) stamp = 31 * stamp + 4 * use.layer + static_cast<int>(use.role);

  // The crop's sides are planes too, so that their faces are lit as cuts. Only they cut a slice.
  const Cuts cuts = Cuts(scene.mode == Mode::slice ? Scene{.crop = scene.crop, .repeat = scene.repeat} : scene, first)
                        .in_voxels(world_from_voxel);
  params.clip_start = static_cast<int>(words.size());
  params.clip_count = static_cast<int>(cuts.planes.size());
  params.has_cutaway = !cuts.corner.empty();
  for (const auto& part : {cuts.planes, cuts.corner}) {
    for (const glm::dvec4& plane : part) planes.push_back(scaled_plane(plane, world_from_voxel, step));
  }
  words.insert(words.end(), planes.begin(), planes.end());
  params.spares = std::ranges::any_of(volumes.uses, [&](const LayerUse& use) { return !scene.layers[use.layer].cut; });
  for (int axis = 0; axis < 3 && params.spares == 0; ++axis) {
    if (scene.crop.low[axis] > 0) drawn.low[axis] = std::max(drawn.low[axis], cropped.low[axis]);
    if (scene.crop.high[axis] < 1) drawn.high[axis] = std::min(drawn.high[axis], cropped.high[axis]);
  }
  params.whole_low = {drawn.low, 0};
  params.whole_high = {drawn.high, 0};
  params.background = {scene.background, scene.transparent ? 0 : 1};
  size_coarse_grid(params, first.spacing(), drawn, step);
  const glm::dvec3 lengths = extent * first.spacing();
  params.particle_radius = static_cast<float>(std::max({lengths.x, lengths.y, lengths.z}) / step);

  // A slot needs a buffer, even where nothing reads it.
  words.emplace_back(0);
  tables.sums.emplace_back(0);
  extras = uploaded(device, backend, words);
  table = uploaded(device, backend, tables.sums);
  if (!volumes.pool) return;
  rows = pooled_rows(volumes, layers);
  layer_table = uploaded(device, backend, rows);
}

}  // namespace splinecast
