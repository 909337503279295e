#include "ui/panels/commands.h"

#include <GLFW/glfw3.h>

#include <filesystem>

#include "ui/model/edits.h"

namespace splinecast::ui {
namespace {

Shortcut with_control(int key, bool shift = false) { return {key, true, shift}; }

void ask_where_to_save(Workspace& work) {
  work.file_request = {FileRequest::Kind::save, "Save the scene",
                       [](const std::string& path) { return action::SaveScene{path}; },
                       work.scene_path.empty() ? work.stem() + ".json" : work.scene_path};
}

void add_file_commands(Context& context, std::vector<Command>& all) {
  Workspace& work = context.work;
  const bool up = work.drawable();
  const auto save = [&] {
    if (work.scene_path.empty()) return ask_where_to_save(work);
    context.actions.emplace_back(action::SaveScene{work.scene_path});
  };
  all.insert(
      all.end(),
      {
          {"File", "Open…", with_control('O'), "Open a volume, a folder of slices or a saved scene.",
           [&] { work.file_request = request_for_volume(false); }},
          {"File", "Add overlay…", with_control('O', true), "Show a second volume, placed by its own coordinates.",
           [&] { work.file_request = request_for_volume(true); }, up},
          {"File", "Save scene", with_control('S'),
           "Save all that decides the picture. `splinecast render` draws it too.", save, up, false, true},
          {"File", "Save scene as…", with_control('S', true), "Save the scene under another name.",
           [&] { ask_where_to_save(work); }, up},
          {"File", "Save screenshot…", with_control('E'), "Draw the picture at any size, as a PNG file.",
           [&] { work.dialog = Dialog::screenshot; }, up, false, true},
          {"File", "Save orbit video…", with_control('E', true), "Film one turn about the up axis.",
           [&] { work.dialog = Dialog::video; }, up},
          {"File", "Quit", with_control('Q'), "Close the window.",
           [&] { context.actions.emplace_back(action::Quit{}); }, true, false, true},
      });
}

void add_edit_commands(Context& context, std::vector<Command>& all) {
  Workspace& work = context.work;
  const auto travel = [&work](void (History::*step)(Scene&)) {
    return [&work, step] {
      work.motion.stop();
      (work.history.*step)(work.scene);
    };
  };
  const auto copy = [&] { context.actions.emplace_back(action::Copy{as_command(work.scene, work.view.size())}); };
  all.insert(all.end(),
             {
                 {"Edit", "Undo", with_control('Z'), "Take back the last change.", travel(&History::undo),
                  work.history.can_undo() || work.motion.moving()},
                 {"Edit", "Redo", with_control('Y'), "Make again the change that was taken back.",
                  travel(&History::redo), work.history.can_redo()},
                 {"", "", with_control('Z', true), "", travel(&History::redo), work.history.can_redo()},
                 {"Edit", "Copy as command", with_control('C', true),
                  "Copy a `splinecast render` line that draws this picture.", copy, work.drawable(), false, true},
             });
}

void add_view_commands(Workspace& work, std::vector<Command>& all) {
  const bool up = work.drawable();
  const bool quad = work.scene.layout == Layout::quad;
  const auto flip = [](bool& flag) { return [&flag] { flag = !flag; }; };
  const auto alternate = [&] {
    work.alternate = !work.alternate;
    work.comparison.view = Comparison::View::off;
  };
  all.push_back({"View", "Reset view", {'R'}, "Show the whole volume, upright.", [&] { reset_view(work); }, up});
  for (int axis = 0; axis < 3; ++axis) {
    const bool patient = up && work.volume.volume->space != Space::none;
    const std::array<const char*, 3> labels = patient ? std::array{"From the side", "From the front", "From above"}
                                                      : std::array{"Along x", "Along y", "Along z"};
    all.push_back({"View",
                   labels[axis],
                   {'X' + axis},
                   "Look along this axis. Once more looks from the other side.",
                   [&work, axis] { look_along(work, axis); },
                   up});
  }
  all.insert(all.end(), {
                            {"View",
                             "Orthographic",
                             {'O'},
                             "Draw with parallel rays, so that sizes do not change with depth.",
                             [&] { toggle_projection(work); },
                             up,
                             work.scene.camera.ortho > 0,
                             true},
                            {"View",
                             "Slices",
                             {'V'},
                             "Show three slices through the crosshair beside the 3D view.",
                             [&work, quad] { work.scene.layout = quad ? Layout::single : Layout::quad; },
                             up,
                             quad},
                            {"View",
                             "Switch back end",
                             {'B'},
                             "Draw the same view with the other of OpenGL and OpenCL.",
                             [&] { switch_backend(work, other_api(work.api())); },
                             true,
                             false,
                             true},
                            {"View",
                             "Compare back ends",
                             {'C'},
                             "Draw with OpenGL and OpenCL in turn, and plot both.",
                             alternate,
                             up && work.hardware.has_both(),
                             work.alternate},
                            {"View",
                             "Frame figures",
                             {'H'},
                             "Show the frame time and the device over the picture.",
                             flip(work.show_figures),
                             true,
                             work.show_figures,
                             true},
                            {"View",
                             "Side panel",
                             {'P'},
                             "Show the controls beside the picture.",
                             flip(work.show_panel),
                             true,
                             work.show_panel},
                        });
}

void add_playback_commands(Workspace& work, std::vector<Command>& all) {
  const int frames = work.drawable() ? work.volume.volume->frames : 1;
  const bool particles = work.scene.particles.count > 0;
  bool& playing = particles ? work.playback.particles : work.playback.frames;
  const auto step = [&work, frames](int by) {
    return [&frame = work.scene.source.options.frame, frames, by] { frame = (frame + frames + by) % frames; };
  };
  all.insert(all.end(),
             {
                 {"", "Play or pause", {' '}, "", [&playing] { playing = !playing; }, particles || frames > 1},
                 {"", "Previous frame", {','}, "", step(-1), frames > 1},
                 {"", "Next frame", {'.'}, "", step(1), frames > 1},
             });
  for (int tool = 0; tool <= static_cast<int>(Tool::particles); ++tool) {
    all.push_back({"", "", {'1' + tool}, "", [&work, tool] { work.tool = static_cast<Tool>(tool); }});
  }
}

}  // namespace

std::string Shortcut::text() const {
  constexpr std::pair<int, const char*> named[] = {
      {GLFW_KEY_F1, "F1"}, {' ', "Space"}, {',', "Comma"}, {'.', "Full stop"}};
  std::string name(1, static_cast<char>(key));
  for (const auto& [code, words] : named) {
    if (code == key) name = words;
  }
  return std::string(control ? "Ctrl+" : "") + (shift ? "Shift+" : "") + name;
}

FileRequest request_for_volume(bool as_overlay) {
  return {FileRequest::Kind::volume, as_overlay ? "Add an overlay" : "Open a volume or a scene",
          [as_overlay](const std::string& path) {
            return action::Open{path, as_overlay};
          }};
}

std::vector<Command> commands(Context& context) {
  Workspace& work = context.work;
  std::vector<Command> all;
  add_file_commands(context, all);
  add_edit_commands(context, all);
  add_view_commands(work, all);
  add_playback_commands(work, all);
  all.push_back(
      {"Help", "Keys", {GLFW_KEY_F1}, "List what the mouse and the keys do.", [&work] { work.dialog = Dialog::keys; }});
  return all;
}

void run_shortcuts(Context& context) {
  if (context.input.keys.empty()) return;
  const Input& input = context.input;
  const bool busy = context.work.in_dialog() || ImGui::GetIO().WantTextInput;
  for (const Command& command : commands(context)) {
    const Shortcut& shortcut = command.shortcut;
    if (!context.pressed(shortcut.key) || shortcut.control != input.control) continue;
    if (shortcut.control && shortcut.shift != input.shift) continue;
    if (command.enabled && (!busy || command.label == "Quit")) command.run();
  }
}

}  // namespace splinecast::ui
