#include "ui/widgets/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <limits>

namespace splinecast::ui {
namespace {

// From the plot's values to pixels.
struct Axes {
  Rect area;
  glm::dvec2 low;
  glm::dvec2 high;

  glm::vec2 pixel(glm::dvec2 point) const {
    const glm::dvec2 share = glm::clamp((point - low) / (high - low), 0.0, 1.0);
    return area.at({share.x, 1 - share.y});
  }
};

std::vector<double> value_ticks(const Plot& plot, int count) {
  double low = plot.from_zero ? 0 : std::numeric_limits<double>::infinity();
  double high = -low;
  for (const Curve& curve : plot.curves) {
    for (const glm::dvec2 point : curve.points) {
      if (!std::isfinite(point.y)) continue;
      low = std::min(low, point.y);
      high = std::max(high, std::min(point.y, plot.ceiling));
    }
  }
  return low > high ? round_ticks(0, 1, count) : round_ticks(low, high, count);
}

std::string tick_label(double value) { return fmt::format("{:.6g}", value + 0.0); }

void draw_curve(const Painter& paint, const Axes& axes, const Curve& curve) {
  std::vector<glm::vec2> run;
  const auto flush = [&] {
    if (run.size() == 1) paint.dot(run[0], 2, curve.colour);
    paint.path(run, curve.colour, 1.6F);
    run.clear();
  };
  for (const glm::dvec2 point : curve.points) {
    if (std::isfinite(point.y)) {
      run.push_back(axes.pixel(point));
    } else {
      flush();
    }
  }
  flush();
}

void draw_bands(const Painter& paint, const Axes& axes, const std::vector<Bands>& all) {
  for (const Bands& bands : all) {
    for (const glm::dvec2 span : bands.spans)
      paint.fill({axes.pixel({span.x, axes.high.y}), axes.pixel({span.y, axes.low.y})}, faded(bands.colour, 48));
  }
  glm::vec2 place = axes.area.at({0, 1}) + glm::vec2(px(5), -px(1));
  for (const Bands& bands : all) {
    if (!bands.spans.empty()) place.x = paint.text(place, {0, 1}, bands.name, bands.colour, Font::small).high.x + px(8);
  }
}

const glm::dvec2* nearest_point(const Curve& curve, double x) {
  const auto nearest = std::min_element(curve.points.begin(), curve.points.end(), [x](glm::dvec2 a, glm::dvec2 b) {
    return std::abs(a.x - x) < std::abs(b.x - x);
  });
  return nearest != curve.points.end() && std::isfinite(nearest->y) ? &*nearest : nullptr;
}

}  // namespace

std::vector<double> round_ticks(double low, double high, int count) {
  if (!(high - low > 1e-5 * std::abs(high))) high = low + (low == 0 ? 1 : 1e-4 * std::abs(low));
  const double rough = (high - low) / std::max(count, 1);
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
  std::vector<double> ticks;
  const auto last = std::llround(std::ceil(high / step - 1e-9));
  for (auto i = std::llround(std::floor(low / step + 1e-9)); i <= last; ++i) {
    ticks.push_back(static_cast<double>(i) * step);
  }
  return ticks;
}

std::optional<double> draw_plot(const Plot& plot, glm::vec2 size) {
  ImGui::Dummy(im(size));
  const Rect box = last_item();
  const Painter paint;
  const float line = text_size("", Font::small).y;
  const float top = box.low.y + line + px(9);
  const float bottom = box.high.y - (plot.x_unit.empty() ? px(4) : line + px(3));

  const std::vector<double> ticks = value_ticks(plot, std::max(3, static_cast<int>((bottom - top) / px(28))));
  float margin = text_size("8888", Font::small).x;
  for (const double tick : ticks) margin = std::max(margin, text_size(tick_label(tick), Font::small).x);
  const Axes axes{{{box.low.x + margin + px(6), top}, {box.high.x, bottom}},
                  {plot.x_low, ticks.front()},
                  {plot.x_high > plot.x_low ? plot.x_high : plot.x_low + 1, ticks.back()}};
  const Rect& area = axes.area;

  paint.fill(area, colours::well, 3);
  for (const double tick : ticks) {
    const float y = std::round(axes.pixel({0, tick}).y);
    paint.line({area.low.x, y}, {area.high.x - 1, y}, faded(colours::rule, 170));
    paint.text({area.low.x - px(5), y}, {1, 0.5}, tick_label(tick), colours::faint, Font::small);
  }
  const Rect unit = paint.text(box.high, {1, 1}, plot.x_unit, colours::faint, Font::small);
  for (const double tick : round_ticks(axes.low.x, axes.high.x, static_cast<int>(area.size().x / px(50)))) {
    const float x = std::round(axes.pixel({tick, 0}).x);
    if (x < area.low.x || x >= area.high.x) continue;
    paint.line({x, area.low.y}, {x, area.high.y}, faded(colours::rule, 110));
    const std::string label = tick_label(tick);
    if (plot.x_unit.empty() || x + text_size(label, Font::small).x / 2 + px(6) > unit.low.x) continue;
    paint.text({x, box.high.y}, {0.5, 1}, label, colours::faint, Font::small);
  }
  draw_bands(paint, axes, plot.bands);
  for (const Curve& curve : plot.curves) draw_curve(Painter(area.grown(px(2))), axes, curve);

  std::optional<double> hovered;
  if (ImGui::IsItemHovered() && area.contains(pointer())) {
    hovered = glm::mix(axes.low.x, axes.high.x, (pointer().x - area.low.x) / area.size().x);
    paint.line({pointer().x, area.low.y}, {pointer().x, area.high.y}, colours::faint);
  }
  paint.text(box.low, {0, 0}, plot.title, colours::dim, Font::small);
  float right = box.high.x;
  for (auto curve = plot.curves.rbegin(); curve != plot.curves.rend(); ++curve) {
    const glm::dvec2* point = hovered ? nearest_point(*curve, *hovered) : nullptr;
    if (point) paint.marker(axes.pixel(*point), 2.5F, curve->colour);
    const std::string readout = point ? fmt::format("{:.4g}", point->y) : curve->readout;
    const std::string legend = curve->name + (readout.empty() || curve->name.empty() ? "" : " ") + readout;
    right = paint.text({right, box.low.y}, {1, 0}, legend, curve->colour, Font::small).low.x - px(10);
  }
  return hovered;
}

}  // namespace splinecast::ui
