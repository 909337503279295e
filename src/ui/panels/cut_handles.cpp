#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/box.h"
#include "scene/camera.h"
#include "scene/cuts.h"
#include "ui/panels/pane_space.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

std::vector<Segment> crop_edges(const Box& box, const Crop& crop) {
  const auto corner = [&](int bits) {
    return box.point(glm::mix(crop.low, crop.high, glm::bvec3(bits & 1, bits & 2, bits & 4)));
  };
  std::vector<Segment> edges;
  for (int bits = 0; bits < 8; ++bits) {
    for (const int step : {1, 2, 4}) {
      if (!(bits & step)) edges.push_back({corner(bits), corner(bits | step)});
    }
  }
  return edges;
}

void crop_handles(Controls& ui, const PaneSpace& space, const Box& box, Crop& crop) {
  constexpr ImU32 axis_colours[] = {colours::red, colours::green, colours::accent};
  constexpr double thinnest = 1e-3;
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 along(0);
    along[axis] = 1;
    const glm::dvec3 direction = box.point(along) - box.point(glm::dvec3(0));
    for (const bool high : {false, true}) {
      double& end = (high ? crop.high : crop.low)[axis];
      glm::dvec3 share = (crop.low + crop.high) / 2.0;
      share[axis] = end;
      const glm::dvec3 at = box.point(share);
      if (!space.handle(ui, fmt::format("crop {} {}", axis + 1, high ? "high" : "low"), space.pixel(at),
                        axis_colours[axis], "Drag to move this face of the crop box.")) {
        continue;
      }
      end += space.dragged_along(at, direction);
      end = std::clamp(high ? std::max(end, crop.low[axis] + thinnest) : std::min(end, crop.high[axis] - thinnest), 0.0,
                       1.0);
    }
  }
}

void outline_plane(const PaneSpace& space, const std::vector<Segment>& edges, glm::dvec3 normal, glm::dvec3 point) {
  std::vector<glm::dvec3> corners;
  glm::dvec3 sum(0);
  for (const auto& [from, to] : edges) {
    const double a = glm::dot(normal, from - point);
    const double b = glm::dot(normal, to - point);
    if ((a < 0) != (b < 0)) sum += corners.emplace_back(glm::mix(from, to, a / (a - b)));
  }
  if (corners.size() < 3) return;
  const glm::dvec3 middle = sum / static_cast<double>(corners.size());
  const glm::dvec3 u = corners[0] - middle;
  const glm::dvec3 v = glm::cross(normal, u);
  std::ranges::sort(corners, {},
                    [&](glm::dvec3 p) { return std::atan2(glm::dot(p - middle, v), glm::dot(p - middle, u)); });
  for (size_t i = 0; i < corners.size(); ++i)
    space.line({corners[i], corners[(i + 1) % corners.size()]}, colours::amber, 1.5F);
}

void clip_handles(Controls& ui, const PaneSpace& space, const std::vector<Segment>& edges, glm::dvec3 middle,
                  glm::dvec4& plane, size_t index) {
  const glm::dvec4 unit = plane / glm::length(glm::dvec3(plane));
  glm::dvec3 normal = unit;
  const glm::dvec3 pivot = middle + normal * (unit.w - glm::dot(normal, middle));
  outline_plane(space, edges, normal, pivot);

  const Camera& camera = space.pane().scene.camera;
  const float lever = px(80);
  const std::optional<glm::vec2> foot = space.pixel(pivot);
  if (!foot) return;
  const ViewAxes axes = view_axes(camera);
  glm::vec2 reach = lever * glm::vec2(glm::dot(normal, axes.right), -glm::dot(normal, axes.up));
  // The two handles stay apart even where the plane faces the eye.
  if (glm::length(reach) < px(26)) reach = px(26) * glm::normalize(reach + glm::vec2(1, -1));
  Painter(space.rect()).line(*foot, *foot + reach, colours::amber, 1.5F);

  const std::string name = fmt::format("plane {} ", index + 1);
  if (space.handle(ui, name + "offset", foot, colours::amber, "Drag to move the plane along its normal.")) {
    plane = {normal, unit.w + space.dragged_along(pivot, normal)};
  }
  if (space.handle(ui, name + "tilt", *foot + reach, colours::text, "Drag to tilt the plane.")) {
    const glm::dvec2 turn = from_im(ImGui::GetIO().MouseDelta) / lever;
    if (turn == glm::dvec2(0)) return;
    normal = glm::normalize(normal + turn.x * axes.right - turn.y * axes.up);
    plane = {normal, glm::dot(normal, pivot)};
  }
}

// One on each of the three edges that meet at the point.
void cutaway_handles(Controls& ui, const PaneSpace& space, const Box& box, glm::dvec3 side, glm::dvec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 arm = glm::dmat3(0.1 * box.diagonal())[axis] * side[axis];
    space.line({point, point + arm}, colours::amber, 1.5F);
    if (space.handle(ui, fmt::format("cutaway {}", "xyz"[axis]), space.pixel(point + arm), colours::amber,
                     "Drag to move the corner along this edge."))
      point += arm * space.dragged_along(point + arm, arm);
  }
}

}  // namespace

void cut_handles(Controls& ui, Scene& scene, const Volume& volume, const ViewState& view) {
  const Box box(scene, volume);
  const PaneSpace space(view, 0);
  const std::vector<Segment> edges = crop_edges(box, scene.crop);
  for (const Segment& edge : edges) space.line(edge, faded(colours::text, 150));
  for (size_t i = 0; i < scene.clips.size(); ++i)
    clip_handles(ui, space, edges, box.centre(scene.crop), scene.clips[i], i);
  if (scene.cutaway) cutaway_handles(ui, space, box, cutaway_side(scene), *scene.cutaway);
  crop_handles(ui, space, box, scene.crop);
}

}  // namespace splinecast::ui
