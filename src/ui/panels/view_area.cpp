#include "ui/panels/view_area.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/camera.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// Moves the crosshair by whole layers of voxels, as far as the box goes.
void step_through_slices(Workspace& work, glm::dvec3 forward, double layers) {
  const glm::dvec3 voxels = glm::abs(glm::inverse(glm::dmat3(work.volume.volume->world_from_voxel)) * forward);
  const glm::dvec3 next = work.scene.crosshair + forward * layers / std::max({voxels.x, voxels.y, voxels.z});
  const auto depth = [&](glm::dvec3 point) { return std::abs(glm::dot(point - work.box_centre(), forward)); };
  if (depth(next) > std::max(work.box_reach(forward), depth(work.scene.crosshair))) return;
  move_crosshair(work, next);
  if (work.scene.probe) work.scene.probe = next;
}

bool is_panning(const Input& input) {
  return ImGui::IsMouseDown(ImGuiMouseButton_Middle) || (ImGui::IsMouseDown(ImGuiMouseButton_Left) && input.shift);
}

void empty_view(const Workspace& work) {
  const bool failed = work.drawable() && !work.status.failure.empty();
  if (!failed && (work.task || work.status.stats)) return;
  const Painter paint;
  const char* headline = failed        ? "This scene cannot be drawn"
                         : work.volume ? "Preparing the device"
                                       : "Drop a volume here";
  if (failed) paint.fill(work.view, rgb(0, 190));
  paint.text(work.view.at({0.5, 0.42}), {0.5, 1}, headline, colours::dim, Font::large);
  if (work.volume && !failed) return;
  paint.text(work.view.at({0.5, 0.42}) + glm::vec2(0, px(8)), {0.5, 0},
             failed ? "Change a setting, or undo with Ctrl+Z" : "or press Ctrl+O", colours::faint);
}

}  // namespace

void ViewArea::fly(Context& context) {
  constexpr std::pair<int, glm::dvec3> directions[] = {{'D', {1, 0, 0}},  {'A', {-1, 0, 0}}, {'E', {0, 1, 0}},
                                                       {'Q', {0, -1, 0}}, {'W', {0, 0, 1}},  {'S', {0, 0, -1}}};
  constexpr double tap = 0.02;  // of the scene's size, so that the shortest press moves too
  Workspace& work = context.work;
  const bool free = !work.in_dialog() && !ImGui::GetIO().WantTextInput && !context.input.control;
  flying_keys_ &= context.input.held;
  work.flight = glm::dvec3(0);
  for (const auto& [place, direction] : directions) {
    for (const KeyEvent& key : context.input.keys) {
      if (key.place != place || !key.down || key.repeat || !free) continue;
      flying_keys_.set(place);
      work.motion.fly(tap * direction);
    }
    if (flying_keys_[place]) work.flight += direction * (context.input.shift ? 3.0 : 1.0);
  }
}

void ViewArea::use_mouse_in_3d(Context& context, const PaneSpace& space) const {
  using For = action::Pick::For;
  Workspace& work = context.work;
  const ImGuiIO& io = ImGui::GetIO();
  const auto pick = [&](For purpose, glm::vec2 at) {
    context.actions.emplace_back(action::Pick{purpose, at - space.rect().low});
  };
  // In heights of the pane.
  const glm::dvec2 move = ImGui::IsItemActive() ? from_im(io.MouseDelta) / space.rect().size().y : glm::vec2(0);

  if (ImGui::IsItemHovered()) work.motion.zoom(0.15 * context.input.wheel);
  if (is_panning(context.input)) {
    work.motion.pan({-move.x, move.y, 0});
  } else if (io.MouseDown[ImGuiMouseButton_Right]) {
    work.motion.look(move * 2.0 * glm::radians(work.scene.camera.fov));
  } else if (work.tool == Tool::line) {
    if (ImGui::IsItemActivated()) pick(For::line_start, pointer());
    if (move != glm::dvec2(0)) pick(For::line_end, pointer());
  } else if (dragged_ || work.tool == Tool::look) {
    work.motion.orbit(4.0 * move);
  }

  const bool clicked = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged_;
  if (clicked && work.tool == Tool::probe) pick(For::probe, pointer());
  if (clicked && work.tool == Tool::particles) pick(For::particles, pointer());
  if (work.tool == Tool::look && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    pick(For::target, pointer());
  }
}

