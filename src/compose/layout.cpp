#include "compose/layout.h"

#include <algorithm>

#include "scene/camera.h"

namespace splinecast {

std::vector<Pane> lay_out(const Scene& scene, const Volume& volume, glm::ivec2 size) {
  if (scene.layout == Layout::single || size.x < 2 || size.y < 2) return {{.size = size, .scene = scene}};

  // As on a radiographer's console: coronal and sagittal above, axial and the 3D view below.
  const glm::ivec2 half = size / 2;
  const glm::ivec2 rest = size - half;
  std::vector<Pane> panes = {{half, rest, -1, scene},
                             {{half.x, 0}, {rest.x, half.y}, 0, scene},
                             {{0, 0}, half, 1, scene},
                             {{0, half.y}, {half.x, rest.y}, 2, scene}};
  const auto slices = std::span(panes).subspan(1);
  double pixel_length = 0;
  for (Pane& pane : slices) {
    Scene& slice = pane.scene;
    const double aspect = static_cast<double>(pane.size.x) / pane.size.y;
    slice.camera = slice_camera(volume, pane.slice_axis, scene.crosshair, aspect, scene.repeat);
    pixel_length = std::max(pixel_length, slice.camera.ortho / pane.size.y);
    slice.mode = Mode::slice;
    if (scene.grey_slices) {
      const auto& knots = scene.transfer.knots;
      slice.transfer.knots = {{knots.front().value, {0, 0, 0, 1}}, {knots.back().value, {1, 1, 1, 1}}};
    }
    slice.shading = Shading::off;
    slice.refine = 1;
    slice.clips.clear();
    slice.crop = {};
    slice.atoms = slice.cell = false;
    slice.particles.count = 0;
  }
  for (Pane& pane : slices) pane.scene.camera.ortho = pixel_length * pane.size.y;
  return panes;
}

}  // namespace splinecast
