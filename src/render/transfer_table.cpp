#include "render/transfer_table.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace splinecast {
namespace knot_maths {
using namespace language;
#define RESOURCES const vec4* extras
#define PASS extras
#include "core/shown.h"
#undef RESOURCES
#undef PASS
}  // namespace knot_maths

namespace {

constexpr double fewest_bins = 4096;
constexpr double most_bins = 65536;
constexpr double wanted_bins_per_gap = 128;
constexpr double least_bins_per_gap = 16;
constexpr double least_units_per_bin = 64;

// Clear ends need no bins.
std::span<const Knot> absorbing_part(std::span<const Knot> knots) {
  while (knots.size() > 1 && knots[0].rgba.a == 0 && knots[1].rgba.a == 0) knots = knots.subspan(1);
  while (knots.size() > 1 && knots.back().rgba.a == 0 && knots[knots.size() - 2].rgba.a == 0) {
    knots = knots.first(knots.size() - 1);
  }
  return knots;
}

double narrowest_gap(std::span<const Knot> knots) {
  double narrowest = std::numeric_limits<double>::infinity();
  for (size_t i = 1; i < knots.size(); ++i) {
    const double gap = knots[i].value - knots[i - 1].value;
    if (gap > 0 && knots[i].rgba.a + knots[i - 1].rgba.a > 0) narrowest = std::min(narrowest, gap);
  }
  return narrowest;
}

// Data often rest exactly on the foot of a ramp, as air does on 0, and must stay clear there. That bin's small share
// moves up the ramp.
void clear_feet(std::span<const Knot> knots, double bins_per_value, std::vector<glm::dvec4>& bins) {
  for (size_t i = 1; i < knots.size(); ++i) {
    const Knot& low = knots[i - 1];
    const Knot& high = knots[i];
    if (low.value == high.value || (low.rgba.a == 0) == (high.rgba.a == 0)) continue;
    const bool rising = low.rgba.a == 0;
    const auto foot = static_cast<size_t>(std::lround(((rising ? low : high).value - knots[0].value) * bins_per_value));
    const size_t next = rising ? foot + 1 : foot - 1;
    if (next < bins.size()) bins[next] += std::exchange(bins[foot], glm::dvec4(0));
  }
}

}  // namespace

language::Medium TransferTables::add_knots(const Transfer& transfer) {
  const language::Medium medium{.knot_start = static_cast<int>(knots.size()),
                                .knot_count = static_cast<int>(transfer.knots.size())};
  for (const Knot& knot : transfer.knots) {
    knots.insert(knots.end(), {glm::vec4(knot.rgba), glm::vec4(static_cast<float>(knot.value))});
  }
  return medium;
}

language::Medium TransferTables::add(const Transfer& transfer, double step) {
  language::Medium medium = add_knots(transfer);
  medium.steps_per_length = static_cast<float>(std::clamp(transfer.opacity_length / step, 1e-20, 1e20));

  const std::span<const Knot> part = absorbing_part(transfer.knots);
  const double first = part.front().value;
  const double range = std::max(part.back().value - first, 1e-3 * std::abs(first) + 1e-25);
  const double gaps = range / narrowest_gap(part);
  std::vector<glm::dvec4> bins(static_cast<size_t>(std::clamp(gaps * wanted_bins_per_gap, fewest_bins, most_bins)));
  const double bins_per_value = static_cast<double>(bins.size() - 1) / range;

  // Counted in bins, the borders are exact in float.
  std::vector<glm::vec4> binned;
  for (const Knot& knot : part) {
    binned.insert(binned.end(),
                  {glm::vec4(knot.rgba), glm::vec4(static_cast<float>((knot.value - first) * bins_per_value))});
  }
  const language::Medium in_bins{.steps_per_length = medium.steps_per_length,
                                 .knot_count = static_cast<int>(part.size())};
  double total = 0;
  for (size_t i = 0; i < bins.size(); ++i) {
    const auto middle = static_cast<float>(i);
    bins[i] = knot_maths::mean_over_knots(binned.data(), in_bins, middle - 0.5f, middle + 0.5f);
    total += bins[i].a;
  }
  clear_feet(part, bins_per_value, bins);

  const double units_per_depth = total > 0 ? 2e9 / total : 1;
  medium.table_start = static_cast<int>(sums.size());
  glm::dvec4 sum(0);
  sums.emplace_back(0);
  for (const glm::dvec4& bin : bins) sums.emplace_back((sum += bin) * units_per_depth + 0.5);

  const auto units = [&](const Knot& knot) {
    return glm::vec4(glm::dvec4(knot_maths::absorption(medium, knot.rgba)) * units_per_depth);
  };
  medium.below = units(part.front());
  medium.above = units(part.back());
  medium.first_value = static_cast<float>(first);
  medium.bins_per_value = static_cast<float>(bins_per_value);
  medium.depth_per_unit = static_cast<float>(1 / units_per_depth);
  medium.bins = static_cast<int>(bins.size());

  const auto too_faint = [&](const Knot& knot) { return knot.rgba.a > 0 && units(knot).a < least_units_per_bin; };
  if (gaps * least_bins_per_gap > most_bins || std::ranges::any_of(part, too_faint)) resolved = false;
  return medium;
}

bool is_shown(const std::vector<glm::vec4>& knots, const language::LayerParams& layer, glm::vec2 range) {
  return knot_maths::is_shown(knots.data(), layer.medium, layer.shows, range.x, range.y);
}

}  // namespace splinecast