void ViewArea::use_mouse_in_slice(Context& context, const PaneSpace& space) {
  using For = action::Pick::For;
  Workspace& work = context.work;
  const Camera& camera = space.pane().scene.camera;
  const ViewAxes axes = view_axes(camera);
  const auto point_under = [&](glm::vec2 pixel) {
    const glm::vec2 inside = glm::clamp(pixel - space.rect().low, glm::vec2(0), space.rect().size() - 1.0F);
    return on_facing_plane(space.pane(), inside + 0.5F, work.scene.crosshair);
  };
  const glm::dvec3 point = point_under(pointer());
  const double wheel = ImGui::IsItemHovered() ? context.input.wheel : 0;
  if (wheel != 0 && context.input.control) zoom_slices(work, std::exp2(wheel / 3), point);
  if (wheel != 0 && !context.input.control) step_through_slices(work, axes.forward, wheel);
  if (!ImGui::IsItemActive()) return;

  // In heights of the pane.
  const glm::dvec2 move = from_im(ImGui::GetIO().MouseDelta) / space.rect().size().y;
  if (is_panning(context.input)) {
    if (move != glm::dvec2(0)) pan_slices(work, (axes.up * move.y - axes.right * move.x) * camera.ortho);
  } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
    const glm::vec2 pressed_at = from_im(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Right]);
    if (move.y != 0) zoom_slices(work, std::exp2(-4 * move.y), point_under(pressed_at));
  } else if (work.tool == Tool::line) {
    use_point(work, ImGui::IsItemActivated() ? For::line_start : For::line_end, point);
  } else if (work.tool == Tool::particles) {
    if (ImGui::IsItemActivated()) use_point(work, For::particles, point);
  } else {
    // Not move_crosshair: the slices share their centre, and this one must stand still under the pointer.
    work.scene.crosshair = point;
    if (work.tool == Tool::probe || work.scene.probe) work.scene.probe = point;
  }
}

void ViewArea::use_mouse(Context& context) {
  const Workspace& work = context.work;
  ImGui::SetCursorScreenPos(im(work.view.low));
  ImGui::InvisibleButton(
      "picture", im(work.view.size()),
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  if (ImGui::IsItemActivated()) dragged_ = false;
  dragged_ |= ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3));
  for (size_t i = 0; i < work.panes.size(); ++i) {
    const Rect rect = PaneSpace(work, i).rect();
    context.ui.place(fmt::format("pane {}", i), rect);
    if (rect.contains(pointer()) && (!ImGui::IsItemActive() || ImGui::IsItemActivated())) pane_ = i;
  }
  if (pane_ >= work.panes.size()) pane_ = 0;
  if (pane_ == 0) return use_mouse_in_3d(context, PaneSpace(work, 0));
  use_mouse_in_slice(context, PaneSpace(work, pane_));
}

void ViewArea::draw(Context& context) {
  Workspace& work = context.work;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  const Region region(
      "view", work.view,
      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  context.ui.place("Viewport", work.view);
  empty_view(work);
  if (!work.drawable() || work.panes.empty()) return;

  if (!work.in_dialog() && context.pressed(GLFW_KEY_ESCAPE)) work.tool = Tool::look;
  fly(context);
  if (work.tool == Tool::cut) cut_handles(context);
  line_handles(context);
  if (work.comparison.view == Comparison::View::split) comparison_divider(context);
  use_mouse(context);
  if (work.show_figures && work.comparison.view == Comparison::View::off) figures_plate(context);
}

}  // namespace splinecast::ui
