#include "ui/panels/view_area.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "scene/box.h"
#include "scene/camera.h"
#include "scene/transfer.h"
#include "ui/model/edits.h"

namespace splinecast::ui {
namespace {

// Moves the crosshair by whole layers of voxels, as far as the box goes.
void step_through_slices(Scene& scene, const Volume& volume, const ViewState& view, glm::dvec3 forward, double layers) {
  const Box box(scene, volume);
  const glm::dvec3 voxels = glm::abs(glm::inverse(glm::dmat3(volume.world_from_voxel)) * forward);
  const glm::dvec3 next = scene.crosshair + forward * layers / std::max({voxels.x, voxels.y, voxels.z});
  const auto depth = [&](glm::dvec3 point) { return std::abs(glm::dot(point - box.centre(), forward)); };
  if (depth(next) > std::max(box.reach(forward), depth(scene.crosshair))) return;
  move_crosshair(scene, view.panes, next);
  if (scene.probe) scene.probe = next;
}

bool is_panning(const Input& input) {
  return ImGui::IsMouseDown(ImGuiMouseButton_Middle) || (ImGui::IsMouseDown(ImGuiMouseButton_Left) && input.shift);
}

// To the right is wider, and down is darker.
void drag_window(Layer& layer, glm::dvec2 move) {
  WindowLevel window = window_in_use(layer);
  window.level += 2 * move.y * window.window;
  window.window *= std::exp2(4 * move.x);
  if (move != glm::dvec2(0) && window.low() < window.high() && window.window + std::abs(window.level) < largest_value)
    layer.window = window;
}

}  // namespace

std::vector<glm::vec2> ViewArea::measured_pixels(const Input& input, const ViewState& view) const {
  if (view.tool < Tool::ruler || input.shift || !ImGui::IsItemDeactivated() ||
      !ImGui::IsMouseReleased(ImGuiMouseButton_Left))
    return {};
  if (dragged_ && view.placed.empty())
    return {from_im(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left]), pointer()};
  return {pointer()};
}

void ViewArea::use_keys(const Context& context, ViewState& view, bool in_dialog) {
  constexpr std::pair<int, glm::dvec3> directions[] = {{'D', {1, 0, 0}},  {'A', {-1, 0, 0}}, {'E', {0, 1, 0}},
                                                       {'Q', {0, -1, 0}}, {'W', {0, 0, 1}},  {'S', {0, 0, -1}}};
  constexpr double tap = 0.02;  // of the scene's size, so that the shortest press moves too
  if (!in_dialog && context.pressed(GLFW_KEY_ESCAPE)) view.tool = Tool::look;
  const bool free = !in_dialog && !ImGui::GetIO().WantTextInput && !context.input.control;
  flying_keys_ &= context.input.held;
  view.flight = glm::dvec3(0);
  for (const auto& [place, direction] : directions) {
    for (const KeyEvent& key : context.input.keys) {
      if (key.place != place || !key.down || key.repeat || !free) continue;
      flying_keys_.set(place);
      view.motion.fly(tap * direction);
    }
    if (flying_keys_[place]) view.flight += direction * (context.input.shift ? 3.0 : 1.0);
  }
}

void ViewArea::use_mouse_in_3d(Context& context, ViewState& view, double fov) const {
  const PaneSpace space(view, 0);
  using For = action::Pick::For;
  const ImGuiIO& io = ImGui::GetIO();
  const auto pick = [&](For purpose, glm::vec2 at) {
    context.actions.emplace_back(action::Pick{purpose, at - space.rect().low});
  };
  // In heights of the pane.
  const glm::dvec2 move = ImGui::IsItemActive() ? from_im(io.MouseDelta) / space.rect().size().y : glm::vec2(0);

  if (ImGui::IsItemHovered()) view.motion.zoom(0.15 * context.input.wheel);
  if (is_panning(context.input)) {
    view.motion.pan({-move.x, move.y, 0});
  } else if (io.MouseDown[ImGuiMouseButton_Right]) {
    view.motion.look(move * 2.0 * glm::radians(fov));
  } else if (view.tool == Tool::line) {
    if (ImGui::IsItemActivated()) pick(For::line_start, pointer());
    if (move != glm::dvec2(0)) pick(For::line_end, pointer());
  } else if ((dragged_ && view.tool < Tool::ruler) || view.tool == Tool::look) {
    view.motion.orbit(4.0 * move);
  }

  for (const glm::vec2& pixel : measured_pixels(context.input, view)) pick(For::measurement, pixel);
  const bool clicked = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged_;
  if (clicked && view.tool == Tool::probe) pick(For::probe, pointer());
  if (clicked && view.tool == Tool::particles) pick(For::particles, pointer());
  if (view.tool == Tool::look && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    pick(For::target, pointer());
  }
}

