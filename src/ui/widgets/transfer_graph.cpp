#include "ui/widgets/transfer_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "ui/widgets/plot.h"

namespace splinecast::ui {
namespace {

constexpr int histogram_bins = 72;

size_t insert_knot(Transfer& transfer, const Knot& knot) {
  const auto after = std::ranges::upper_bound(transfer.knots, knot.value, {}, &Knot::value);
  const size_t index = after - transfer.knots.begin();
  transfer.knots.insert(after, knot);
  return index;
}

}  // namespace

// Opacity rises with the square of the height, since the faint end is where the picture changes most.
glm::vec2 TransferGraph::pixel_of(double value, double opacity) const {
  return area_.at({std::clamp((value - low_) / (high_ - low_), 0.0, 1.0), 1 - std::sqrt(opacity)});
}

double TransferGraph::value_at(float x) const {
  const double grain = std::pow(10, std::floor(std::log10((high_ - low_) / 1000)));
  const double share = std::clamp((x - area_.low.x) / area_.size().x, 0.0F, 1.0F);
  return std::round(glm::mix(low_, high_, share) / grain) * grain;
}

double TransferGraph::opacity_at(float y) const {
  const double height = std::clamp((area_.high.y - y) / area_.size().y, 0.0F, 1.0F);
  return std::round(height * height * 1e4) / 1e4;
}

void TransferGraph::fit(const Transfer& transfer, const std::shared_ptr<const Distribution>& distribution) {
  const double first = transfer.knots.front().value;
  const double last = transfer.knots.back().value;
  const double reach = distribution->high() - distribution->low();
  double low = std::clamp(first, distribution->low() - 2 * reach, distribution->low());
  double high = std::clamp(last, distribution->high(), distribution->high() + 2 * reach);
  // A long tail of values, as at a nucleus, would squeeze the knots into a corner.
  if (const double margin = 2 * (last - first); margin > 1e-9 * std::abs(last) && first < high && last > low) {
    low = std::max(low, first - margin);
    high = std::min(high, last + margin);
  }
  if (low == low_ && high == high_ && counted_.lock() == distribution) return;
  low_ = low;
  high_ = high;
  counted_ = distribution;
  bars_ = distribution->histogram(low, high, histogram_bins);
  const auto count = static_cast<float>(distribution->values().size());
  const float tallest = std::max(std::log1p(*std::ranges::max_element(bars_) * count), 1.0F);
  for (float& bar : bars_) bar = std::log1p(bar * count) / tallest;
}

std::optional<size_t> TransferGraph::knot_under_pointer(const Transfer& transfer) const {
  std::optional<size_t> nearest;
  float least = px(9);
  for (size_t i = 0; i < transfer.knots.size(); ++i) {
    const float distance = glm::distance(pixel_of(transfer.knots[i].value, transfer.knots[i].rgba.a), pointer());
    if (distance >= least) continue;
    least = distance;
    nearest = i;
  }
  return nearest;
}

void TransferGraph::remove_selected(Transfer& transfer) {
  if (transfer.knots.size() > 1) transfer.knots.erase(transfer.knots.begin() + static_cast<ptrdiff_t>(selected_));
  selected_ = std::min(selected_, transfer.knots.size() - 1);
}

void TransferGraph::set_selected_value(Transfer& transfer, double value) {
  const Knot moved{value, transfer.knots[selected_].rgba};
  transfer.knots.erase(transfer.knots.begin() + static_cast<ptrdiff_t>(selected_));
  selected_ = insert_knot(transfer, moved);
}

void TransferGraph::edit(Transfer& transfer) {
  const std::optional<size_t> under = ImGui::IsItemHovered() ? knot_under_pointer(transfer) : std::nullopt;
  if (under) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (under && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
    selected_ = *under;
    remove_selected(transfer);
  } else if (ImGui::IsItemActivated()) {
    const double value = value_at(pointer().x);
    selected_ =
        under ? *under : insert_knot(transfer, {value, {glm::dvec3(transfer.at(value)), opacity_at(pointer().y)}});
    grip_ = pixel_of(transfer.knots[selected_].value, transfer.knots[selected_].rgba.a) - pointer();
  } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
    transfer.knots[selected_].rgba.a = opacity_at(pointer().y + grip_.y);
    const double value = value_at(pointer().x + grip_.x);
    if (value != transfer.knots[selected_].value) set_selected_value(transfer, value);
  }
}

