#include "figure/layout.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/error.h"
#include "figure/legend.h"
#include "scene/box.h"
#include "scene/camera.h"
#include "scene/transfer.h"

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

Camera camera_through(const Scene& scene, const LayerVolumes& volumes, int axis, glm::dvec3 point, double aspect) {
  const Volume& volume = *volumes[0];
  Camera camera = slice_camera(volume, axis, within_reach(point, volume), aspect, scene.repeat,
                               other_visible_grids(scene, volumes));
  if (scene.radiological) camera = by_convention(camera, volume.space, true);
  if (scene.slice_centre) centre_on(camera, within_reach(*scene.slice_centre, volume));
  return camera;
}

// Its camera has only a target, so far.
Pane slice_pane(glm::ivec2 origin, glm::ivec2 size, int axis, glm::dvec3 point) {
  return {origin, size, axis, {.camera = {.target = point}}};
}

// As on a radiographer's console: coronal and sagittal above, axial and the 3D view below.
std::vector<Pane> quad_panes(const Scene& scene, glm::ivec2 size) {
  const glm::ivec2 half = size / 2, rest = size - half;
  return {{half, rest},
          slice_pane({half.x, 0}, {rest.x, half.y}, 0, scene.crosshair),
          slice_pane({0, 0}, half, 1, scene.crosshair),
          slice_pane({0, half.y}, {half.x, rest.y}, 2, scene.crosshair)};
}

// Where none are given, they lie on the voxels' centres, and run towards the patient's right, front or head.
double mosaic_position(const Scene& scene, const Volume& volume, int number) {
  const auto& [slice_axis, count, range] = scene.mosaic;
  if (range) return glm::mix(range->x, range->y, count == 1 ? 0.5 : number / (count - 1.0));
  const auto axis = static_cast<int>(slice_axis);
  const Box box(scene, volume);
  const glm::dvec3 along = ras_from(volume.space)[axis];
  const glm::dvec3 sides = glm::dvec3(volume.dims * scene.repeat) * (scene.crop.high - scene.crop.low);
  const double length = glm::dot(glm::abs(along * glm::dmat3(volume.world_from_voxel)), sides);
  const glm::dvec3 point = box.centre(scene.crop) + along * length * ((number + 1.0) / (count + 1) - 0.5);
  return volume.world(glm::floor(glm::inverse(volume.world_from_voxel) * glm::dvec4(point, 1) + 0.501))[axis];
}

// In as many columns as make the slices largest.
std::vector<Pane> mosaic_panes(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size) {
  const auto axis = static_cast<int>(scene.mosaic.axis);
  const int count = scene.mosaic.slices;
  glm::ivec2 cells(1, count);
  double finest = INFINITY;
  for (int columns = 1; columns <= count; ++columns) {
    const glm::ivec2 tried(columns, (count - 1) / columns + 1);
    const glm::dvec2 each = glm::dvec2(size) / glm::dvec2(tried);
    const double pixel_length = camera_through(scene, volumes, axis, {}, each.x / each.y).ortho / each.y;
    if (pixel_length >= 0.999 * finest) continue;
    finest = pixel_length;
    cells = tried;
  }
  if (glm::any(glm::lessThan(size, cells)))
    fail_usage("a picture of {} x {} is too small for {} slices", size.x, size.y, count);
  std::vector<Pane> panes;
  for (int i = 0; i < count; ++i) {
    const glm::ivec2 cell(i % cells.x, i / cells.x), origin = cell * size / cells;
    glm::dvec3 point(0);
    point[axis] = mosaic_position(scene, *volumes[0], i);
    panes.push_back(slice_pane(origin, (cell + 1) * size / cells - origin, axis, point));
  }
  return panes;
}

bool has_own_colours(const Layer& layer) { return layer.colour || !layer.colour_map.empty(); }

void make_grey(Layer& layer, WindowLevel window, const Volume& volume) {
  const glm::dvec4 black(0, 0, 0, 1), white(1);
  layer.transfer = {
      {{window.low(), volume.inverted ? white : black}, {window.high(), volume.inverted ? black : white}}};
  layer.grey_slices = true;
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

Scene with_windows(Scene scene, const LayerVolumes& volumes) {
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    Layer& layer = scene.layers[i];
    const std::optional<WindowLevel> window = std::exchange(layer.window, std::nullopt);
    if (!window || !volumes[i]->has_voxels) continue;
    layer.range = {window->low(), window->high()};
    if (has_own_colours(layer)) continue;
    layer.range.reset();
    make_grey(layer, *window, *volumes[i]);
  }
  return scene;
}

Scene as_slice(Scene scene, const LayerVolumes& volumes) {
  scene.mode = Mode::slice;
  scene.shading = Shading::off;
  scene.refine = 1;
  scene.clips.clear();
  scene.crop = {};
  scene.cutaway.reset();
  scene.particles = {};
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    Layer& layer = scene.layers[i];
    if (layer.grey_slices && !has_own_colours(layer)) make_grey(layer, window_level(layer.transfer), *volumes[i]);
    layer.atoms = layer.cell = false;
  }
  return with_windows(scene, volumes);
}

std::vector<Pane> lay_out(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size) {
  size.x -= Legend(scene, volumes, size).width();
  // So that moving a mark, or the slices, does not make the window draw a pane again.
  const Scene view = without_figure(scene.mode == Mode::slice ? with_windows(scene, volumes) : scene);
  if (scene.layout == Layout::single || size.x < 2 || size.y < 2) return {{.size = size, .scene = view}};

  std::vector<Pane> panes = scene.layout == Layout::quad ? quad_panes(scene, size) : mosaic_panes(scene, volumes, size);
  const Scene slice = without_figure(as_slice(scene, volumes));
  double pixel_length = 0;
  for (Pane& pane : panes) {
    const glm::dvec3 point = pane.scene.camera.target;
    pane.scene = pane.slice_axis < 0 ? view : slice;
    if (pane.slice_axis < 0) continue;
    pane.scene.camera =
        camera_through(scene, volumes, pane.slice_axis, point, static_cast<double>(pane.size.x) / pane.size.y);
    pixel_length = std::max(pixel_length, pane.scene.camera.ortho / pane.size.y);
  }
  // Room for the positions and the letters.
  if (scene.layout == Layout::mosaic) pixel_length *= 1.14;
  for (Pane& pane : panes) {
    if (pane.slice_axis >= 0) pane.scene.camera.ortho = pixel_length * pane.size.y / scene.slice_zoom;
  }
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
