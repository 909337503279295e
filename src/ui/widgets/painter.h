// Shapes and text at absolute positions. Text is drawn as it is: `%` and `##` mean nothing.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "ui/widgets/rect.h"
#include "ui/widgets/theme.h"

namespace splinecast::ui {

inline ImVec2 im(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 from_im(ImVec2 v) { return {v.x, v.y}; }
inline glm::vec2 pointer() { return from_im(ImGui::GetIO().MousePos); }
inline Rect last_item() { return {from_im(ImGui::GetItemRectMin()), from_im(ImGui::GetItemRectMax())}; }

glm::vec2 text_size(std::string_view text, Font font = Font::body);
// With an ellipsis in the middle where it is wider than `width`.
std::string shortened(std::string_view text, float width, Font font = Font::body);
// The same, but without its last words.
std::string shortened_at_end(std::string text, float width, Font font = Font::body);

enum class Icon { cross, plus, up, down, eye, shut_eye };

// Draws into the current window. Widths and radii are in points.
class Painter {
 public:
  Painter() : list_(*ImGui::GetWindowDrawList()) {}
  // Draws only within `clip`, and so does the window until the Painter's end.
  explicit Painter(Rect clip);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  void line(glm::vec2 from, glm::vec2 to, ImU32 colour, float width = 1) const;
  void path(std::span<const glm::vec2> points, ImU32 colour, float width = 1, bool closed = false) const;
  void fill(Rect rect, ImU32 colour, float rounding = 0) const;
  // `colour_at` takes the share of the width.
  void ramp(Rect rect, const std::function<glm::dvec3(double)>& colour_at) const;
  void outline(Rect rect, ImU32 colour, float rounding = 0, float width = 1) const;
  void dot(glm::vec2 centre, float radius, ImU32 colour) const;
  // A dot with a dark rim, which shows on any picture.
  void marker(glm::vec2 centre, float radius, ImU32 colour) const;
  void chevron(glm::vec2 centre, bool down, ImU32 colour) const;
  void icon(Icon icon, glm::vec2 centre, ImU32 colour) const;
  // `anchor` is the share of the text's box that lies at `at`: (0, 0) is its top left.
  Rect text(glm::vec2 at, glm::vec2 anchor, std::string_view text, ImU32 colour, Font font = Font::body) const;
  // Text on a dark plate.
  void tag(glm::vec2 at, glm::vec2 anchor, std::string_view text, ImU32 colour = colours::text) const;

 private:
  ImDrawList& list_;
  bool clipped_ = false;
};

// Text in the window's flow.
void write(std::string_view text, ImU32 colour = colours::text, Font font = Font::body);
// `width` 0 wraps at the window's edge.
void write_wrapped(std::string_view text, ImU32 colour = colours::dim, Font font = Font::small, float width = 0);

// Three significant digits, and no exponent for ordinary sizes.
std::string brief(double value);

}  // namespace splinecast::ui
