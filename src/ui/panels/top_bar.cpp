#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "data/examples.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// A menu item whose label is a user's text.
bool named_item(Controls& ui, const std::string& label, const std::string& tip) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::PushID(static_cast<int>(std::hash<std::string>()(tip)));
  const bool chosen = ImGui::Selectable("");
  ImGui::PopID();
  ui.describe(label, tip);
  ImGui::SetCursorScreenPos(at);
  write(shortened(label, px(360)));
  return chosen;
}

void opening_menus(Context& context, const std::vector<std::string>& recent_files) {
  Controls& ui = context.ui;
  if (ui.menu("Open recent", "The files that were opened or saved last.", !recent_files.empty())) {
    for (const std::string& path : recent_files) {
      const std::string name = printable(std::filesystem::path(path).filename().string());
      if (named_item(ui, name.empty() ? printable(path) : name, printable(path))) {
        context.actions.emplace_back(action::Open{path});
      }
    }
    ImGui::EndMenu();
  }
  if (ui.menu("Open example", "Volumes that are built in.")) {
    for (const std::string_view example : example_names()) {
      const std::string input = "example:" + std::string(example);
      if (named_item(ui, std::string(example), input)) context.actions.emplace_back(action::Open{input});
    }
    ImGui::EndMenu();
  }
}

void menus(Context& context, const Commands& commands, const std::vector<std::string>& recent_files) {
  const std::pair<const char*, const char*> titles[] = {{"File", "Open and save."},
                                                        {"Edit", "Undo, redo and copy."},
                                                        {"View", "The camera, and what the window shows."},
                                                        {"Help", "The mouse and the keys."}};
  for (const auto& [title, tip] : titles) {
    if (!context.ui.menu(title, tip)) continue;
    for (const Command& command : commands) {
      if (command.menu != title) continue;
      const Controls::Scope scope(context.ui, title);
      if (context.ui.menu_item(command.label, command.shortcut.text().c_str(), command.tip, command.ticked,
                               command.enabled)) {
        context.ui.attempt(command.run);
      }
      if (command.label == "Open URL…") opening_menus(context, recent_files);
      if (command.ends_group) ImGui::Separator();
    }
    ImGui::EndMenu();
  }
}

void tool_switches(Controls& ui, ViewState& view, Layout& layout, bool with_particles, Rect room) {
  const float layout_width = px(170);
  const float tools_width = std::clamp(view.rect.high.x - room.low.x - layout_width - px(16), px(300), px(410));
  const float left = std::max(room.low.x, (view.rect.high.x - tools_width) / 2 - px(20));
  if (left + tools_width > view.rect.high.x) return;
  ImGui::SetCursorScreenPos({left, room.centre().y - ImGui::GetFrameHeight() / 2});
  std::vector<Choice> tools{{"Look", "Drag to orbit; double-click to centre on a point. (1)"},
                            {"Probe", "Click for the position, and the value of every visible layer. (2)"},
                            {"Line", "Drag a line for its length, and plots of the first layer along it. (3)"},
                            {"Cut", "Cut the volume open, by the handles of the crop box and of clip planes. (4)"},
                            {"Drop", "Click to release particles there. (5)"},
                            {"Ruler", "Drag, or click twice, to measure a distance. (6)"},
                            {"Angle", "Click three points, with the vertex second. (7)"}};
  constexpr auto drop = static_cast<size_t>(Tool::particles);
  const auto is_after_gap = [&](size_t index) { return !with_particles && index >= drop; };
  if (!with_particles) tools.erase(tools.begin() + drop);
  size_t shown = static_cast<size_t>(view.tool) - is_after_gap(static_cast<size_t>(view.tool));
  if (ui.segments("#Tool", tools, shown, tools_width)) view.tool = static_cast<Tool>(shown + is_after_gap(shown));

  const float right = view.rect.high.x - layout_width - px(8);
  if (right < left + tools_width + px(8)) return;
  ImGui::SetCursorScreenPos({right, room.centre().y - ImGui::GetFrameHeight() / 2});
  ui.segments(
      "#Layout",
      {{"3D", "The 3D view alone. (V)"},
       {"Slices",
        "Three slices through the crosshair, and the 3D view. In a slice the wheel moves through the volume, Ctrl with "
        "the wheel zooms, and a middle drag pans. (V)"},
       {"Mosaic", "Rows of parallel slices, with their positions. (M)"}},
      layout, layout_width);
}

// It heads the side panel.
void volume_name(const Volume& volume, const ViewState& view, Rect room) {
  const float left = view.rect.high.x + px(14);
  if (left < room.low.x || !view.show_panel) return;
  Painter().text({left, room.centre().y}, {0, 0.5},
                 shortened(printable(volume.name), room.high.x - left - px(14), Font::strong), colours::text,
                 Font::strong);
}

}  // namespace

float top_bar(Context& context, const Commands& commands, const std::vector<std::string>& recent_files,
              Document& document, ViewState& view) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(9), px(8)});
  const bool open = ImGui::BeginMainMenuBar();
  const float height = ImGui::GetFrameHeight();
  ImGui::PopStyleVar();
  if (!open) return height;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(12), px(7)});
  menus(context, commands, recent_files);
  ImGui::PopStyleVar();
  const Rect room{{ImGui::GetCursorScreenPos().x + px(12), 0}, {ImGui::GetIO().DisplaySize.x, height}};
  if (document.is_open()) {
    tool_switches(context.ui, view, document.scene.layout, offers_forces(document), room);
    volume_name(document.volume(), view, room);
  }
  ImGui::EndMainMenuBar();
  return height;
}

}  // namespace splinecast::ui
