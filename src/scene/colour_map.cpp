#include "scene/colour_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>

namespace splinecast {
namespace {

// Most maps are paths through Oklab (Ottosson 2020), in which equal distances look about equally different.
glm::dvec3 linear_rgb(double lightness, double chroma, double hue_degrees) {
  const double a = chroma * std::cos(glm::radians(hue_degrees));
  const double b = chroma * std::sin(glm::radians(hue_degrees));
  const glm::dvec3 roots = lightness + a * glm::dvec3(0.3963377774, -0.1055613458, -0.0894841775) +
                           b * glm::dvec3(0.2158037573, -0.0638541728, -1.2914855480);
  const glm::dvec3 cones = roots * roots * roots;
  return {glm::dot(cones, {4.0767416621, -3.3077115913, 0.2309699292}),
          glm::dot(cones, {-1.2684380046, 2.6097574011, -0.3413193965}),
          glm::dot(cones, {-0.0041960863, -0.7034186147, 1.7076147010})};
}

// A colour that sRGB lacks gives up chroma, never lightness.
glm::dvec3 srgb(double lightness, double chroma, double hue_degrees) {
  glm::dvec3 rgb = linear_rgb(lightness, chroma, hue_degrees);
  for (; chroma > 1e-3 && rgb != glm::clamp(rgb, 0.0, 1.0); chroma *= 0.98)
    rgb = linear_rgb(lightness, chroma, hue_degrees);
  for (int i = 0; i < 3; ++i) rgb[i] = rgb[i] <= 0.0031308 ? 12.92 * rgb[i] : 1.055 * std::pow(rgb[i], 1 / 2.4) - 0.055;
  return glm::clamp(glm::round(rgb * 1000.0) / 1000.0, 0.0, 1.0);
}

// Lightness and hue change evenly along it.
glm::dvec3 even_path(glm::dvec2 lightness, glm::dvec3 chroma, glm::dvec2 hue, double t) {
  const double outward = std::abs(2 * t - 1);
  return srgb(glm::mix(lightness[0], lightness[1], t), glm::mix(chroma[1], chroma[t < 0.5 ? 0 : 2], outward * outward),
              glm::mix(hue[0], hue[1], t));
}

// Through evenly spaced stops of lightness, chroma and hue.
glm::dvec3 path_through(std::initializer_list<glm::dvec3> stops, double t) {
  const double place = t * static_cast<double>(stops.size() - 1);
  const size_t before = std::min(static_cast<size_t>(place), stops.size() - 2);
  const glm::dvec3 at = glm::mix(stops.begin()[before], stops.begin()[before + 1], place - static_cast<double>(before));
  return srgb(at[0], at[1], at[2]);
}

// From a pale grey in the middle to a chroma and a hue at each end.
glm::dvec3 diverging_path(glm::dvec2 lightness, glm::dvec2 chroma, glm::dvec2 hue, double t) {
  const double outward = std::abs(2 * t - 1);
  const int side = t < 0.5 ? 0 : 1;
  return srgb(glm::mix(lightness[0], lightness[1], outward), chroma[side] * outward, hue[side]);
}

struct ColourMap {
  std::string_view name;
  glm::dvec3 (*at)(double t);  // clamped afterwards
  bool diverging = false;
};

using Rgb = glm::dvec3;

// Those with the names of Matplotlib's maps resemble them, and are not the same numbers.
constexpr ColourMap colour_maps[] = {
    {"grey", [](double t) { return Rgb(t); }},
    {"bone", [](double t) { return even_path({0.1, 0.98}, {0.02, 0.07, 0.02}, {30, 95}, t); }},
    {"ember", [](double t) { return even_path({0.08, 0.97}, {0.04, 0.2, 0.08}, {275, 465}, t); }},
    {"meadow", [](double t) { return even_path({0.28, 0.92}, {0.12, 0.1, 0.18}, {310, 100}, t); }},
    {"ice", [](double t) { return even_path({0.1, 0.98}, {0.04, 0.14, 0.02}, {280, 200}, t); }},
    {"viridis",
     [](double t) {
       return path_through({{.285, .135, 318}, {.45, .11, 270}, {.6, .095, 191}, {.75, .17, 145}, {.92, .19, 102}}, t);
     }},
    {"magma",
     [](double t) {
       return path_through({{.07, .03, 270}, {.33, .155, 304}, {.55, .175, 355}, {.76, .145, 402}, {.975, .08, 467}},
                           t);
     }},
    {"inferno",
     [](double t) {
       return path_through({{.07, .03, 270}, {.33, .15, 314}, {.55, .165, 375}, {.76, .17, 422}, {.975, .115, 469}}, t);
     }},
    {"plasma",
     [](double t) {
       return path_through({{.29, .185, 269}, {.44, .22, 314}, {.605, .17, 363}, {.765, .15, 418}, {.935, .2, 471}}, t);
     }},
    {"hot", [](double t) { return Rgb(t / 0.375, t / 0.375 - 1, 4 * t - 3); }},
    {"cool", [](double t) { return Rgb(t, 1 - t, 1); }},
    {"winter", [](double t) { return Rgb(0, t, 1 - t / 2); }},
    {"jet", [](double t) { return 1.5 - glm::abs(4 * t - Rgb(3, 2, 1)); }},
    {"red-yellow", [](double t) { return Rgb(1, t, 0); }},
    {"blue-cyan", [](double t) { return Rgb(0, 0.2 + 0.8 * t, 1); }},
    {signed_colour_map, [](double t) { return t < 0.5 ? Rgb(0, 1 - 1.6 * t, 1) : Rgb(1, 2 * t - 1, 0); }},
    {"blue-red", [](double t) { return diverging_path({0.95, 0.52}, {0.19, 0.19}, {260, 27}, t); }, true},
    {"red-blue", [](double t) { return diverging_path({0.95, 0.52}, {0.19, 0.19}, {27, 260}, t); }, true},
    {"coolwarm", [](double t) { return diverging_path({0.9, 0.48}, {0.18, 0.19}, {268, 24}, t); }, true},
    {"purple-green", [](double t) { return diverging_path({0.95, 0.5}, {0.16, 0.14}, {310, 150}, t); }, true},
};

const ColourMap& colour_map_named(std::string_view map) {
  return colour_maps[require_name(colour_map_names(), map, "colour map")];
}

}  // namespace

Names colour_map_names() {
  static constexpr auto names = [] {
    std::array<std::string_view, std::size(colour_maps)> all;
    std::ranges::transform(colour_maps, all.begin(), &ColourMap::name);
    return all;
  }();
  return names;
}

bool is_diverging(std::string_view map) { return colour_map_named(map).diverging; }

glm::dvec3 colour_at(std::string_view map, double t) {
  return glm::clamp(colour_map_named(map).at(std::clamp(t, 0.0, 1.0)), 0.0, 1.0);
}

std::vector<Knot> colour_ramp(std::string_view map, double from, double to) {
  constexpr double spans = 16;
  std::vector<Knot> knots;
  for (int i = 0; i <= spans; ++i) knots.push_back({std::lerp(from, to, i / spans), {colour_at(map, i / spans), 1}});
  if (from > to) std::ranges::reverse(knots);
  return knots;
}

glm::dvec3 label_colour(long long label) {
  constexpr double golden_angle = 137.50776;
  return srgb(0.66 + 0.08 * static_cast<double>(std::abs(label) % 3), 0.15,
              std::fmod(golden_angle * static_cast<double>(label) - 110, 360));
}

}  // namespace splinecast
