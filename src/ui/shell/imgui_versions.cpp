#include "ui/shell/imgui_versions.h"

#include <GLFW/glfw3.h>
#include <imgui_impl_opengl3.h>

#include <cstdint>
#include <utility>

namespace splinecast::ui {
namespace {

// Those that text fields need. The window's own shortcuts do not pass through ImGui.
constexpr std::pair<int, int> editing_keys[] = {
    {GLFW_KEY_TAB, ImGuiKey_Tab},
    {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
    {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
    {GLFW_KEY_UP, ImGuiKey_UpArrow},
    {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
    {GLFW_KEY_HOME, ImGuiKey_Home},
    {GLFW_KEY_END, ImGuiKey_End},
    {GLFW_KEY_DELETE, ImGuiKey_Delete},
    {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
    {GLFW_KEY_ENTER, ImGuiKey_Enter},
    {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
    {GLFW_KEY_A, ImGuiKey_A},
    {GLFW_KEY_C, ImGuiKey_C},
    {GLFW_KEY_V, ImGuiKey_V},
    {GLFW_KEY_X, ImGuiKey_X},
    {GLFW_KEY_Y, ImGuiKey_Y},
    {GLFW_KEY_Z, ImGuiKey_Z},
};

}  // namespace

void connect_keyboard_and_clipboard() {
  const auto get = [](auto* /*context*/) { return glfwGetClipboardString(nullptr); };
  const auto set = [](auto* /*context*/, const char* text) { glfwSetClipboardString(nullptr, text); };
#if IMGUI_VERSION_NUM >= 19110
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#else
  ImGui::GetIO().GetClipboardTextFn = get;
  ImGui::GetIO().SetClipboardTextFn = set;
#endif
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // InputQueue has done that
#else
  for (const auto& [glfw_key, imgui_key] : editing_keys) ImGui::GetIO().KeyMap[imgui_key] = glfw_key;
#endif
}

void feed_input(const Input& input) {
  ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
  io.AddMousePosEvent(input.pointer.x, input.pointer.y);
  for (int button = 0; button < 3; ++button) io.AddMouseButtonEvent(button, input.buttons[button]);
  io.AddMouseWheelEvent(0, input.wheel);
  io.AddKeyEvent(ImGuiMod_Ctrl, input.control);
  io.AddKeyEvent(ImGuiMod_Shift, input.shift);
  for (const KeyEvent& key : input.keys) {
    for (const auto& [glfw_key, imgui_key] : editing_keys) {
      if (key.meaning == glfw_key) io.AddKeyEvent(static_cast<ImGuiKey>(imgui_key), key.down);
    }
  }
#else
  io.MousePos = {input.pointer.x, input.pointer.y};
  for (int button = 0; button < 3; ++button) io.MouseDown[button] = input.buttons[button];
  io.MouseWheel = input.wheel;
  io.KeyCtrl = input.control;
  io.KeyShift = input.shift;
  for (const KeyEvent& key : input.keys) io.KeysDown[key.meaning] = key.down;
#endif
  for (const char32_t character : input.text) io.AddInputCharacter(character);
}

void fonts_changed() {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::GetStyle().FontSizeBase = ImGui::GetIO().Fonts->Fonts[0]->LegacySize;
#else
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

float font_pixels(const ImFont& font) {
#if IMGUI_VERSION_NUM >= 19200
  return font.LegacySize;
#else
  return font.FontSize;
#endif
}

void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, font->LegacySize);
#else
  ImGui::PushFont(font);
#endif
}

// A pointer before 1.91.4, and an integer since.
ImTextureID texture_id(unsigned gl_name) {
  return (ImTextureID) static_cast<uintptr_t>(gl_name);  // NOLINT(performance-no-int-to-ptr)
}

bool begin_framed_child(const char* id, ImVec2 size) {
#if IMGUI_VERSION_NUM >= 19110
  return ImGui::BeginChild(id, size, ImGuiChildFlags_Borders);
#elif IMGUI_VERSION_NUM >= 19000
  return ImGui::BeginChild(id, size, ImGuiChildFlags_Border);
#else
  return ImGui::BeginChild(id, size, true);
#endif
}

void add_polyline(ImDrawList& list, std::span<const ImVec2> points, ImU32 colour, bool closed, float width) {
  const ImDrawFlags flags = closed ? ImDrawFlags_Closed : ImDrawFlags_None;
#if IMGUI_VERSION_NUM >= 19280
  list.AddPolyline(points.data(), static_cast<int>(points.size()), colour, width, flags);
#else
  list.AddPolyline(points.data(), static_cast<int>(points.size()), colour, flags, width);
#endif
}

void add_outline(ImDrawList& list, ImVec2 low, ImVec2 high, ImU32 colour, float rounding, float width) {
#if IMGUI_VERSION_NUM >= 19280
  list.AddRect(low, high, colour, rounding, width);
#else
  list.AddRect(low, high, colour, rounding, ImDrawFlags_None, width);
#endif
}

}  // namespace splinecast::ui
