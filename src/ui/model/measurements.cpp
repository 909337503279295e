#include "ui/model/measurements.h"

#include <utility>

#include "platform/locations.h"

namespace splinecast::ui {

void Measurements::follow(const Document& document, std::optional<glm::dvec3> pointed) {
  const Scene& scene = document.scene;
  if (!document.is_open()) return;
  const LayerVolumes volumes = document.volumes();
  const bool new_volumes = volumes != volumes_;
  const Layer& first = scene_.first();
  const bool new_line = new_volumes || first.filter != scene.first().filter || first.edges != scene.first().edges ||
                        scene_.line != scene.line;
  const bool new_layers = new_volumes || scene_.layers != scene.layers;
  const bool new_probe = new_layers || scene_.probe != scene.probe;
  const bool new_pointer = std::exchange(pointed_, pointed) != pointed || new_layers;
  // A read of a streamed volume may fail. It then leaves no stale result, and is not made again in every frame.
  scene_ = scene;
  volumes_ = volumes;
  if (new_line) profiles_.clear();
  if (new_probe) readings_.clear();
  if (new_pointer) pointed_readings_.clear();
  // A moving pointer must not wait for a server.
  const bool is_remote =
      std::ranges::any_of(scene.layers, [](const Layer& layer) { return is_url(layer.source.input); }) &&
      std::ranges::any_of(volumes, &Volume::is_streamed);
  if (new_pointer && pointed && !is_remote) pointed_readings_ = read_layers(scene, volumes, *pointed);
  if (new_probe && scene.probe) readings_ = read_layers(scene, volumes, *scene.probe);
  if (new_line) profiles_ = read_profiles(scene, *volumes[0]);
}

}  // namespace splinecast::ui
