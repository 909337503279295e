#include "ui/panels/interface.h"

#include <GLFW/glfw3.h>

#include "scene/box.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void docks(Context& context, Workspace& work, Rect& room) {
  Document& document = work.document;
  frames_dock(context, document.scene.source, document.volume(), work.playback, room);
  if (work.lab.sweep) sweep_dock(context, *work.lab.sweep, work.devices.hardware, document.stem(), room);
  line_dock(context, document, work.view, work.measurements, room);
  probe_dock(context, document, work.view, work.measurements, room);
}

void empty_view(const Workspace& work) {
  const ViewState& view = work.view;
  const bool open = work.document.is_open();
  const bool failed = open && !view.status.failure.empty();
  if (!failed && (work.dialogs.task || view.status.stats)) return;
  const Painter paint;
  const char* headline = failed ? "This scene cannot be drawn" : open ? "Preparing the device" : "Drop a volume here";
  if (failed) paint.fill(view.rect, rgb(0, 190));
  paint.text(view.rect.at({0.5, 0.42}), {0.5, 1}, headline, colours::dim, Font::large);
  if (open && !failed) return;
  paint.text(view.rect.at({0.5, 0.42}) + glm::vec2(0, px(8)), {0.5, 0},
             failed ? "Change a setting, or undo with Ctrl+Z" : "or press Ctrl+O", colours::faint);
}

}  // namespace

void Interface::side_panel(Context& context, Workspace& work, Rect rect) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(1)});
  const Region region("side panel", rect);
  ImGui::PopStyleVar();
  controls_.place("Side panel", rect);
  Document& document = work.document;
  if (!document.is_open()) return;
  Scene& scene = document.scene;
  const Volume& volume = document.volume();
  main_controls(context, document, work.devices, work.lab);
  speed_section(controls_, work.lab, work.devices.hardware, work.view.status);
  transfer_section(context, document, transfer_graph_);
  values_section(context, scene, volume);
  cut_section(controls_, scene, volume, work.view.tool);
  overlay_section(context, document, overlay_graph_);
  crystal_section(controls_, scene, volume, work.view.aspect());
  particles_section(controls_, scene.particles, work.playback, Box(scene, volume).diagonal());
  picture_section(controls_, scene, volume, work.view.panes);
  lab_section(context, work.lab, scene.skip, work.method());
  ImGui::Dummy({0, 0});
}

void Interface::picture_area(Context& context, Workspace& work) {
  ViewState& view = work.view;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  const Region region(
      "view", view.rect,
      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  controls_.place("Viewport", view.rect);
  empty_view(work);
  if (!work.document.is_open() || view.panes.empty()) return;

  Scene& scene = work.document.scene;
  const Volume& volume = work.document.volume();
  Comparison& comparison = work.lab.comparison;
  view_.use_keys(context, view, work.dialogs.is_modal());
  if (view.tool == Tool::cut) cut_handles(controls_, scene, volume, view);
  line_handles(controls_, scene.line, volume, view);
  if (comparison.view == Comparison::View::split) comparison_divider(controls_, comparison.divider, view);
  view_.use_mouse(context, scene, volume, view, work.playback);
  Method method = work.method();
  if (comparison.view != Comparison::View::off) {
    comparison_cards(controls_, method, comparison, work.devices.hardware, volume, view);
    work.devices.choose(work.document, method);
  } else if (view.show_timing) {
    timing_card(controls_, scene, view, work.lab, work.devices.hardware, method.api);
  }
}

void Interface::dialogs(Context& context, Workspace& work) {
  Dialogs& state = work.dialogs;
  if (state.file_request) {
    files_.draw(context, work.document.scene.source.input);
  } else if (state.leaving == Leaving::asking) {
    leaving_dialog(context, work.document, state.leaving);
  } else if (state.task && state.task->blocking) {
    task_dialog(context, *state.task);
  } else if (state.question) {
    question_dialog(context, state.question);
  } else if (state.open == Dialog::keys) {
    keys_dialog(context, commands(context, work), state.open);
  } else if (state.open != Dialog::none) {
    export_.draw(context, state.open, work.document, work.view.rect.size());
  }
}

Actions Interface::draw(Workspace& work, const Input& input) {
  Actions actions;
  Context context{controls_, input, actions, work.dialogs.file_request};
  ViewState& view = work.view;
  Scene& scene = work.document.scene;
  controls_.begin_frame(context.pressed(GLFW_KEY_ESCAPE));
  const Tool old_tool = view.tool;
  const Commands all_commands = commands(context, work);
  run_shortcuts(context, all_commands, work.dialogs.is_modal());

  const glm::vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  const float top = top_bar(context, all_commands, work.dialogs.recent_files, work.document, view);
  if (view.tool != old_tool && view.tool == Tool::cut) controls_.open_section("Crop and clip");
  if (view.tool != old_tool && view.tool == Tool::particles) controls_.open_section("Particles");
  const bool was_cut = is_cut(scene);
  const float side = view.show_panel ? std::min(px(340), std::floor(screen.x * 0.6F)) : 0;
  Rect room{{0, top}, glm::max(glm::vec2(screen.x - side, screen.y), glm::vec2(64, top + 64))};
  if (view.show_panel) side_panel(context, work, {{room.high.x, top}, screen});
  if (work.document.is_open()) docks(context, work, room);
  view.rect = room;
  picture_area(context, work);
  // The first cut turns `studio` on, where the device is fast enough.
  if (!was_cut && has_speckled_cut(scene) && !work.devices.hardware[work.method().api].software)
    scene.shading = Shading::studio;

  notice_cards(context, work.notices, work.dialogs, view.rect);
  dialogs(context, work);
  if (!controls_.input_error().empty()) work.notices.add(Notice::Level::warning, controls_.input_error());
  return actions;
}

}  // namespace splinecast::ui
