#include "ui/panels/interface.h"

#include <GLFW/glfw3.h>

#include <tuple>

#include "document/edits.h"
#include "scene/box.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// What the panel sets directly, and presets depend on.
auto preset_inputs(const Scene& scene) {
  std::vector<std::tuple<bool, double, std::vector<double>, Blend>> inputs;
  inputs.reserve(scene.layers.size());
  for (const Layer& layer : scene.layers) inputs.emplace_back(layer.visible, layer.threshold, layer.iso, layer.blend);
  return inputs;
}

void docks(Context& context, Workspace& work, Rect& room) {
  Document& document = work.document;
  frames_dock(context.ui, document, work.playback, room);
  movie_dock(context.ui, document, work.playback, work.dialogs.open, room);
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
  const char* headline = failed ? "This scene cannot be drawn"
                         : open ? "Preparing the device"
                                : "Drop a volume or a molecule here";
  if (failed) paint.fill(view.rect, rgb(0, 190));
  paint.text(view.rect.at({0.5, 0.42}), {0.5, 1}, headline, colours::dim, Font::large);
  if (open && !failed) return;
  paint.text(view.rect.at({0.5, 0.42}) + glm::vec2(0, px(8)), {0.5, 0},
             failed ? "Change a setting, or undo with Ctrl+Z" : "or press Ctrl+O", colours::faint);
}

}  // namespace

void Interface::side_panel(Context& context, Workspace& work, Rect rect) {
  Document& document = work.document;
  if (document.is_open()) {
    const Dock dock("back end", rect, rect.size().y > px(860) ? 196 : 144);
    Method method = work.method();
    backend_bar(controls_, method, work.lab, work.devices.hardware);
    work.devices.choose(document, method);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(1)});
  const Region region("side panel", rect);
  ImGui::PopStyleVar();
  controls_.place("Side panel", rect);
  if (!document.is_open()) return;
  mode_controls(controls_, document);
  light_section(context, document.scene);
  slices_section(controls_, document, work.view);
  const auto before = preset_inputs(document.scene);
  layer_list(context, document, work.view.layer);
  layer_controls(context, document, work.view.layer, layer_editing_);
  if (preset_inputs(document.scene) != before) controls_.attempt([&] { refit_presets(document); });

  Scene& scene = document.scene;
  const Volume& volume = document.volume();
  cut_section(controls_, scene, volume, work.view.tool);
  measure_section(context, document, work.view.layer);
  crystal_section(controls_, scene, document.volumes(), work.view.aspect());
  if (offers_forces(document))
    particles_section(controls_, scene.particles, work.playback, Box(scene, volume).diagonal());
  picture_section(controls_, scene, document.volumes(), work.view);
  Method method = work.method();
  speed_section(controls_, scene.step, method, work.lab, work.devices.hardware, work.view.status);
  work.devices.choose(document, method);
  lab_section(context, work.lab, scene.skip, method);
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
  if (view.tool == Tool::cut && view.has_3d_view()) cut_handles(controls_, scene, volume, view);
  line_handles(controls_, scene.line, volume, view);
  measure_handles(controls_, scene, volume, view);
  if (comparison.view == Comparison::View::split) comparison_divider(controls_, comparison.divider, view);
  view_.use_mouse(context, work.document, view, work.playback);
  pointer_readout(work.document, view, work.measurements);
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
    files_.draw(context, work.document.scene.layers[work.view.layer].source.input);
  } else if (state.leaving == Leaving::asking) {
    leaving_dialog(context, work.document, state.leaving);
  } else if (state.task && state.task->blocking) {
    task_dialog(context, *state.task);
  } else if (state.question) {
    question_dialog(context, state.question);
  } else if (state.open == Dialog::keys) {
    keys_dialog(context, commands(context, work), state.open);
  } else if (state.open == Dialog::mesh) {
    mesh_.draw(context, state.open, work.document, work.view.layer);
  } else if (state.open != Dialog::none) {
    export_.draw(context, state.open, work.document, work.view.rect.size());
  }
}

Actions Interface::draw(Workspace& work, const Input& input) {
  Actions actions;
  Context context{controls_, input, actions, work.dialogs.file_request};
  ViewState& view = work.view;
  controls_.begin_frame(context.pressed(GLFW_KEY_ESCAPE));
  const Tool old_tool = view.tool;
  const Commands all_commands = commands(context, work);
  run_shortcuts(context, all_commands, work.dialogs.is_modal());

  const glm::vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  const float top = top_bar(context, all_commands, work.dialogs.recent_files, work.document, view);
  // A command may have changed the list of layers.
  view.layer = std::min(view.layer, work.document.scene.layers.size() - 1);
  if (view.tool == Tool::particles && !(work.document.is_open() && offers_forces(work.document)))
    view.tool = Tool::look;
  if (view.tool != old_tool && view.tool == Tool::cut) controls_.open_section("Crop and clip");
  if (view.tool != old_tool && view.tool == Tool::particles) controls_.open_section("Particles");
  if (view.tool != old_tool && view.tool >= Tool::ruler) controls_.open_section("Measurements");
  if (view.tool != old_tool || view.tool < Tool::ruler) view.placed.clear();
  const float side = view.show_panel ? std::min(px(340), std::floor(screen.x * 0.6F)) : 0;
  Rect room{{0, top}, glm::max(glm::vec2(screen.x - side, screen.y), glm::vec2(64, top + 64))};
  if (view.show_panel) side_panel(context, work, {{room.high.x, top}, screen});
  if (work.document.is_open()) docks(context, work, room);
  view.rect = room;
  picture_area(context, work);

  notice_cards(context, work.notices, work.dialogs, view);
  dialogs(context, work);
  if (!controls_.input_error().empty()) work.notices.add(Notice::Level::warning, controls_.input_error());
  return actions;
}

}  // namespace splinecast::ui
