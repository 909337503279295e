#include "figure/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace splinecast {

std::string number_label(double value, int figures) {
  if (std::abs(value) >= 1 && std::abs(value) < 1e6)
    figures = std::max(figures, 1 + static_cast<int>(std::log10(std::abs(value) + 0.5)));
  return fmt::format("{}{:.{}g}", value < 0 ? "\u2212" : "", std::abs(value), figures);
}

double round_number_within(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

std::string layer_title(const Layer& layer, const GridInfo& grid) {
  std::string title = printable(layer.name.empty() ? grid.name : layer.name);
  if (title != grid.name) return title;
  // An extension is a few letters, so the end of "zstat_2.3" is none.
  for (size_t dot = title.rfind('.'); dot != std::string::npos && dot > 0; dot = title.rfind('.')) {
    if (title.size() - dot > 5 || is_digit(title[dot + 1])) break;
    title.resize(dot);
  }
  return title;
}

std::string length_symbol(const GridInfo& grid) {
  if (grid.unit == "unspecified") return "";
  return grid.unit == "um" ? "\u00b5m" : grid.unit == "angstrom" ? "\u00c5" : printable(grid.unit);
}

std::string length_label(double length, const GridInfo& grid) {
  return with_unit(number_label(length, 4), length_symbol(grid)) + (grid.unit == "voxel" && length != 1 ? "s" : "");
}

std::string time_label(int place, double step, int count) {
  const double whole = step * (count - 1);
  const auto [unit, seconds] = step >= 3600 ? std::pair("h", 3600.0)
                               : step >= 60 ? std::pair("min", 60.0)
                               : whole >= 1 ? std::pair("s", 1.0)
                                            : std::pair("ms", 1e-3);
  const double each = step / seconds;
  int decimals = 0;
  for (double scaled = each; scaled < 30 && std::abs(scaled - std::round(scaled)) > 1e-4 * scaled; scaled *= 10)
    ++decimals;
  return fmt::format("{:.{}f} {}", place * each, decimals, unit);
}

std::string value_symbol(const GridInfo& grid) {
  constexpr std::pair<std::string_view, std::string_view> symbols[] = {{"angstrom", "\u00c5"}, {"^3", "\u00b3"}};
  std::string unit = printable(grid.value_unit);
  for (const auto& [word, symbol] : symbols) {
    if (const size_t at = unit.find(word); at != std::string::npos) unit.replace(at, word.size(), symbol);
  }
  return unit;
}

std::string with_unit(const std::string& text, const std::string& unit) {
  return unit.empty() ? text : text + " " + unit;
}

}  // namespace splinecast
