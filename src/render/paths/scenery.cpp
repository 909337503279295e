#include "render/paths/scenery.h"

#include <glm/ext/matrix_transform.hpp>
#include <numbers>

#include "render/uploaded.h"

namespace splinecast {
namespace {

// As kernels/core/lights.h reads it. Returns the mean radiance.
glm::vec4 append_sky(const FloatImage& map, std::vector<glm::vec4>& words) {
  const auto share_of_sphere = [&](size_t texel) {
    const size_t row = texel / map.size.x;
    const double half_row = std::numbers::pi / 2 / map.size.y;
    return std::sin(half_row * static_cast<double>(2 * row + 1)) * std::sin(half_row) / map.size.x;
  };
  glm::dvec3 mean(0);
  std::vector<double> sums;
  for (size_t texel = 0; texel < map.pixels.size(); ++texel) {
    mean += (glm::dvec3(map.pixels[texel]) + 1e-20) * share_of_sphere(texel);
    sums.push_back(mean.r + mean.g + mean.b);
  }
  for (size_t texel = 0; texel < map.pixels.size(); ++texel)
    words.emplace_back(glm::vec3(map.pixels[texel]), sums[texel] / sums.back());
  return {mean, 0};
}

}  // namespace

glm::dmat4 path_from_voxel(const GridInfo& first, double step) {
  return glm::translate(glm::dmat4(glm::dmat3(first.world_from_voxel) / step), glm::dvec3(first.dims) / -2.0);
}

PathScenery::PathScenery(const FrameInputs& in, const Scene& scene)
    : voxel_from_path(glm::inverse(path_from_voxel(*in.first, in.resources->step))), resident_rows(in.resources->rows) {
  const SceneResources& resources = *in.resources;
  if (!in.volumes.pages && !in.volumes.pool && !resources.layers.empty())
    resident_rows = {
        resources.layers[0].params_for({resources.layers[0].coded->volume().dims}, resources.layers[0].box)};

  std::vector<glm::vec4> words = *resources.knots;
  const auto end = [&] { return static_cast<int>(words.size()); };
  params.clip_start = end();
  params.clip_count = resources.params.clip_count;
  params.has_cutaway = resources.params.has_cutaway;
  constexpr glm::dvec4 other_side(1, 1, 1, -1);
  for (const glm::vec4& plane : resources.planes)
    words.emplace_back(glm::dvec4(plane) * other_side * voxel_from_path * other_side);
  params.tree_start = end();
  words.insert(words.end(), in.solids->tree().begin(), in.solids->tree().end());
  params.tree_end = params.sky_start = end();
  if (const auto& sky = scene.lighting.sky; sky && sky->map) {
    params.sky_width = sky->map->size.x;
    params.sky_height = sky->map->size.y;
    params.mean_light = append_sky(*sky->map, words);
  }
  words.emplace_back(0);
  extras = uploaded(*in.device, *in.backend, words);
}

std::vector<language::LayerParams> PathScenery::placed(std::vector<language::LayerParams> rows) const {
  for (language::LayerParams& row : rows) {
    language::Affine& map = row.grid.from_voxel;
    map = language::rows_of(glm::transpose(glm::dmat4(map.x, map.y, map.z, {0, 0, 0, 1})) * voxel_from_path);
  }
  return rows;
}

const gpu::Buffer& PathScenery::block_map(const FrameInputs& in, PassChoices choices) {
  if (block_map_) return block_map_;
  const glm::ivec4 last = resident_rows.back().grid.blocks;
  gpu::Buffer map = in.device->make_buffer((last.w + distance_map_words(last)) * sizeof(int));
  choices.knot_transfer = true;
  for (size_t row = 0; row < resident_rows.size(); ++row) {
    const DrawnLayer& layer = in.resources->layers[row];
    const language::FrameParams own{.layer = resident_rows[row]};
    if (layer.use.role != LayerUse::Role::paint) in.map_distances(choices, layer, own, map);
    if (layer.use.role != LayerUse::Role::medium) continue;
    ResidentVolume& resident = in.volumes.resident(layer.use.layer);
    in.backend->run(in.backend->build(majorants_kernel()), resident.blocks(), own,
                    {&map, &resident.bounds(*in.backend).blocks, &extras});
  }
  return block_map_ = std::move(map);
}

}  // namespace splinecast
