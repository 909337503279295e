#include "ui/widgets/theme.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <glm/vec4.hpp>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/embedded.h"
#include "base/words.h"
#include "figure/font.h"
#include "ui/shell/imgui_versions.h"

namespace splinecast {
std::span<const EmbeddedFile> strong_font_files();
}

namespace splinecast::ui {
namespace {

constexpr float body_points = 16;

// Latin, Greek and Cyrillic; punctuation, arrows and signs.
constexpr ImWchar usual_ranges[] = {0x20, 0x24F, 0x370, 0x45F, 0x2010, 0x2079, 0x2190, 0x2265, 0};
// Characters that texts have asked for beside those. ImGui has one atlas for the whole process.
std::set<char32_t> further_characters;
size_t characters_in_atlas = 0;

void add_font(std::string_view file, float pixels, const ImWchar* ranges, bool merges = false) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;
  config.MergeMode = merges;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()), pixels,
                                             &config, ranges);
}

void add_fonts(float scale) {
  // ImGui keeps pointers to them.
  static std::map<const char*, std::pair<std::string_view, std::vector<ImWchar>>> further_ranges;
  ImGui::GetIO().Fonts->Clear();
  further_ranges.clear();
  for (const char32_t character : further_characters) {
    const std::string_view file = font_with(character);
    std::vector<ImWchar>& ranges =
        further_ranges.try_emplace(file.data(), file, std::vector<ImWchar>{0}).first->second.second;
    ranges.insert(ranges.end() - 1, 2, static_cast<ImWchar>(character));
  }
  characters_in_atlas = further_characters.size();

  const std::string_view strong = strong_font_files()[0].text;
  for (const auto& [file, points] : {std::pair(font_file(), body_points), {font_file(), 14}, {strong, body_points}}) {
    add_font(file, std::round(points * scale), usual_ranges);
    for (const auto& [key, further] : further_ranges)
      add_font(further.first, std::round(points * scale), further.second.data(), true);
  }
  static constexpr ImWchar for_labels[] = {0x20, 0xFF, 0};
  add_font(strong, std::round(24 * scale), for_labels);
  fonts_changed();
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

  add_fonts(scale);
}

std::string drawable(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  const std::u32string characters = in_drawing_order(terminal_safe(text));
  for (const char32_t character : characters) {
    bool usual = character < usual_ranges[0];
    for (const ImWchar* range = usual_ranges; *range != 0; range += 2)
      usual |= range[0] <= character && character <= range[1];
    if (!usual && character <= IM_UNICODE_CODEPOINT_MAX) further_characters.insert(character);
  }
  return std::filesystem::path(characters).string();
}

bool fonts_lack_characters() { return further_characters.size() > characters_in_atlas; }

float px(float points) { return std::round(points * font_pixels(*ImGui::GetIO().Fonts->Fonts[0]) / body_points); }

FontScope::FontScope(Font font) { push_font(ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]); }

}  // namespace splinecast::ui
