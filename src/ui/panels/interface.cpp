#include "ui/panels/interface.h"

#include <GLFW/glfw3.h>

#include "ui/model/edits.h"
#include "ui/panels/commands.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void Interface::side_panel(Context& context, Rect rect) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(1)});
  const Region region("side panel", rect);
  ImGui::PopStyleVar();
  controls_.place("Side panel", rect);
  if (!context.work.drawable()) return;
  main_controls(context);
  speed_section(context);
  transfer_section(context, transfer_graph_);
  cut_section(context);
  overlay_section(context, overlay_graph_);
  crystal_section(context);
  particles_section(context);
  picture_section(context);
  lab_section(context);
  ImGui::Dummy({0, 0});
}

void Interface::dialogs(Context& context) {
  Workspace& work = context.work;
  if (work.task && work.task->blocking) {
    task_dialog(context);
  } else if (work.file_request) {
    files_.draw(context);
  } else if (work.question) {
    question_dialog(context);
  } else if (work.dialog == Dialog::keys) {
    keys_dialog(context);
  } else if (work.dialog != Dialog::none) {
    export_.draw(context);
  }
}

Actions Interface::draw(Workspace& work, const Input& input) {
  Actions actions;
  Context context{controls_, work, input, actions};
  controls_.begin_frame(context.pressed(GLFW_KEY_ESCAPE));
  const Tool old_tool = work.tool;
  run_shortcuts(context);

  const glm::vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  const float top = top_bar(context);
  if (work.tool != old_tool && work.tool == Tool::cut) controls_.open_section("Crop and clip");
  if (work.tool != old_tool && work.tool == Tool::particles) controls_.open_section("Particles");
  const bool was_cut = is_cut(work.scene);
  const float side = work.show_panel ? std::min(px(340), std::floor(screen.x * 0.6F)) : 0;
  Rect room{{0, top}, glm::max(glm::vec2(screen.x - side, screen.y), glm::vec2(64, top + 64))};
  if (work.show_panel) side_panel(context, {{room.high.x, top}, screen});
  if (work.drawable()) {
    for (const auto dock : {frames_dock, sweep_dock, line_dock, probe_dock}) dock(context, room);
  }
  work.view = room;
  view_.draw(context);
  if (!was_cut && is_cut(work.scene)) light_cut_faces(work);

  if (work.drawable() && !work.panes.empty() && work.comparison.view != Comparison::View::off)
    comparison_cards(context);
  notice_cards(context);
  dialogs(context);
  if (!controls_.complaint().empty()) work.notify(Notice::Level::warning, controls_.complaint());
  return actions;
}

}  // namespace splinecast::ui
