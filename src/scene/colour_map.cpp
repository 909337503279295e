#include "scene/colour_map.h"

#include <algorithm>
#include <array>
#include <glm/glm.hpp>

namespace splinecast {
namespace {

// Maps are paths through Oklab (Ottosson 2020), in which equal distances look about equally different.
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

struct ColourPath {
  glm::dvec2 lightness;  // at the start and the end; for a diverging map, at the middle and the ends
  glm::dvec3 chroma;     // at the start, the middle and the end
  glm::dvec2 hue;        // degrees, at the start and the end
  bool diverging = false;
};

constexpr std::string_view path_names[] = {"grey", "bone",     "ember",    "meadow",
                                           "ice",  "blue-red", "red-blue", "purple-green"};
constexpr ColourPath colour_paths[] = {
    {{0, 1}, {0, 0, 0}, {0, 0}},
    {{0.1, 0.98}, {0.02, 0.07, 0.02}, {30, 95}},
    {{0.08, 0.97}, {0.04, 0.2, 0.08}, {275, 465}},
    {{0.28, 0.92}, {0.12, 0.1, 0.18}, {310, 100}},
    {{0.1, 0.98}, {0.04, 0.14, 0.02}, {280, 200}},
    {{0.95, 0.52}, {0.19, 0, 0.19}, {260, 27}, true},
    {{0.95, 0.52}, {0.19, 0, 0.19}, {27, 260}, true},
    {{0.95, 0.5}, {0.16, 0, 0.14}, {310, 150}, true},
};

}  // namespace

Names colour_map_names() { return path_names; }

glm::dvec3 colour_at(std::string_view map, double t) {
  const auto& [lightness, chroma, hue, diverging] = colour_paths[require_name(path_names, map, "colour map")];
  t = std::clamp(t, 0.0, 1.0);
  const double outward = std::abs(2 * t - 1);
  const double end_chroma = t < 0.5 ? chroma[0] : chroma[2];
  if (diverging) return srgb(glm::mix(lightness[0], lightness[1], outward), end_chroma * outward, hue[t < 0.5 ? 0 : 1]);
  return srgb(glm::mix(lightness[0], lightness[1], t), glm::mix(chroma[1], end_chroma, outward * outward),
              glm::mix(hue[0], hue[1], t));
}

glm::dvec3 label_colour(long long label) {
  constexpr double golden_angle = 137.50776;
  return srgb(0.66 + 0.08 * static_cast<double>(std::abs(label) % 3), 0.15,
              std::fmod(golden_angle * static_cast<double>(label) - 110, 360));
}

}  // namespace splinecast
