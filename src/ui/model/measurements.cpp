#include "ui/model/measurements.h"

namespace splinecast::ui {

void Measurements::follow(const Scene& scene, const Layer& volume, const Layer& overlay) {
  if (!volume) return;
  const bool new_field =
      volume_.lock() != volume.volume || scene_.filter != scene.filter || scene_.edges != scene.edges;
  const bool new_overlay = overlay_.lock() != overlay.volume || scene_.overlay.filter != scene.overlay.filter;
  if (new_field || scene_.line != scene.line) profiles_ = read_profiles(scene, *volume.volume);
  if (scene.probe && (new_field || new_overlay || scene_.probe != scene.probe)) {
    reading_ = read_field(*volume.volume, scene.filter, scene.edges, *scene.probe);
    overlay_value_ = overlay ? read_overlay(*volume.volume, *overlay.volume, scene.overlay.filter, *scene.probe) : NAN;
  }
  scene_ = scene;
  volume_ = volume.volume;
  overlay_ = overlay.volume;
}

}  // namespace splinecast::ui
