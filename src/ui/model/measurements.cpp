#include "ui/model/measurements.h"

namespace splinecast::ui {

void Measurements::follow(const Document& document) {
  const Scene& scene = document.scene;
  if (!document.is_open()) return;
  const LayerVolumes volumes = document.volumes();
  const bool new_volumes = volumes != volumes_;
  const Layer& first = scene_.first();
  if (new_volumes || first.filter != scene.first().filter || first.edges != scene.first().edges ||
      scene_.line != scene.line) {
    profiles_ = read_profiles(scene, *volumes[0]);
  }
  if (new_volumes || scene_.layers != scene.layers || scene_.probe != scene.probe)
    readings_ = scene.probe ? read_layers(scene, volumes, *scene.probe) : std::vector<LayerReading>();
  scene_ = scene;
  volumes_ = volumes;
}

}  // namespace splinecast::ui
