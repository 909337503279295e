#include "ui/panels/pane_space.h"

#include <glm/geometric.hpp>

#include "scene/camera.h"

namespace splinecast::ui {

PaneSpace::PaneSpace(const ViewState& view, size_t index) : pane_(view.panes[index]) {
  rect_.low = view.rect.low + glm::vec2(pane_.origin);
  rect_.high = rect_.low + glm::vec2(pane_.size);
}

std::optional<glm::vec2> PaneSpace::pixel(glm::dvec3 world) const {
  const std::optional<glm::dvec2> inside = pixel_of(pane_.scene.camera, pane_.size, world);
  if (!inside) return std::nullopt;
  return rect_.low + glm::vec2(*inside);
}

void PaneSpace::line(const Segment& segment, ImU32 colour, float width) const {
  const auto ends = pane_.pixels_of(segment);
  if (!ends) return;
  const glm::vec2 start = rect_.low + glm::vec2(ends->front());
  const glm::vec2 end = rect_.low + glm::vec2(ends->back());
  const Painter paint(rect_);
  paint.line(start, end, rgb(0, 70), width + 2);
  paint.line(start, end, colour, width);
}

bool PaneSpace::handle(Controls& ui, const std::string& label, std::optional<glm::vec2> at, ImU32 colour,
                       std::string_view tip) const {
  if (!at || !rect_.contains(*at)) return false;
  ImGui::SetCursorScreenPos(im(*at - px(9)));
  ImGui::InvisibleButton(label.c_str(), {px(18), px(18)});
  ui.describe(label, tip);
  const bool held = ImGui::IsItemActive();
  const bool lit = held || ImGui::IsItemHovered();
  if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  Painter(rect_).marker(*at, lit ? 7 : 5, colour);
  return held;
}

double PaneSpace::dragged_along(glm::dvec3 at, glm::dvec3 direction) const {
  constexpr double nudge = 1e-4;
  const ViewAxes axes = view_axes(pane_.scene.camera);
  if (!pixel(at)) return 0;
  const auto pixels_for = [&](glm::dvec3 move) {
    const auto project = [&](glm::dvec3 point) {
      return pixel_of(pane_.scene.camera, pane_.size, point).value_or(glm::dvec2(0));
    };
    return (project(at + nudge * move) - project(at)) / nudge;
  };
  glm::dvec2 on_screen = pixels_for(direction);
  // Along the line of sight there is nothing to follow, so dragging up pushes away.
  const glm::dvec2 upwards = pixels_for(axes.up * glm::length(direction));
  if (glm::length(on_screen) < 0.25 * glm::length(upwards)) {
    on_screen = glm::dot(direction, axes.forward) > 0 ? upwards : -upwards;
  }
  return glm::dot(glm::dvec2(from_im(ImGui::GetIO().MouseDelta)), on_screen) / glm::dot(on_screen, on_screen);
}

}  // namespace splinecast::ui
