#include "ui/panels/commands.h"

#include <GLFW/glfw3.h>

#include <utility>

#include "scene/scene_file.h"
#include "ui/model/edits.h"

namespace splinecast::ui {
namespace {

Shortcut with_control(int key, bool shift = false) { return {key, true, shift}; }

// A command takes `menu` and `enabled` as they are when it is added.
struct CommandTable {
  std::vector<Command> all;
  std::string menu;
  bool enabled = true;

  Command& add(std::string label, Shortcut shortcut, std::string tip, std::function<void()> run) {
    return all.emplace_back(Command{menu, std::move(label), shortcut, std::move(tip), std::move(run), enabled});
  }
  void end_group() { all.back().ends_group = true; }
};

void ask_where_to_save(Workspace& work) {
  work.file_request = {FileRequest::Kind::save, "Save the scene",
                       [](const std::string& path) { return action::SaveScene{path}; },
                       work.scene_path.empty() ? work.stem() + ".json" : work.scene_path, is_scene_file};
}

void add_file_commands(Context& context, CommandTable& table) {
  Workspace& work = context.work;
  table.menu = "File";
  Command& open = table.add("Open…", with_control('O'), "Open a volume, a folder of slices or a saved scene.",
                            [&] { work.file_request = request_for_volume(false); });
  open.enabled = true;
  table.add("Add overlay…", with_control('O', true), "Show a second volume, placed by its own coordinates.",
            [&] { work.file_request = request_for_volume(true); });
  table.end_group();
  table.add("Save scene", with_control('S'), "Save all that decides the picture. `splinecast render` draws it too.",
            [&] {
              if (work.scene_path.empty()) return ask_where_to_save(work);
              context.actions.emplace_back(action::SaveScene{work.scene_path});
            });
  table.add("Save scene as…", with_control('S', true), "Save the scene under another name.",
            [&] { ask_where_to_save(work); });
  table.end_group();
  table.add("Save screenshot…", with_control('E'), "Draw the picture at any size, as a PNG file.",
            [&] { work.dialog = Dialog::screenshot; });
  table.add("Save orbit video…", with_control('E', true), "Film one turn about the up axis.",
            [&] { work.dialog = Dialog::video; });
  table.end_group();
  Command& quit =
      table.add("Quit", with_control('Q'), "Close the window.", [&] { context.actions.emplace_back(action::Quit{}); });
  quit.enabled = quit.works_in_dialogs = true;
}

void add_edit_commands(Context& context, CommandTable& table) {
  Workspace& work = context.work;
  const auto travel = [&work](void (History::*step)(Scene&)) {
    return [&work, step] {
      work.motion.stop();
      (work.history.*step)(work.scene);
    };
  };
  table.menu = "Edit";
  Command& undo = table.add("Undo", with_control('Z'), "Take back the last change.", travel(&History::undo));
  undo.enabled = work.history.can_undo() || work.motion.moving();
  Command& redo =
      table.add("Redo", with_control('Y'), "Make again the change that was taken back.", travel(&History::redo));
  redo.enabled = work.history.can_redo();
  table.end_group();
  table.add("Copy as command", with_control('C', true), "Copy a `splinecast render` line that draws this picture.",
            [&] {
              context.actions.emplace_back(action::Copy{as_command({work.scene, work.device}, work.view.size())});
            });
  table.menu.clear();
  table.add("", with_control('Z', true), "", travel(&History::redo)).enabled = work.history.can_redo();
}

void add_view_commands(Workspace& work, CommandTable& table) {
  table.menu = "View";
  table.add("Reset view", {'R'}, "Show the whole volume, upright, and the whole of each slice.",
            [&] { reset_view(work); });
  const bool patient = work.volume && work.volume.volume->space != Space::none;
  const auto labels = patient ? std::array{"From the side", "From the front", "From above"}
                              : std::array{"Along x", "Along y", "Along z"};
  for (int axis = 0; axis < 3; ++axis) {
    table.add(labels[axis], {'X' + axis}, "Look along this axis. Once more looks from the other side.",
              [&work, axis] { look_along(work, axis); });
  }
  table.end_group();

  Command& projection =
      table.add("Orthographic", {'O'}, "Draw with parallel rays, so that sizes do not change with depth.",
                [&] { toggle_projection(work); });
  projection.ticked = work.scene.camera.ortho > 0;
  Layout& layout = work.scene.layout;
  Command& slices = table.add("Slices", {'V'}, "Show three slices through the crosshair beside the 3D view.",
                              [&] { layout = layout == Layout::quad ? Layout::single : Layout::quad; });
  slices.ticked = layout == Layout::quad;
  table.end_group();

  Command& backend = table.add("Switch back end", {'B'}, "Draw the same view with the other of OpenGL and OpenCL.",
                               [&] { switch_backend(work, gpu::other(work.api())); });
  backend.enabled = true;
  Command& compare = table.add("Compare back ends", {'C'}, "Draw with OpenGL and OpenCL in turn, and plot both.",
                               [&] { alternate_backends(work, !work.alternate); });
  compare.enabled &= work.hardware.has_both();
  compare.ticked = work.alternate;
  table.end_group();

  const auto add_switch = [&](const char* label, int key, const char* tip, bool& flag) {
    Command& command = table.add(label, {key}, tip, [&flag] { flag = !flag; });
    command.enabled = true;
    command.ticked = flag;
  };
  add_switch("Frame figures", 'H', "Show the frame time and the device over the picture.", work.show_figures);
  add_switch("Side panel", 'P', "Show the controls beside the picture.", work.show_panel);
}

void add_keys_without_menu(Workspace& work, CommandTable& table) {
  const int frames = work.drawable() ? work.volume.volume->frames() : 1;
  const bool particles = work.scene.particles.count > 0;
  bool& playing = particles ? work.playback.particles : work.playback.frames;
  const auto step = [&work, frames](int by) {
    return [&frame = work.scene.source.options.frame, frames, by] { frame = (frame + frames + by) % frames; };
  };
  table.menu.clear();
  table.add("Play or pause", {' '}, "", [&playing] { playing = !playing; }).enabled = particles || frames > 1;
  table.add("Previous frame", {','}, "", step(-1)).enabled = frames > 1;
  table.add("Next frame", {'.'}, "", step(1)).enabled = frames > 1;
  for (int tool = 0; tool <= static_cast<int>(Tool::particles); ++tool) {
    table.add("", {'1' + tool}, "", [&work, tool] { work.tool = static_cast<Tool>(tool); });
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
  CommandTable table{.enabled = work.drawable()};
  add_file_commands(context, table);
  add_edit_commands(context, table);
  add_view_commands(work, table);
  add_keys_without_menu(work, table);
  table.menu = "Help";
  table.enabled = true;
  table.add("Keys", {GLFW_KEY_F1}, "List what the mouse and the keys do.", [&work] { work.dialog = Dialog::keys; });
  return std::move(table.all);
}

void run_shortcuts(Context& context) {
  if (context.input.keys.empty()) return;
  const Input& input = context.input;
  const bool busy = context.work.in_dialog() || ImGui::GetIO().WantTextInput;
  for (const Command& command : commands(context)) {
    const Shortcut& shortcut = command.shortcut;
    if (!context.pressed(shortcut.key) || shortcut.control != input.control) continue;
    if (shortcut.control && shortcut.shift != input.shift) continue;
    if (command.enabled && (!busy || command.works_in_dialogs)) command.run();
  }
}

}  // namespace splinecast::ui
