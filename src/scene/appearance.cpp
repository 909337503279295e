#include "scene/appearance.h"

#include <algorithm>
#include <cmath>

namespace splinecast {

bool draws_surfaces(const Scene& scene, size_t layer) {
  return layer == 0 ? scene.mode == Mode::iso : !projects(scene.mode) && !scene.layers[layer].iso.empty();
}

bool covers_flat_picture(const Scene& /*scene*/, size_t layer) { return layer == 0; }

Transfer medium_transfer(const Layer& layer) {
  Transfer transfer = layer.transfer;
  transfer.opacity_length /= std::max(layer.opacity, 1e-30);
  return transfer;
}

Transfer flat_transfer(const Scene& scene, size_t layer) {
  const Layer& own = scene.layers[layer];
  Transfer transfer = own.transfer;
  const double densest = std::ranges::max(transfer.knots, {}, [](const Knot& knot) { return knot.rgba.a; }).rgba.a;
  const bool covers = covers_flat_picture(scene, layer) || own.blend == Blend::add;
  for (Knot& knot : transfer.knots)
    knot.rgba.a = own.opacity * (covers ? 1 : 0.6 * knot.rgba.a / std::max(densest, 1e-30));
  return transfer;
}

Transfer paint_transfer(const Layer& layer) { return layer.transfer; }

std::vector<Knot> surface_levels(const Layer& layer) {
  std::vector<Knot> levels;
  for (const double level : layer.iso) levels.push_back({level, {glm::dvec3(layer.transfer.at(level)), layer.opacity}});
  std::ranges::sort(levels, {}, &Knot::value);
  return levels;
}

}  // namespace splinecast
