#include "scene/presets.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/text.h"
#include "scene/colour_map.h"
#include "scene/survey.h"

namespace splinecast {
namespace {

enum class Preset { automatic, ct, ct_bone, ct_lung, mri, density, cloud, signed_field, orbital, labels, grey };
SPLINECAST_NAMES(Preset, "auto", "ct", "ct-bone", "ct-lung", "mri", "density", "cloud", "signed", "orbital", "labels",
                 "grey")

// What a preset makes of one volume.
struct Look {
  std::vector<Knot> medium;  // for compositing
  std::vector<Knot> ramp;    // for slices and projections
  std::vector<double> levels;
};

Preset preset_for(const Survey& survey) {
  switch (survey.volume.quantity) {
    case Quantity::labels:
      return Preset::labels;
    case Quantity::orbital:
      return Preset::orbital;
    case Quantity::potential:
      return Preset::signed_field;
    case Quantity::electron_density:
      return survey.is_signed() ? Preset::orbital : Preset::cloud;
    case Quantity::density_map:
      return Preset::density;
    case Quantity::mri:
      return Preset::mri;
    case Quantity::ct:
      if (survey.values.low() < -50 && survey.values.high() < 1e5) return Preset::ct;
      break;
    case Quantity::unknown:
      break;
  }
  if (survey.has_hounsfield_units()) return Preset::ct;
  if (survey.has_labels()) return Preset::labels;
  if (survey.is_signed()) return Preset::orbital;
  if (!survey.volume.atoms.empty()) return Preset::cloud;
  return survey.volume.space == Space::none ? Preset::density : Preset::mri;
}

std::vector<Knot> map_ramp(std::string_view map, double from, double to) {
  std::vector<Knot> knots;
  for (int i = 0; i <= 8; ++i) knots.push_back({glm::mix(from, to, i / 8.0), {colour_at(map, i / 8.0), 1}});
  return knots;
}

std::vector<Knot> grey_ramp(double from, double to) { return {{from, {0, 0, 0, 1}}, {to, {1, 1, 1, 1}}}; }

Look ct_look(Preset preset) {
  if (preset == Preset::ct_bone) {
    return {{{150, {0.55, 0.4, 0.3, 0}}, {300, {0.9, 0.8, 0.65, 0.6}}, {1000, {1, 0.98, 0.92, 0.98}}},
            grey_ramp(-400, 1400),
            {300}};
  }
  if (preset == Preset::ct_lung) {
    return {{{-920, {0.2, 0.4, 0.7, 0}},
             {-750, {0.4, 0.65, 0.9, 0.06}},
             {-500, {0.95, 0.7, 0.65, 0.2}},
             {-250, {0.95, 0.7, 0.65, 0}}},
            grey_ramp(-1350, 150),
            {-500}};
  }
  return {{{-700, {0.3, 0.5, 0.7, 0}},
           {-450, {0.55, 0.75, 0.95, 0.12}},
           {-200, {0.55, 0.6, 0.7, 0}},
           {90, {0.6, 0.1, 0.08, 0}},
           {200, {0.85, 0.25, 0.18, 0.5}},
           {330, {0.95, 0.7, 0.5, 0.8}},
           {500, {1, 0.95, 0.85, 0.95}},
           {1200, {1, 1, 1, 0.98}}},
          grey_ramp(-500, 800),
          {300}};
}

// An object in a darker background.
Look solid_look(const Survey& survey, Preset preset) {
  const double low = survey.values.low();
  const double edge = survey.threshold(low, survey.values.high());
  const double top = survey.quantile_above(edge, 0.99);
  const double floor = std::clamp(survey.values.quantile(survey.values.share_below(edge) / 2), low, edge);
  const double start = glm::mix(floor, edge, 0.7);
  const double body = glm::mix(edge, top, 0.35);
  Look look{.ramp = grey_ramp(low, top), .levels = {edge}};
  if (preset == Preset::mri) {
    look.medium = {{start, {0.55, 0.3, 0.22, 0}},
                   {edge, {0.85, 0.62, 0.52, 0.5}},
                   {body, {0.98, 0.85, 0.75, 0.95}},
                   {top, {1, 1, 0.95, 0.98}}};
  } else {
    look.medium = {{start, {0.15, 0.35, 0.6, 0}},
                   {edge, {0.35, 0.68, 0.85, 0.4}},
                   {body, {0.95, 0.9, 0.7, 0.95}},
                   {top, {1, 0.98, 0.92, 0.98}}};
  }
  return look;
}

// Values that span decades, as an electron density's do.
Look cloud_look(const Survey& survey) {
  const double low = survey.values.low();
  Look look;
  constexpr std::pair<double, double> shells[] = {{0.6, 0},     {0.8, 0.03}, {0.9, 0.1},
                                                  {0.96, 0.35}, {0.99, 0.8}, {0.999, 0.95}};
  for (size_t i = 0; i < std::size(shells); ++i) {
    const double value = survey.quantile_above(low, shells[i].first);
    look.medium.push_back({value, {colour_at("ember", 0.35 + 0.13 * static_cast<double>(i)), shells[i].second}});
  }
  look.ramp = look.medium;
  look.ramp.insert(look.ramp.begin(), {low, {0, 0, 0, 0}});
  look.levels = {look.medium[2].value};
  return look;
}

// Both signs about a neutral value. An orbital's levels are equal and opposite; a potential's suit each side.
Look signed_look(const Survey& survey, Preset preset) {
  const Distribution& values = survey.values;
  const double zero = preset == Preset::orbital ? 0 : survey.neutral();
  const double least = 1e-3 * std::max(values.high() - zero, zero - values.low());
  glm::dvec2 reach = glm::max(glm::dvec2(zero - values.quantile(0.03), values.quantile(0.97) - zero), least);
  if (preset == Preset::orbital) reach = glm::dvec2(std::max(reach[0], reach[1]));
  Look look{.levels = {zero - reach[0], zero + reach[1]}};
  const std::string_view map = preset == Preset::orbital ? "blue-red" : "red-blue";
  constexpr std::pair<double, double> shells[] = {{-1.6, 0.95}, {-1, 0.6},    {-0.75, 0.06}, {-0.4, 0},  {0, 0},
                                                  {0.4, 0},     {0.75, 0.06}, {1, 0.6},      {1.6, 0.95}};
  for (const auto& [offset, opacity] : shells) {
    const double t = 0.5 + 0.5 * std::clamp(offset * 0.8, -1.0, 1.0);
    look.medium.push_back({zero + offset * reach[offset < 0 ? 0 : 1], {colour_at(map, t), opacity}});
  }
  look.ramp = look.medium;
  return look;
}

Look labels_look(const Survey& survey) {
  std::vector<float> labels = survey.values.values();
  for (float& label : labels) label = std::round(label);
  // Small regions may have been missed, so every small number gets its colour.
  for (int label = 0; label <= std::min(survey.values.high() + 8, 255.0) && label <= survey.volume.statistics.max;
       ++label) {
    labels.push_back(static_cast<float>(label));
  }
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  labels.resize(std::min<size_t>(labels.size(), 4096));
  Look look{.levels = {0.5}};
  for (size_t i = 0; i < labels.size(); ++i) {
    const auto rgba = labels[i] == 0 ? glm::dvec4(0) : glm::dvec4(label_colour(std::llround(labels[i])), 0.95);
    look.medium.push_back({i == 0 ? labels[i] - 0.5 : look.medium.back().value, rgba});
    look.medium.push_back({i + 1 == labels.size() ? labels[i] + 0.5 : (labels[i] + labels[i + 1]) / 2.0, rgba});
  }
  look.ramp = look.medium;
  return look;
}

Look look_of(Preset preset, const Survey& survey) {
  switch (preset) {
    case Preset::automatic:
      return look_of(preset_for(survey), survey);
    case Preset::ct:
    case Preset::ct_bone:
    case Preset::ct_lung:
      return ct_look(preset);
    case Preset::mri:
    case Preset::density:
      return solid_look(survey, preset);
    case Preset::cloud:
      return cloud_look(survey);
    case Preset::signed_field:
    case Preset::orbital:
      return signed_look(survey, preset);
    case Preset::labels:
      return labels_look(survey);
    case Preset::grey:
      break;
  }
  const double low = survey.values.low();
  const double high = survey.values.high();
  return {{{low, {0, 0, 0, 0}}, {high, {1, 1, 1, 0.3}}}, grey_ramp(low, high), {(low + high) / 2}};
}

Transfer transfer_of(const Look& look, const Survey& survey, Mode mode) {
  const bool flat = mode == Mode::mip || mode == Mode::minip || mode == Mode::xray || mode == Mode::slice;
  return {flat ? look.ramp : look.medium, survey.size / 100};
}

}  // namespace

Names preset_names() { return names_of(Preset{}); }

std::string_view automatic_preset(const Volume& volume) { return name(preset_for(Survey(volume))); }

Transfer preset_transfer(std::string_view preset, const Volume& volume, Mode mode) {
  const Survey survey(volume);
  return transfer_of(look_of(parse_name<Preset>(trim(preset), "preset"), survey), survey, mode);
}

void apply_preset(Scene& scene, std::string_view preset, const Volume& volume) {
  const Survey survey(volume);
  auto chosen = parse_name<Preset>(trim(preset), "preset");
  if (chosen == Preset::automatic) chosen = preset_for(survey);
  const Look look = look_of(chosen, survey);
  scene.transfer = transfer_of(look, survey, scene.mode);
  scene.iso = look.levels;
  if (chosen == Preset::labels) {
    scene.field.filter = Filter::nearest;
  } else if (scene.field.filter == Filter::nearest) {
    scene.field.filter = Filter::cubic;
  }
}

std::vector<double> default_iso_levels(const Volume& volume) {
  return look_of(Preset::automatic, Survey(volume)).levels;
}

Overlay default_overlay(const Volume& volume, const Volume& overlay) {
  const Preset kind = preset_for(Survey(overlay));
  const bool paints = kind == Preset::signed_field && preset_for(Survey(volume)) == Preset::cloud;
  const OverlayMode mode = paints ? OverlayMode::colour : OverlayMode::blend;
  return {.mode = mode,
          .filter = kind == Preset::labels ? Filter::nearest : Filter::cubic,
          .transfer = overlay_transfer(volume, overlay, mode, default_iso_levels(volume))};
}

Transfer overlay_transfer(const Volume& volume, const Volume& overlay, OverlayMode mode,
                          const std::vector<double>& /*iso*/) {
  const Survey survey(overlay);
  Transfer transfer{look_of(Preset::automatic, survey).medium, Survey(volume).size / 100};
  if (mode == OverlayMode::colour) transfer.knots = map_ramp("red-blue", survey.values.low(), survey.values.high());
  return transfer;
}

}  // namespace splinecast
