#include "data/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "base/numbers.h"

namespace splinecast {

Survey::Survey(const Volume& surveyed)
    : volume(surveyed),
      held(surveyed.in_memory()),
      values(surveyed),
      size(std::cbrt(std::abs(glm::determinant(volume.world_from_voxel)) *
                     static_cast<double>(voxel_count(volume.dims)))) {}

double Survey::quantile_above(double floor, double share) const {
  const double start = values.share_below(std::nextafter(floor, INFINITY));
  const double value = values.quantile(glm::mix(start, 1.0, share));
  return value > floor ? std::min(value, values.high()) : values.high();
}

double Survey::threshold(double from, double to) const {
  constexpr int bins = 251;
  const std::vector<float> shares = values.histogram(from, to, bins);
  glm::dvec2 all(0);  // weight and first moment
  for (int bin = 0; bin < bins; ++bin) all += glm::dvec2(1, bin) * static_cast<double>(shares[bin]);
  glm::dvec2 below(0);
  double best = 0;
  double middle = bins / 2.0;
  for (int bin = 0; bin + 1 < bins; ++bin) {
    below += glm::dvec2(1, bin) * static_cast<double>(shares[bin]);
    const glm::dvec2 above = all - below;
    if (below.x < 1e-9 || above.x < 1e-9) continue;
    const double between = below.x * above.x * std::pow(above.y / above.x - below.y / below.x, 2);
    if (between <= best) continue;
    best = between;
    middle = (above.y / above.x + below.y / below.x + 1) / 2;
  }
  return glm::mix(from, to, middle / bins);
}

double Survey::level_enclosing(double share, double zero, int power) const {
  std::vector<double> distances;
  double sum = 0;
  for (const double value : values.values()) {
    distances.push_back(std::abs(std::clamp(value, values.low(), values.high()) - zero));
    sum += std::pow(distances.back(), power);
  }
  std::ranges::sort(distances, std::greater());
  double left = share * sum;
  for (const double distance : distances) {
    left -= std::pow(distance, power);
    if (left <= 0) return distance;
  }
  return distances.back();
}

double Survey::neutral() const {
  const bool straddles =
      values.quantile(0.02) <= 0 && values.quantile(0.98) >= 0 && values.low() < 0 && values.high() > 0;
  return straddles && (!volume.periodic || volume.quantity == Quantity::orbital) ? 0 : values.quantile(0.5);
}

const std::vector<Exact>& Survey::labels() const {
  if (!labels_) labels_ = distinct_labels(held);
  return *labels_;
}

bool Survey::is_signed() const {
  const double lesser = std::min(-values.low(), values.high());
  return lesser > 0.3 * std::max(-values.low(), values.high()) && std::abs(values.quantile(0.5)) < 0.3 * lesser;
}

bool Survey::has_negative_part() const {
  double negative = 0;
  double positive = 0;
  for (const double value : values.values())
    (value < 0 ? negative : positive) += std::abs(std::min(value, values.high()));
  return negative > 0.01 * positive || values.low() < -0.1 * values.high();
}

double rounded_to_figures(double number, int figures) {
  return *parse_number(fmt::format("{:.{}g}", std::clamp(number, 1e-30, 1e30), figures));
}

}  // namespace splinecast
