#include <fmt/core.h>

#include "ui/model/edits.h"
#include "ui/panels/pane_space.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void point_handles(Controls& ui, const PaneSpace& space, Measurement& measurement, const std::string& name,
                   const Volume& volume) {
  std::vector<glm::dvec3>& points = measurement.points;
  if (!std::ranges::all_of(points, [&](glm::dvec3 point) { return space.pane().shows(point, volume); })) return;
  for (size_t i = 0; i < points.size(); ++i) {
    const bool held = space.handle(ui, fmt::format("{} point {}", name, i + 1), space.pixel(points[i]), colours::amber,
                                   "Drag to move this point across the view.");
    if (held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
      points[i] = on_facing_plane(space.pane(), space.pointer_inside(), points[i]);
  }
}

// From the points that are placed already, or from where a drag began, to the pointer.
void unfinished_lines(const PaneSpace& space, const std::vector<glm::dvec3>& placed) {
  std::vector<glm::vec2> path;
  for (const glm::dvec3& point : placed) {
    if (const auto pixel = space.pixel(point)) path.push_back(*pixel);
  }
  const Painter paint(space.rect());
  for (const glm::vec2& pixel : path) paint.marker(pixel, 4, colours::amber);
  if (!space.rect().contains(pointer())) return;
  if (path.empty() && ImGui::IsWindowFocused() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) &&
      ImGui::GetMouseCursor() != ImGuiMouseCursor_Hand && !ImGui::GetIO().KeyShift && !ImGui::GetIO().KeyCtrl)
    path.push_back(from_im(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left]));
  path.push_back(pointer());
  if (path.size() > 1) paint.path(path, colours::amber, 1.5F);
}

}  // namespace

// The rulers and angles themselves are among the picture's annotations.
void measure_handles(Controls& ui, Scene& scene, const Volume& volume, const ViewState& view) {
  if (view.tool != Tool::ruler && view.tool != Tool::angle) return;
  for (size_t pane = 0; pane < view.panes.size(); ++pane) {
    const PaneSpace space(view, pane);
    const Controls::Scope scope(ui, fmt::format("pane {}", pane));
    // While one is being placed, a click on another's point belongs to the new one.
    std::vector<Measurement>& list = view.tool == Tool::ruler ? scene.rulers : scene.angles;
    for (size_t i = 0; i < list.size() && view.placed.empty(); ++i)
      point_handles(ui, space, list[i], fmt::format("measurement {}", i + 1), volume);
    unfinished_lines(space, view.placed);
  }
}

}  // namespace splinecast::ui
