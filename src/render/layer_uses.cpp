#include "render/layer_uses.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "scene/appearance.h"

namespace splinecast {

std::vector<LayerUse> layer_uses(const Scene& scene, const LayerVolumes& volumes) {
  using enum LayerUse::Role;
  if (volumes.size() != scene.layers.size())
    fail("the scene has {} layers, and {} are open", scene.layers.size(), volumes.size());
  std::vector<LayerUse> uses;
  std::set<size_t> painters;
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    const Layer& layer = scene.layers[i];
    if (!layer.visible || !volumes[i]->has_voxels) continue;
    if (layer.transfer.knots.empty()) fail("the transfer function has no knots");
    uses.push_back({i, projects(scene.mode) ? flat : draws_surfaces(scene, i) ? surfaces : medium});
    if (uses.back().role == surfaces && layer.colour_by && volumes.at(*layer.colour_by)->has_voxels)
      painters.insert(*layer.colour_by);
  }
  std::ranges::stable_sort(uses, {}, [&](const LayerUse& use) {
    return std::pair(use.role, use.role == medium && scene.layers[use.layer].blend == Blend::add);
  });
  std::set<size_t> drawn = painters;
  for (const LayerUse& use : uses) drawn.insert(use.layer);
  if (drawn.size() > most_drawn_volumes) {
    fail_usage("{} volumes would be drawn at once, and the limit is {}; hide some", drawn.size(), most_drawn_volumes);
  }
  for (const size_t painter : painters) uses.push_back({painter, paint});
  return uses;
}

bool is_marched_together(const Scene& scene, const std::vector<LayerUse>& uses) {
  if (projects(scene.mode) || uses.empty()) return false;
  const bool translucent = uses[0].role == LayerUse::Role::surfaces && scene.first().opacity < 1;
  return uses.size() > 1 || uses[0].layer != 0 || translucent;
}

}  // namespace splinecast
