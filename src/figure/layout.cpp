#include "figure/layout.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "figure/legend.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

// A slice this far out shows nothing either way. Much further, its eye and its target would round to one point.
glm::dvec3 within_reach(glm::dvec3 point, const Volume& volume) {
  const double reach = 1e4 * glm::length(volume.spacing() * glm::dvec3(volume.dims));
  return glm::clamp(point, volume.centre() - reach, volume.centre() + reach);
}

// Moves the camera across its view, until it looks at `point`.
void centre_on(Camera& camera, glm::dvec3 point) {
  const auto [right, up, forward] = view_axes(camera);
  const glm::dvec3 shift = right * glm::dot(point - camera.target, right) + up * glm::dot(point - camera.target, up);
  camera.eye += shift;
  camera.target += shift;
}

}  // namespace

std::optional<std::array<glm::dvec2, 2>> Pane::pixels_of(Segment line) const {
  auto& [from, to] = line;
  const Camera& camera = scene.camera;
  const double near = 1e-2 * std::min(glm::distance(from, to), glm::distance(camera.eye, camera.target));
  const auto depth = [&](glm::dvec3 point) { return glm::dot(point - camera.eye, view_axes(camera).forward) - near; };
  if (depth(from) < depth(to)) std::swap(from, to);
  if (depth(from) <= 0) return std::nullopt;
  if (depth(to) < 0) to = glm::mix(from, to, depth(from) / (depth(from) - depth(to)));
  const auto start = pixel_of(camera, size, from);
  const auto end = pixel_of(camera, size, to);
  if (!start || !end) return std::nullopt;
  return std::array{*start, *end};
}

bool Pane::shows(glm::dvec3 point, const Volume& volume) const {
  const double off_plane = glm::dot(point - scene.camera.target, view_axes(scene.camera).forward);
  return scene.mode != Mode::slice || std::abs(off_plane) <= volume.finest_spacing() / 2;
}

Scene as_slice(Scene scene, const LayerVolumes& volumes) {
  scene.mode = Mode::slice;
  scene.shading = Shading::off;
  scene.refine = 1;
  scene.clips.clear();
  scene.crop = {};
  scene.particles = {};
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    Layer& layer = scene.layers[i];
    if (layer.grey_slices && !layer.colour && layer.colour_map.empty()) {
      std::vector<Knot>& knots = layer.transfer.knots;
      knots = {{knots.front().value, {0, 0, 0, 1}}, {knots.back().value, {1, 1, 1, 1}}};
      if (volumes[i]->inverted) std::swap(knots[0].rgba, knots[1].rgba);
    }
    layer.atoms = layer.cell = false;
  }
  return scene;
}

std::vector<Pane> lay_out(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size) {
  const Volume& volume = *volumes.at(0);
  size.x -= Legend(scene, volumes, size).width();
  // So that moving a mark, or the slices, does not make the window draw a pane again.
  const Scene view = without_figure(scene);
  if (scene.layout == Layout::single || size.x < 2 || size.y < 2) return {{.size = size, .scene = view}};

  // As on a radiographer's console: coronal and sagittal above, axial and the 3D view below.
  const glm::ivec2 half = size / 2;
  const glm::ivec2 rest = size - half;
  const Scene slice = as_slice(view, volumes);
  std::vector<Pane> panes = {{half, rest, -1, view},
                             {{half.x, 0}, {rest.x, half.y}, 0, slice},
                             {{0, 0}, half, 1, slice},
                             {{0, half.y}, {half.x, rest.y}, 2, slice}};
  const auto slices = std::span(panes).subspan(1);
  double pixel_length = 0;
  for (Pane& pane : slices) {
    Camera& camera = pane.scene.camera;
    const double aspect = static_cast<double>(pane.size.x) / pane.size.y;
    camera = slice_camera(volume, pane.slice_axis, within_reach(scene.crosshair, volume), aspect, scene.repeat,
                          other_visible_grids(scene, volumes));
    if (scene.slice_centre) centre_on(camera, within_reach(*scene.slice_centre, volume));
    pixel_length = std::max(pixel_length, camera.ortho / pane.size.y);
  }
  for (Pane& pane : slices) pane.scene.camera.ortho = pixel_length * pane.size.y / scene.slice_zoom;
  return panes;
}

Camera camera_beside_legend(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size) {
  const int legend = Legend(scene, volumes, size).width();
  if (legend == 0) return scene.camera;
  const auto framed_in = [&](double width) {
    return framed(scene.camera, *volumes[0], width / size.y, scene.repeat, other_visible_grids(scene, volumes));
  };
  const Camera whole = framed_in(size.x);
  const double change = glm::distance(whole.eye, scene.camera.eye) + std::abs(whole.ortho - scene.camera.ortho);
  return change < 1e-6 * view_height(whole) ? framed_in(size.x - legend) : scene.camera;
}

}  // namespace splinecast
