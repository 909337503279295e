#include <GLFW/glfw3.h>

#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void key_row(float left, std::string_view keys, std::string_view effect) {
  ImGui::SetCursorPosX(left);
  write(keys, colours::accent);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + px(118));
  write(effect);
}

}  // namespace

void keys_dialog(Context& context, const Commands& commands, Dialog& open) {
  const Modal modal("keys", "Mouse and keys", 720);
  const ImVec2 top = ImGui::GetCursorPos();
  constexpr std::pair<const char*, const char*> by_hand[] = {
      {"Drag", "Orbit"},
      {"Wheel", "Zoom; in a slice, move through"},
      {"Ctrl+Wheel", "Zoom the slices"},
      {"Ctrl+Drag", "In a slice, window and level"},
      {"Middle drag", "Pan; so does Shift and drag"},
      {"Right drag", "Look around; in a slice, zoom"},
      {"Double-click", "Centre on that point"},
      {"W A S D", "Fly; Shift is faster"},
      {"Q E", "Fly down and up"},
      {"1 to 5", "Look, Probe, Line, Cut, Drop"},
      {"6, 7", "Ruler, Angle"},
      {"Escape", "Back to Look; close a dialog"},
      {"Drop a file", "Add it as a layer"},
  };
  for (const auto& [keys, effect] : by_hand) key_row(top.x, keys, effect);
  for (const Command& command : commands) {
    if (command.menu.empty() && !command.label.empty()) key_row(top.x, command.shortcut.text(), command.label);
  }
  ImGui::SetCursorPos(top);
  for (const Command& command : commands) {
    if (!command.menu.empty() && command.shortcut.key != 0)
      key_row(top.x + px(380), command.shortcut.text(), command.label);
  }
  const bool key = context.pressed(GLFW_KEY_ESCAPE) || (context.pressed(GLFW_KEY_F1) && !ImGui::IsWindowAppearing());
  if (context.ui.button("Close", "Close this list. (Escape)", px(90)) || key) open = Dialog::none;
}

}  // namespace splinecast::ui
