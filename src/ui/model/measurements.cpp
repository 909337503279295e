#include "ui/model/measurements.h"

namespace splinecast::ui {

void Measurements::follow(const Document& document) {
  const Scene& scene = document.scene;
  const std::shared_ptr<const Volume> volume = document.volumes().main.volume;
  const std::shared_ptr<const Volume> overlay = document.overlay();
  if (!volume) return;
  const bool new_field = volume_.lock() != volume || scene_.filter != scene.filter || scene_.edges != scene.edges;
  const bool new_overlay = overlay_.lock() != overlay || scene_.overlay.filter != scene.overlay.filter;
  if (new_field || scene_.line != scene.line) profiles_ = read_profiles(scene, *volume);
  if (scene.probe && (new_field || new_overlay || scene_.probe != scene.probe)) {
    reading_ = read_field(*volume, scene.filter, scene.edges, *scene.probe);
    overlay_reading_ =
        overlay ? splinecast::overlay_reading(*volume, *overlay, scene.overlay.filter, *scene.probe) : Reading();
  }
  scene_ = scene;
  volume_ = volume;
  overlay_ = overlay;
}

}  // namespace splinecast::ui