void TransferGraph::draw_curve(const Transfer& transfer, const Transfer& drawn) const {
  const Painter paint;
  std::vector<glm::vec2> curve;
  for (int column = 0; column < static_cast<int>(area_.size().x); ++column) {
    const double value = glm::mix(low_, high_, (column + 0.5) / area_.size().x);
    const glm::dvec4 rgba = drawn.at(value);
    const glm::vec2 top(area_.low.x + static_cast<float>(column), pixel_of(value, rgba.a).y);
    paint.fill({top, {top.x + 1, area_.high.y}}, faded(packed_colour(rgba), 120));
    curve.emplace_back(top.x, pixel_of(value, transfer.at(value).a).y);
  }
  paint.path(curve, faded(colours::text, 220), 1.3F);
  const float radius = transfer.knots.size() > 24 ? 1.5F : 3.5F;
  for (const Knot& knot : transfer.knots) {
    paint.marker(pixel_of(knot.value, knot.rgba.a), radius + 1, colours::text);
    paint.dot(pixel_of(knot.value, knot.rgba.a), radius, packed_colour(knot.rgba));
  }
  const Knot& held = transfer.knots[selected_];
  paint.marker(pixel_of(held.value, held.rgba.a), 6.5F, colours::accent);
  paint.dot(pixel_of(held.value, held.rgba.a), 4, packed_colour(held.rgba));
}

void TransferGraph::draw_strip(Controls& ui, Transfer& transfer, const Transfer& drawn) const {
  ImGui::InvisibleButton("strip", {ImGui::GetContentRegionAvail().x, px(27)});
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) {
    for (Knot& knot : transfer.knots) knot.value += ImGui::GetIO().MouseDelta.x / area_.size().x * (high_ - low_);
  }
  ui.describe("colours", "The colour at each value. Drag sideways to move all the knots.");
  const Painter paint;
  const Rect strip = last_item();
  paint.ramp({{area_.low.x, strip.low.y}, {area_.high.x, strip.low.y + px(10)}},
             [&](double share) { return glm::dvec3(drawn.at(glm::mix(low_, high_, share))); });
  for (const double tick : round_ticks(low_, high_, 6)) {
    if (tick < low_ || tick > high_) continue;
    const std::string label = fmt::format("{:.6g}", tick + 0.0);
    const float half = text_size(label, Font::small).x / 2;
    const float x = std::min(std::max(pixel_of(tick, 0).x, strip.low.x + half), strip.high.x - half);
    paint.text({x, strip.high.y}, {0.5, 1}, label, colours::faint, Font::small);
  }
}

void TransferGraph::draw(Controls& ui, Transfer& transfer, const Transfer& drawn,
                         const std::shared_ptr<const Distribution>& distribution, const std::vector<double>& marks) {
  // The axis stands still while something is dragged along it.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || bars_.empty()) fit(transfer, distribution);
  selected_ = std::min(selected_, transfer.knots.size() - 1);

  ImGui::InvisibleButton("graph", {ImGui::GetContentRegionAvail().x, px(124)});
  const Rect box = last_item();
  area_ = box.grown(-px(8));
  edit(transfer);
  ui.describe("graph",
              "Opacity against value, over the logarithm of the histogram. Drag a knot to move it, click to add one, "
              "and right-click to remove one.");
  const Knot& held = transfer.knots[selected_];
  const glm::vec2 held_at = pixel_of(held.value, held.rgba.a);
  ui.place("selected knot", Rect{held_at, held_at}.grown(px(4)));

  const Painter paint;
  paint.fill(box, colours::well, 4);
  for (int bin = 0; bin < histogram_bins; ++bin) {
    const Rect bar{area_.at({bin / double{histogram_bins}, 1 - bars_[bin]}),
                   area_.at({(bin + 1) / double{histogram_bins}, 1})};
    paint.fill({glm::round(bar.low), glm::round(bar.high)}, rgb(0x2E3440));
  }
  draw_curve(transfer, drawn);
  for (const double mark : marks) paint.line(pixel_of(mark, 0), pixel_of(mark, 1), colours::amber, 1.5F);
  draw_strip(ui, transfer, drawn);
}

}  // namespace splinecast::ui
