#include "figure/legend.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/text.h"

namespace splinecast {
namespace {

// In ems.
constexpr double legend_margin = 0.8;
constexpr double line_pitch = 1.3;
constexpr double key_gap = 1.1;
constexpr double swatch_side = 0.9;  // and a bar's width
constexpr double text_indent = 1.5;  // beside a swatch or a bar
constexpr double bar_padding = 0.5;  // above and below, for the end ticks' text
constexpr double longest_bar = 14;
constexpr double shortest_bar = 3;
constexpr double narrowest_text = 5.2;
constexpr double widest_legend = 16;

// In pixels.
constexpr double smallest_em = 6;
constexpr int smallest_picture_with_legend = 100;

// How many bytes of `text` fit in `ems`, in whole characters and at least one.
size_t bytes_within(std::string_view text, double ems) {
  size_t fitting = 0;
  for (size_t end = 1; end <= text.size(); ++end) {
    if (end < text.size() && (text[end] & 0xc0) == 0x80) continue;
    if (fitting > 0 && text_width(text.substr(0, end), 1) > ems) break;
    fitting = end;
  }
  return fitting;
}

std::string shortened(const std::string& text, double ems) {
  return text_width(text, 1) <= ems ? text : text.substr(0, bytes_within(text, ems - 1)) + "\u2026";
}

}  // namespace

double em_for(glm::ivec2 size) { return std::max(11.0, std::min(size.x, size.y) / 48.0); }

glm::dvec4 ink_on(glm::dvec3 background) {
  return {glm::dvec3(glm::dot(background, {0.2126, 0.7152, 0.0722}) > 0.5 ? 0.08 : 0.94), 1};
}

Legend::Legend(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size)
    : size_(size), ground_(scene.background, scene.transparent ? 0 : 1), em_(em_for(size)) {
  if (std::min(size.x, size.y) >= smallest_picture_with_legend) keys_ = keys_of(scene, volumes);
  if (keys_.empty()) return;
  // Bars get shorter until all fits, and then the letters get smaller.
  for (bar_ems_ = longest_bar; em_ > smallest_em;) {
    const bool too_high = (height() + 2 * legend_margin) * em_ > size.y;
    if (!too_high && room() >= narrowest_text) break;
    if (too_high && bar_ems_ > shortest_bar) {
      --bar_ems_;
    } else {
      em_ *= 0.95;
    }
  }
  // In coarse steps, so that the picture keeps its place while a range is dragged.
  const double ems = std::min(room(), 2 * std::ceil(widest_text() / 2));
  width_ = static_cast<int>(std::lround((ems + 2 * legend_margin) * em_));
}

double Legend::room() const { return std::min(widest_legend, size_.x / 3.0 / em_) - 2 * legend_margin; }

// The name, on two lines if need be, and the unit.
std::vector<std::string> Legend::title_of(const Key& key) const {
  const std::string& name = key.name;
  const std::string unit = key.unit.empty() ? "" : "(" + key.unit + ")";
  const std::string whole = unit.empty() || name.empty() ? name + unit : name + " " + unit;
  if (whole.empty()) return {};
  if (text_width(whole, 1) <= std::min(room(), 8.0)) return {whole};
  size_t end = bytes_within(name, room());
  if (const size_t gap = name.find_last_of(" _-", end - 1); end < name.size() && gap != name.npos && gap > end / 2)
    end = gap + 1;
  std::vector<std::string> lines{name.substr(0, end), shortened(name.substr(end), room()), shortened(unit, room())};
  std::erase(lines, "");
  return lines;
}

double Legend::height_of(const Key& key) const {
  const auto lines = static_cast<double>(title_of(key).size() + key.swatches.size());
  return lines * line_pitch + (key.colour_at ? bar_ems_ + 2 * bar_padding : 0);
}

double Legend::height() const {
  double sum = -key_gap;
  for (const Key& key : keys_) sum += height_of(key) + key_gap;
  return sum;
}

double Legend::widest_text() const {
  double widest = 0;
  for (const Key& key : keys_) {
    for (const std::string& line : title_of(key)) widest = std::max(widest, text_width(line, 1));
    for (const Swatch& swatch : key.swatches) widest = std::max(widest, text_indent + text_width(swatch.text, 1));
    for (const Tick& tick : key.ticks ? key.ticks(bar_ems_) : std::vector<Tick>())
      widest = std::max(widest, text_indent + text_width(tick.text, 1));
  }
  return widest;
}

// The frame has a gap where values are not drawn, which tells them from a colour that equals the background.
void Legend::draw_bar(const Key& key, glm::dvec2 corner, PatchPainter& painter) const {
  const glm::dvec4 ink = ink_on(ground_);
  const glm::dvec4 frame(glm::dvec3(ink), 0.5);
  const double hair = hairline(em_);
  const int rows = static_cast<int>(bar_ems_ * em_);
  const double right = corner.x + std::round(swatch_side * em_);
  const auto colour_of = [&](int row) {
    return row < 0 || row >= rows ? glm::dvec4(0) : key.colour_at(1 - (row + 0.5) / rows);
  };
  for (int row = 0; row < rows; ++row) {
    const double y = corner.y + row;
    if (colour_of(row).a == 0) continue;
    painter.box({corner.x, y}, {right, y + 1}, colour_of(row));
    for (const double x : {corner.x - hair, right}) painter.box({x, y}, {x + hair, y + 1}, frame);
    if (colour_of(row - 1).a == 0) painter.box({corner.x - hair, y - hair}, {right + hair, y}, frame);
    if (colour_of(row + 1).a == 0) painter.box({corner.x - hair, y + 1}, {right + hair, y + 1 + hair}, frame);
  }
  std::vector<double> taken;
  for (const Tick& tick : key.ticks(bar_ems_)) {
    const double y = corner.y + (1 - tick.place) * rows;
    if (std::ranges::any_of(taken, [&](double other) { return std::abs(other - y) < 1.1 * em_; })) continue;
    taken.push_back(y);
    const double top = std::round(y - hair / 2);
    painter.box({right, top}, {right + 0.35 * em_, top + hair}, ink);
    painter.text(tick.text, {corner.x + text_indent * em_, y}, 0, ink);
  }
}

void Legend::draw(std::vector<Patch>& patches) const {
  if (width_ == 0) return;
  const int edge = size_.x - width_;
  patches.push_back(plain_patch({edge, 0}, {width_, size_.y}, ground_));
  const glm::dvec4 ink = ink_on(ground_);
  const double left = std::round(edge + legend_margin * em_);
  double top = std::max((size_.y - height() * em_) / 2, 0.0);
  for (const Key& key : keys_) {
    const double bottom = top + height_of(key) * em_;
    if (bottom > size_.y) break;
    PatchPainter painter({edge, top}, {size_.x, std::min<double>(bottom + em_ / 2, size_.y)}, em_);
    for (const std::string& line : title_of(key)) {
      painter.text(line, {left, top + line_pitch / 2 * em_}, 0, ink);
      top += line_pitch * em_;
    }
    for (const Swatch& swatch : key.swatches) {
      const double middle = top + line_pitch / 2 * em_;
      const glm::dvec2 low(left, std::round(middle - swatch_side / 2 * em_));
      const glm::dvec2 high = low + std::round(swatch_side * em_);
      painter.box(low - hairline(em_), high + hairline(em_), {glm::dvec3(ink), 0.5});
      painter.box(low, high, {swatch.colour, 1});
      painter.text(shortened(printable(swatch.text), room() - text_indent), {left + text_indent * em_, middle}, 0, ink);
      top += line_pitch * em_;
    }
    if (key.colour_at) draw_bar(key, {left, std::round(top + (bar_padding + 0.2) * em_)}, painter);
    patches.push_back(painter.take());
    top = bottom + key_gap * em_;
  }
}

}  // namespace splinecast
