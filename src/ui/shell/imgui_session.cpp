#include "ui/shell/imgui_session.h"

#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "ui/shell/imgui_versions.h"
#include "ui/widgets/painter.h"

namespace splinecast::ui {

ImguiSession::ImguiSession(NativeWindow& window) : window_(window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  connect_keyboard_and_clipboard();
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) fail("cannot draw the window's controls with this OpenGL driver");
}

ImguiSession::~ImguiSession() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void ImguiSession::begin_frame(const Input& input, double now) {
  if (std::exchange(scale_, window_.scale()) != window_.scale() || fonts_lack_characters()) apply_theme(scale_);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = im(window_.size());
  io.DeltaTime = static_cast<float>(std::max(now - std::exchange(last_frame_, now), 1e-6));
  feed_input(input);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void ImguiSession::end_frame() {
  const ImGuiMouseCursor wanted = ImGui::GetMouseCursor();
  window_.set_cursor(wanted == ImGuiMouseCursor_TextInput  ? Cursor::text
                     : wanted == ImGuiMouseCursor_Hand     ? Cursor::hand
                     : wanted == ImGuiMouseCursor_ResizeEW ? Cursor::resize
                                                           : Cursor::arrow);
  ImGui::Render();
}

void ImguiSession::draw() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

}  // namespace splinecast::ui
