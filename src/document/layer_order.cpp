// Removing and moving layers.
#include <algorithm>
#include <glm/glm.hpp>
#include <numeric>

#include "document/edits.h"

namespace splinecast {
namespace {

// `order` has the old index of each layer that stays.
void rearrange(Document& document, const std::vector<size_t>& order) {
  const Choices old = document;
  const Volume& was_first = document.volume();
  const Volume& first = document.volume(order[0]);
  Scene& scene = document.scene;
  scene.layers.clear();
  document.presets.clear();
  for (const size_t index : order) {
    Layer& layer = scene.layers.emplace_back(old.scene.layers[index]);
    document.presets.push_back(old.presets[index]);
    // The first layer keeps its levels while it is a medium. Any other would be drawn as surfaces by them.
    if (index == 0 && order[0] != 0 && scene.mode != Mode::iso) layer.iso.clear();
    if (!layer.colour_by) continue;
    const auto painter = std::ranges::find(order, static_cast<size_t>(*layer.colour_by));
    layer.colour_by = painter == order.end() ? std::nullopt : std::optional(static_cast<int>(painter - order.begin()));
  }
  if (order[0] == 0) return;

  if (!projects(scene.mode) && !scene.first().iso.empty()) scene.mode = Mode::iso;
  if (scene.mode == Mode::iso && scene.first().iso.empty()) scene.mode = Mode::composite;
  if (first.dims != was_first.dims || first.world_from_voxel != was_first.world_from_voxel) scene.crop = {};
  if (first.world_from_voxel != was_first.world_from_voxel || scene.first().edges != old.scene.first().edges)
    scene.repeat = glm::ivec3(1);
  if (!first.has_voxels) scene.particles.count = 0;
  const glm::dmat4 new_from_old = world_from_other_world(first, was_first);
  change_world(scene, new_from_old);
  for (Scene& keyframe : document.movie.keyframes) change_world(keyframe, new_from_old);
  for (PresetChoice& preset : document.presets) preset.fitted.transfer.opacity_length *= glm::length(new_from_old[0]);
}

std::vector<size_t> order_without(const Document& document, size_t layer) {
  std::vector<size_t> order(document.scene.layers.size());
  if (layer >= order.size()) fail("there is no layer {}", layer);
  std::iota(order.begin(), order.end(), 0);
  std::erase(order, layer);
  return order;
}

}  // namespace

void remove_layer(Document& document, size_t layer) {
  const std::vector<size_t> order = order_without(document, layer);
  if (order.empty()) fail("the only layer cannot be removed");
  rearrange(document, order);
  refit_presets(document);
}

void move_layer(Document& document, size_t from, size_t to) {
  std::vector<size_t> order = order_without(document, from);
  order.insert(order.begin() + static_cast<ptrdiff_t>(std::min(to, order.size())), from);
  rearrange(document, order);
}

}  // namespace splinecast
