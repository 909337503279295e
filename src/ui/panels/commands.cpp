#include "ui/panels/commands.h"

#include <GLFW/glfw3.h>

#include <utility>

#include "document/edits.h"
#include "document/playing.h"
#include "document/scene_file.h"
#include "ui/model/edits.h"
#include "ui/model/workspace.h"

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

void ask_where_to_save(Context& context, const Document& document) {
  context.file_request = {FileRequest::Kind::save, "Save the scene",
                          [](const std::string& path) { return action::SaveScene{path}; },
                          document.path().empty() ? document.stem() + ".json" : document.path(), is_scene_file};
}

void add_file_commands(Context& context, Workspace& work, CommandTable& table) {
  table.menu = "File";
  const auto add_opening = [&](const char* label, Shortcut shortcut, const char* tip, FileRequest::Kind kind) {
    table
        .add(label, shortcut, tip,
             [&context, kind] {
               context.file_request = {kind, "Open a volume or a scene",
                                       [](const std::string& path) { return action::Open{path}; }};
             })
        .enabled = true;
  };
  add_opening("Open…", with_control('O'), "Open a volume, a molecule or a saved scene.", FileRequest::Kind::volume);
  add_opening("Open folder…", {}, "Open a DICOM series, a Zarr store or a folder of slices.",
              FileRequest::Kind::folder);
  add_opening("Open URL…", {}, "Type the address of a Zarr store on the web.", FileRequest::Kind::address);
  table
      .add("Reopen unsaved scene", {}, "Open the last scene that was left with changes that were not saved.",
           [&] { context.actions.emplace_back(action::ReopenUnsaved{}); })
      .enabled = work.dialogs.has_unsaved_scene;
  table.add("Add layer…", with_control('O', true), "Add a volume or a molecule, placed by its own coordinates.",
            [&] { context.file_request = request_for_layer(); });
  table.add("Apply scene…", {}, "Give the open files the look of a saved scene, such as another subject's.", [&] {
    context.file_request = {FileRequest::Kind::file, "Apply a scene's settings",
                            [](const std::string& path) { return action::ApplyScene{path}; }};
  });
  table.end_group();
  table.add("Save scene", with_control('S'), "Save all that decides the picture. `splinecast render` draws it too.",
            [&] { save_document(context, work.document); });
  table.add("Save scene as…", with_control('S', true), "Save the scene under another name.",
            [&] { ask_where_to_save(context, work.document); });
  table.end_group();
  table.add("Save screenshot…", with_control('E'), "Draw the picture at any size, as a PNG file.",
            [&] { work.dialogs.open = Dialog::screenshot; });
  table.add("Save video…", with_control('E', true), "Film the keyframes, the times, or one turn about the up axis.",
            [&] { work.dialogs.open = Dialog::video; });
  table
      .add("Save mesh…", {}, "Write the chosen layer's surface as STL, PLY or OBJ.",
           [&] { work.dialogs.open = Dialog::mesh; })
      .enabled = work.document.is_open() &&
                 work.document.volume(std::min(work.view.layer, work.document.scene.layers.size() - 1)).has_voxels;
  table.end_group();
  Command& quit =
      table.add("Quit", with_control('Q'), "Close the window.", [&] { context.actions.emplace_back(action::Quit{}); });
  quit.enabled = quit.works_in_dialogs = true;
}

void add_edit_commands(Context& context, Workspace& work, CommandTable& table) {
  const auto travel = [&work](void (History::*step)(Choices&)) {
    return [&work, step] {
      work.view.motion.stop();
      (work.document.history.*step)(work.document);
    };
  };
  table.menu = "Edit";
  Command& undo = table.add("Undo", with_control('Z'), "Take back the last change.", travel(&History::undo));
  undo.enabled = work.document.history.can_undo() || work.view.motion.moving();
  Command& redo =
      table.add("Redo", with_control('Y'), "Make again the change that was taken back.", travel(&History::redo));
  redo.enabled = work.document.history.can_redo();
  table.end_group();
  table
      .add("Remove layer", {GLFW_KEY_DELETE}, "Take the chosen layer out of the scene.",
           [&] { remove_layer(work.document, work.view.layer); })
      .enabled = work.document.scene.layers.size() > 1;
  table.add("Add keyframe", {'K'}, "Add the camera, the cuts and the look as they are now to the end of the movie.",
            [&] { add_keyframe(work.document, work.playback); });
  table.end_group();
  table.add("Copy as command", with_control('C', true), "Copy a `splinecast render` line that draws this picture.",
            [&] { context.actions.emplace_back(action::Copy{as_command(work.document, work.view.rect.size())}); });
  table.menu.clear();
  table.add("", with_control('Z', true), "", travel(&History::redo)).enabled = work.document.history.can_redo();
}

void switch_backend(Workspace& work) {
  Method method = work.method();
  method.api = gpu::other(method.api);
  const Hardware::Backend& backend = work.devices.hardware[method.api];
  if (backend.available) return work.devices.choose(work.document, method);
  work.notices.add(Notice::Level::warning, fmt::format("{} is off: {}", title(method.api), backend.description));
}