void ViewArea::use_mouse_in_slice(const Input& input, Scene& scene, const Volume& volume, ViewState& view,
                                  Playback& playback) const {
  const PaneSpace space(view, pane_);
  using For = action::Pick::For;
  const Camera& camera = space.pane().scene.camera;
  const ViewAxes axes = view_axes(camera);
  const auto point_under = [&](glm::vec2 pixel) {
    const glm::vec2 inside = glm::clamp(pixel - space.rect().low, glm::vec2(0), space.rect().size() - 1.0F);
    return on_facing_plane(space.pane(), inside + 0.5F, camera.target);
  };
  const glm::dvec3 point = point_under(pointer());
  const double wheel = ImGui::IsItemHovered() ? input.wheel : 0;
  if (wheel != 0 && input.control) zoom_slices(scene, volume, std::exp2(wheel / 3), point);
  if (wheel != 0 && !input.control) step_through_slices(scene, volume, view, axes.forward, wheel);
  for (const glm::vec2& pixel : measured_pixels(input, view))
    use_point(scene, view, playback, For::measurement, point_under(pixel));
  if (!ImGui::IsItemActive()) return;

  // In heights of the pane.
  const glm::dvec2 move = from_im(ImGui::GetIO().MouseDelta) / space.rect().size().y;
  if (is_panning(input)) {
    if (move != glm::dvec2(0)) pan_slices(scene, volume, (axes.up * move.y - axes.right * move.x) * camera.ortho);
  } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
    const glm::vec2 pressed_at = from_im(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Right]);
    if (move.y != 0) zoom_slices(scene, volume, std::exp2(-4 * move.y), point_under(pressed_at));
  } else if (view.tool == Tool::line) {
    use_point(scene, view, playback, ImGui::IsItemActivated() ? For::line_start : For::line_end, point);
  } else if (view.tool == Tool::particles) {
    if (ImGui::IsItemActivated()) use_point(scene, view, playback, For::particles, point);
  } else if (view.tool < Tool::ruler) {
    // Not move_crosshair: the slices share their centre, and this one must stand still under the pointer.
    scene.crosshair = point;
    if (view.tool == Tool::probe || scene.probe) scene.probe = point;
  }
}

void ViewArea::use_mouse(Context& context, Document& document, ViewState& view, Playback& playback) {
  Scene& scene = document.scene;
  ImGui::SetCursorScreenPos(im(view.rect.low));
  ImGui::InvisibleButton(
      "picture", im(view.rect.size()),
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  if (ImGui::IsItemActivated()) dragged_ = false;
  dragged_ |= ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3));
  for (size_t i = 0; i < view.panes.size(); ++i) {
    const Rect rect = PaneSpace(view, i).rect();
    context.ui.place(fmt::format("pane {}", i), rect);
    if (rect.contains(pointer()) && (!ImGui::IsItemActive() || ImGui::IsItemActivated())) pane_ = i;
  }
  if (pane_ >= view.panes.size()) pane_ = 0;
  const PaneSpace space(view, pane_);
  const Pane& pane = space.pane();
  const bool is_slice = pane.scene.mode == Mode::slice;
  view.pointed.reset();
  if (is_slice && ImGui::IsItemHovered() && space.rect().contains(pointer()))
    view.pointed = on_facing_plane(pane, space.pointer_inside() + 0.5F, pane.scene.camera.target);

  if (ImGui::IsItemActivated())
    sets_window_ = is_slice && context.input.control && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (sets_window_ && (ImGui::IsItemActive() || ImGui::IsItemDeactivated())) {
    drag_window(scene.layers[windowed_layer(document, view.layer)],
                from_im(ImGui::GetIO().MouseDelta) / view.rect.size().y);
  } else if (pane.slice_axis < 0) {
    use_mouse_in_3d(context, view, scene.camera.fov);
  } else {
    use_mouse_in_slice(context.input, scene, document.volume(), view, playback);
  }
}

}  // namespace splinecast::ui
