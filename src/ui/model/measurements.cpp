#include "ui/model/measurements.h"

#include <glm/matrix.hpp>

namespace splinecast::ui {
namespace {

double overlay_value_at(glm::dvec3 point, const Volume& volume, const Volume& overlay, Filter filter) {
  Edges edges;
  edges.fill(overlay.periodic ? Edge::periodic : Edge::natural);
  return read_field(overlay, filter, edges, world_from_other_world(overlay, volume) * glm::dvec4(point, 1)).value;
}

}  // namespace

void Measurements::follow(const Scene& scene, const Layer& volume, const Layer& overlay) {
  if (!volume) return;
  const bool new_field = volume_.lock() != volume.volume || scene_.field != scene.field;
  const bool new_overlay = overlay_.lock() != overlay.volume || scene_.overlay.filter != scene.overlay.filter;
  if (new_field || scene_.line != scene.line) profiles_ = read_profiles(scene, *volume.volume);
  if (scene.probe && (new_field || new_overlay || scene_.probe != scene.probe)) {
    reading_ = read_field(*volume.volume, scene.field.filter, scene.field.edges, *scene.probe);
    overlay_value_ =
        overlay ? overlay_value_at(*scene.probe, *volume.volume, *overlay.volume, scene.overlay.filter) : NAN;
  }
  scene_ = scene;
  volume_ = volume.volume;
  overlay_ = overlay.volume;
}

}  // namespace splinecast::ui
