#pragma once

#include <imgui.h>

#include <glm/vec3.hpp>

namespace splinecast::ui {

constexpr ImU32 rgb(unsigned hex, unsigned alpha = 255) {
  return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}
constexpr ImU32 faded(ImU32 colour, unsigned alpha) { return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT; }
inline ImU32 dimmed_if_disabled(ImU32 colour) { return ImGui::GetColorU32(colour); }
ImU32 packed_colour(glm::dvec3 colour);

namespace colours {
constexpr ImU32 panel = rgb(0x181B21);
constexpr ImU32 card = rgb(0x181B21, 232);
constexpr ImU32 popup = rgb(0x20242C);
constexpr ImU32 well = rgb(0x101217);
constexpr ImU32 control = rgb(0x292E38);
constexpr ImU32 hovered = rgb(0x363D4A);
constexpr ImU32 rule = rgb(0x2C313B);
constexpr ImU32 text = rgb(0xE8EBF0);
constexpr ImU32 dim = rgb(0x9AA2B1);
constexpr ImU32 faint = rgb(0x6C7484);
constexpr ImU32 accent = rgb(0x5CB3FF);
constexpr ImU32 selected = rgb(0x2B5F94);
constexpr ImU32 amber = rgb(0xFFAB4D);
constexpr ImU32 green = rgb(0x6FD99A);
constexpr ImU32 red = rgb(0xFF7373);
}  // namespace colours

// In the order of the atlas.
enum class Font { body, small, strong, large };

// Sets fonts, sizes and colours for `scale` pixels a point. Call outside a frame.
void apply_theme(float scale);
// A text as ImGui must be given it, in any script. Characters that the fonts lack come with the next `apply_theme`.
std::string drawable(std::string_view text);
bool fonts_lack_characters();

// Points to whole pixels.
float px(float points);

class FontScope {
 public:
  explicit FontScope(Font font);
  FontScope(const FontScope&) = delete;
  FontScope& operator=(const FontScope&) = delete;
  ~FontScope() { ImGui::PopFont(); }
};

}  // namespace splinecast::ui