void add_view_commands(Workspace& work, CommandTable& table) {
  table.menu = "View";
  table.add("Reset view", {'R'}, "Show every layer, upright, and the whole of each slice.", [&] {
    work.view.motion.stop();
    reset_view(work.document, work.view.aspect());
  });
  const Space space = work.document.is_open() ? work.document.volume().space : Space::none;
  const bool patient = space != Space::none;
  const auto labels = patient ? std::array{"From the side", "From the front", "From above"}
                              : std::array{"Along x", "Along y", "Along z"};
  for (int axis = 0; axis < 3; ++axis) {
    table.add(labels[axis], {'X' + axis}, "Look along this axis. Once more looks from the other side.",
              [&work, space, axis] {
                work.view.motion.stop();
                look_along(work.document.scene.camera, space, axis);
              });
  }
  table.end_group();

  Command& projection =
      table.add("Orthographic", {'O'}, "Draw with parallel rays, so that sizes do not change with depth.",
                [&] { toggle_projection(work.document.scene.camera); });
  projection.ticked = work.document.scene.camera.ortho > 0;
  Layout& layout = work.document.scene.layout;
  Command& slices = table.add("Slices", {'V'}, "Show three slices through the crosshair beside the 3D view.",
                              [&] { layout = layout == Layout::quad ? Layout::single : Layout::quad; });
  slices.ticked = layout == Layout::quad;
  table
      .add("Mosaic", {'M'}, "Show rows of parallel slices.",
           [&] { layout = layout == Layout::mosaic ? Layout::single : Layout::mosaic; })
      .ticked = layout == Layout::mosaic;
  table.end_group();

  Command& backend = table.add("Switch back end", {'B'}, "Draw the same view with the other of OpenGL and OpenCL.",
                               [&] { switch_backend(work); });
  backend.enabled = true;
  Command& compare = table.add("Compare back ends", {'C'}, "Draw with OpenGL and OpenCL in turn, and plot both.",
                               [&] { work.lab.set_alternate(!work.lab.alternate); });
  compare.enabled &= work.devices.hardware.has_both();
  compare.ticked = work.lab.alternate;
  table.end_group();

  const auto add_switch = [&](const char* label, int key, const char* tip, bool& flag) {
    Command& command = table.add(label, {key}, tip, [&flag] { flag = !flag; });
    command.enabled = true;
    command.ticked = flag;
  };
  add_switch("Frame time", 'H', "Show the frame time and the device over the picture.", work.view.show_timing);
  add_switch("Side panel", 'P', "Show the controls beside the picture.", work.view.show_panel);
}

void add_keys_without_menu(Workspace& work, CommandTable& table) {
  const int frames = work.document.is_open() ? Timeline(work.document.scene, work.document.volumes()).count : 1;
  const bool particles = work.document.scene.particles.count > 0;
  bool& playing = particles ? work.playback.particles : work.playback.frames;
  const auto step = [&work](int by) { return [&work, by] { step_frame(work.document, by); }; };
  table.menu.clear();
  table.add("Play or pause", {' '}, "", [&playing] { playing = !playing; }).enabled = particles || frames > 1;
  table.add("Previous frame", {','}, "", step(-1)).enabled = frames > 1;
  table.add("Next frame", {'.'}, "", step(1)).enabled = frames > 1;
  for (int tool = 0; tool <= static_cast<int>(Tool::angle); ++tool) {
    table.add("", {'1' + tool}, "", [&work, tool] { work.view.tool = static_cast<Tool>(tool); });
  }
}

}  // namespace

std::string Shortcut::text() const {
  if (key == 0) return "";
  constexpr std::pair<int, const char*> named[] = {
      {GLFW_KEY_F1, "F1"}, {GLFW_KEY_DELETE, "Delete"}, {' ', "Space"}, {',', "Comma"}, {'.', "Full stop"}};
  std::string name(1, static_cast<char>(key));
  for (const auto& [code, words] : named) {
    if (code == key) name = words;
  }
  return std::string(control ? "Ctrl+" : "") + (shift ? "Shift+" : "") + name;
}

void save_document(Context& context, const Document& document) {
  if (document.path().empty()) return ask_where_to_save(context, document);
  context.actions.emplace_back(action::SaveScene{document.path()});
}

FileRequest request_for_layer() {
  return {FileRequest::Kind::volume, "Add a layer", [](const std::string& path) { return action::AddLayer{path}; }};
}

Commands commands(Context& context, Workspace& work) {
  CommandTable table{.enabled = work.document.is_open()};
  add_file_commands(context, work, table);
  add_edit_commands(context, work, table);
  add_view_commands(work, table);
  add_keys_without_menu(work, table);
  table.menu = "Help";
  table.enabled = true;
  table.add("Keys", {GLFW_KEY_F1}, "List what the mouse and the keys do.",
            [&work] { work.dialogs.open = Dialog::keys; });
  return std::move(table.all);
}

void run_shortcuts(const Context& context, const Commands& all, bool in_dialog) {
  const Input& input = context.input;
  const bool busy = in_dialog || ImGui::GetIO().WantTextInput;
  for (const Command& command : all) {
    const Shortcut& shortcut = command.shortcut;
    if (!context.pressed(shortcut.key) || shortcut.control != input.control) continue;
    if (shortcut.control && shortcut.shift != input.shift) continue;
    if (command.enabled && (!busy || command.works_in_dialogs)) context.ui.attempt(command.run);
  }
}

}  // namespace splinecast::ui
