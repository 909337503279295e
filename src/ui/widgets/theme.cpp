#include "ui/widgets/theme.h"

#include <cmath>
#include <glm/vec4.hpp>
#include <utility>

#include "base/embedded.h"
#include "figure/font.h"
#include "ui/shell/imgui_versions.h"

namespace splinecast {
std::span<const EmbeddedFile> strong_font_files();
}

namespace splinecast::ui {
namespace {

constexpr float body_points = 16;

void add_font(std::string_view file, float pixels, bool for_names) {
  // Latin, Greek and Cyrillic for the names of files; punctuation, arrows and signs.
  static constexpr ImWchar for_any_name[] = {0x20, 0x24F, 0x370, 0x45F, 0x2010, 0x2079, 0x2190, 0x2265, 0};
  static constexpr ImWchar for_labels[] = {0x20, 0xFF, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()), pixels,
                                             &config, for_names ? for_any_name : for_labels);
}

void set_colours(ImGuiStyle& style) {
  constexpr std::pair<ImGuiCol, ImU32> table[] = {
      {ImGuiCol_Text, colours::text},
      {ImGuiCol_TextDisabled, colours::faint},
      {ImGuiCol_TextSelectedBg, colours::selected},
      {ImGuiCol_WindowBg, colours::panel},
      {ImGuiCol_ChildBg, colours::well},
      {ImGuiCol_PopupBg, colours::popup},
      {ImGuiCol_MenuBarBg, colours::panel},
      {ImGuiCol_Border, colours::rule},
      {ImGuiCol_Separator, colours::hovered},
      {ImGuiCol_FrameBg, colours::control},
      {ImGuiCol_FrameBgHovered, colours::hovered},
      {ImGuiCol_FrameBgActive, colours::hovered},
      {ImGuiCol_Button, colours::control},
      {ImGuiCol_ButtonHovered, rgb(0x3C4A5E)},
      {ImGuiCol_ButtonActive, colours::selected},
      {ImGuiCol_Header, colours::hovered},
      {ImGuiCol_HeaderHovered, colours::selected},
      {ImGuiCol_HeaderActive, colours::selected},
      {ImGuiCol_CheckMark, colours::accent},
      {ImGuiCol_PlotHistogram, colours::accent},
      {ImGuiCol_ScrollbarBg, 0},
      {ImGuiCol_ScrollbarGrab, colours::hovered},
      {ImGuiCol_ScrollbarGrabHovered, colours::faint},
      {ImGuiCol_ScrollbarGrabActive, colours::dim},
      {ImGuiCol_ModalWindowDimBg, 0},  // it would fade in, and a window at rest draws no frames
  };
  for (const auto& [role, colour] : table) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(colour);
}

}  // namespace

ImU32 packed_colour(glm::dvec3 colour) {
  const glm::vec3 single = colour;
  return ImGui::ColorConvertFloat4ToU32({single.r, single.g, single.b, 1});
}

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {9, 3};
  style.ItemSpacing = {6, 5};
  style.WindowMinSize = {8, 8};
  style.ScrollbarSize = 10;
  style.WindowBorderSize = 0;
  style.FrameRounding = 4;
  style.PopupRounding = 6;
  style.ChildRounding = 4;
  style.ScaleAllSizes(scale);
  set_colours(style);

  ImGui::GetIO().Fonts->Clear();
  add_font(font_file(), std::round(body_points * scale), true);
  add_font(font_file(), std::round(14 * scale), true);
  add_font(strong_font_files()[0].text, std::round(body_points * scale), true);
  add_font(strong_font_files()[0].text, std::round(24 * scale), false);
  fonts_changed();
}

float px(float points) { return std::round(points * font_pixels(*ImGui::GetIO().Fonts->Fonts[0]) / body_points); }

FontScope::FontScope(Font font) { push_font(ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]); }

}  // namespace splinecast::ui
