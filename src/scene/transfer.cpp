#include "scene/transfer.h"

#include <algorithm>
#include <glm/common.hpp>

#include "base/error.h"
#include "scene/colour_map.h"

namespace splinecast {

glm::dvec4 Transfer::at(double value) const {
  const auto above = std::ranges::upper_bound(knots, value, {}, &Knot::value);
  if (above == knots.begin()) return knots.front().rgba;
  if (above == knots.end()) return knots.back().rgba;
  const Knot& below = above[-1];
  return glm::mix(below.rgba, above->rgba, (value - below.value) / (above->value - below.value));
}

void check_knots(const std::vector<Knot>& knots) {
  constexpr size_t most = 16384;
  if (knots.empty()) fail_usage("there are no knots");
  if (knots.size() > most) fail_usage("{} knots are more than the limit of {}", knots.size(), most);
  for (size_t i = 0; i < knots.size(); ++i) {
    const auto& [value, rgba] = knots[i];
    if (i > 0 && !(value >= knots[i - 1].value)) {
      fail_usage("the knots are not sorted: {} comes after {}; put them in increasing order", value,
                 knots[i - 1].value);
    }
    for (int channel = 0; channel < 4; ++channel) {
      if (rgba[channel] >= 0 && rgba[channel] <= 1) continue;
      fail_usage("the knot at {} has {} = {}, but colours and opacity run from 0 to 1", value, "rgba"[channel],
                 rgba[channel]);
    }
  }
}

WindowLevel window_level(const Transfer& transfer) {
  const double low = transfer.knots.front().value;
  const double high = transfer.knots.back().value;
  return {high - low, (low + high) / 2};
}

Transfer with_window_level(Transfer transfer, WindowLevel to) {
  const WindowLevel from = window_level(transfer);
  const double stretch = from.window > 0 ? to.window / from.window : 1;
  for (Knot& knot : transfer.knots) knot.value = to.level + (knot.value - from.level) * stretch;
  return transfer;
}

Transfer with_colour_map(const Transfer& transfer, std::string_view map) {
  constexpr int spans = 8;
  const auto [window, level] = window_level(transfer);
  const double low = level - window / 2;
  // The map bends between the knots, so wide gaps get more of them.
  Transfer painted = transfer;
  for (int i = 1; i < spans; ++i) {
    const double value = low + window * i / spans;
    const auto above = std::ranges::lower_bound(painted.knots, value - window / spans / 4, {}, &Knot::value);
    if (above != painted.knots.end() && above->value > value + window / spans / 4) {
      painted.knots.insert(above, {value, transfer.at(value)});
    }
  }
  for (Knot& knot : painted.knots)
    knot.rgba = {colour_at(map, window > 0 ? (knot.value - low) / window : 1), knot.rgba.a};
  return painted;
}

}  // namespace splinecast
