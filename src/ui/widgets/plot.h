#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "ui/widgets/painter.h"

namespace splinecast::ui {

struct Curve {
  std::string name;
  ImU32 colour = colours::accent;
  std::vector<glm::dvec2> points;  // x rising; a y that is not finite makes a gap
  std::string readout;             // follows the name in the legend
};

// Stretches of x that are shaded, to say that they differ in kind.
struct Bands {
  std::string name;
  ImU32 colour = colours::rule;
  std::vector<glm::dvec2> spans;  // from and to
};

struct Plot {
  std::string title;   // the quantity and its unit
  std::string x_unit;  // empty where the plot below labels the axis
  double x_low = 0;
  double x_high = 1;
  bool from_zero = false;
  std::vector<Curve> curves;
  double ceiling = INFINITY;  // higher values do not stretch the axis, and are drawn at its top
  std::vector<Bands> bands;
};

// Round values that cover `low` to `high` in about `count` steps.
std::vector<double> round_ticks(double low, double high, int count);

// One ImGui item of that size. Returns the x under the pointer, where it shows each curve's value.
std::optional<double> draw_plot(const Plot& plot, glm::vec2 size);

}  // namespace splinecast::ui
