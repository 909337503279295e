#include "ui/widgets/painter.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <vector>

#include "ui/shell/imgui_versions.h"

namespace splinecast::ui {
namespace {

float stroke(float points) { return px(100) / 100 * points; }

std::vector<ImVec2> im_points(std::span<const glm::vec2> points) {
  std::vector<ImVec2> converted;
  converted.reserve(points.size());
  for (const glm::vec2 point : points) converted.push_back(im(point));
  return converted;
}

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

glm::vec2 text_size(std::string_view text, Font font) {
  const FontScope scope(font);
  if (text.empty()) return {0, ImGui::GetFontSize()};
  return from_im(ImGui::CalcTextSize(drawable(text).c_str()));
}

std::string shortened(std::string_view text, float width, Font font) {
  std::string result(text);
  for (size_t keep = std::min<size_t>(text.size() / 2, 100); keep > 0 && text_size(result, font).x > width; --keep) {
    size_t head = keep - 1;
    size_t tail = text.size() - keep + 1;
    while (head > 0 && continues_character(text[head])) --head;
    while (tail < text.size() && continues_character(text[tail])) ++tail;
    result = fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
  }
  return result;
}

std::string shortened_at_end(std::string text, float width, Font font) {
  while (!text.empty() && text_size(text, font).x > width) {
    const size_t blank = text.rfind(' ');
    text = blank == std::string::npos ? "" : text.substr(0, blank) + "…";
  }
  return text;
}

Painter::Painter(Rect clip) : list_(*ImGui::GetWindowDrawList()), clipped_(true) {
  list_.PushClipRect(im(clip.low), im(clip.high), true);
}

Painter::~Painter() {
  if (clipped_) list_.PopClipRect();
}

void Painter::line(glm::vec2 from, glm::vec2 to, ImU32 colour, float width) const {
  list_.AddLine(im(from), im(to), colour, stroke(width));
}

void Painter::path(std::span<const glm::vec2> points, ImU32 colour, float width, bool closed) const {
  add_polyline(list_, im_points(points), colour, closed, stroke(width));
}

void Painter::fill(Rect rect, ImU32 colour, float rounding) const {
  list_.AddRectFilled(im(rect.low), im(rect.high), colour, stroke(rounding));
}

void Painter::ramp(Rect rect, const std::function<glm::dvec3(double)>& colour_at) const {
  for (int column = 0; column < static_cast<int>(rect.size().x); ++column) {
    const float x = std::round(rect.low.x) + static_cast<float>(column);
    fill({{x, rect.low.y}, {x + 1, rect.high.y}}, packed_colour(colour_at((column + 0.5) / rect.size().x)));
  }
}

void Painter::outline(Rect rect, ImU32 colour, float rounding, float width) const {
  add_outline(list_, im(rect.low), im(rect.high), colour, stroke(rounding), stroke(width));
}

void Painter::dot(glm::vec2 centre, float radius, ImU32 colour) const {
  list_.AddCircleFilled(im(centre), stroke(radius), colour, 20);
}

void Painter::marker(glm::vec2 centre, float radius, ImU32 colour) const {
  dot(centre, radius + 1.5F, rgb(0, 200));
  dot(centre, radius, colour);
}

void Painter::chevron(glm::vec2 centre, bool down, ImU32 colour) const {
  const glm::vec2 tip = down ? glm::vec2(0, stroke(1.8F)) : glm::vec2(stroke(1.8F), 0);
  const glm::vec2 wing = 2.0F * glm::vec2(tip.y, tip.x);
  path(std::array{centre - tip - wing, centre + tip, centre - tip + wing}, colour, 1.4F);
}

void Painter::icon(Icon icon, glm::vec2 centre, ImU32 colour) const {
  const auto stroke = [&](std::vector<glm::vec2> points, bool closed = false) {
    for (glm::vec2& point : points) point = centre + point * px(100) / 100.0F;
    path(points, colour, 1.4F, closed);
  };
  if (icon == Icon::cross) {
    stroke({{-4, -4}, {4, 4}});
    stroke({{-4, 4}, {4, -4}});
  } else if (icon == Icon::plus) {
    stroke({{-5, 0}, {5, 0}});
    stroke({{0, -5}, {0, 5}});
  } else if (icon == Icon::up || icon == Icon::down) {
    const float tip = icon == Icon::up ? -5 : 5;
    stroke({{0, -tip}, {0, tip}});
    stroke({{-4, tip / 5}, {0, tip}, {4, tip / 5}});
  } else {
    stroke({{-7, 0}, {-4, -3.3}, {0, -4.4}, {4, -3.3}, {7, 0}, {4, 3.3}, {0, 4.4}, {-4, 3.3}}, true);
    icon == Icon::eye ? dot(centre, 2.2F, colour) : stroke({{-6, 6}, {6, -6}});
  }
}

Rect Painter::text(glm::vec2 at, glm::vec2 anchor, std::string_view text, ImU32 colour, Font font) const {
  const glm::vec2 size = text_size(text, font);
  const glm::vec2 low = glm::round(at - anchor * size);
  const FontScope scope(font);
  if (!text.empty()) list_.AddText(im(low), colour, drawable(text).c_str());
  return {low, low + size};
}

void Painter::tag(glm::vec2 at, glm::vec2 anchor, std::string_view text, ImU32 colour) const {
  const glm::vec2 padding(px(6), px(3));
  const glm::vec2 size = text_size(text, Font::small) + 2.0F * padding;
  const glm::vec2 low = glm::round(at - anchor * size);
  fill({low, low + size}, colours::card, 4);
  this->text(low + padding, {0, 0}, text, colour, Font::small);
}

void write(std::string_view text, ImU32 colour, Font font) {
  const FontScope scope(font);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(drawable(text).c_str());
  ImGui::PopStyleColor();
}

void write_wrapped(std::string_view text, ImU32 colour, Font font, float width) {
  ImGui::PushTextWrapPos(width > 0 ? ImGui::GetCursorPosX() + width : 0);
  write(text, colour, font);
  ImGui::PopTextWrapPos();
}

std::string brief(double value) {
  const double size = std::abs(value);
  if (size >= 999.5 && size < 1e6) return fmt::format("{:.0f}", value);
  return fmt::format("{:.3g}", value);
}

}  // namespace splinecast::ui
