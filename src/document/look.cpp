#include "document/look.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "scene/colour_map.h"

namespace splinecast {
namespace {

std::vector<Knot> grey_ramp(double from, double to) { return {{from, {0, 0, 0, 1}}, {to, {1, 1, 1, 1}}}; }

// Values are Hounsfield units: air is -1000, water 0, vessels with contrast agent about 200, bone above 300.
Look ct_look(Preset preset) {
  if (preset == Preset::ct_bone) {
    return {.medium = {{-400, {0, 0, 0, 0}},
                       {160, {0.6, 0.48, 0.36, 0}},
                       {280, {0.95, 0.88, 0.74, 0.8}},
                       {1000, {1, 1, 0.95, 0.98}}},
            .ramp = grey_ramp(-400, 1400),
            .levels = {300}};
  }
  if (preset == Preset::ct_lung) {
    return {.medium = {{-1000, {0, 0, 0, 0}},
                       {-900, {0.15, 0.3, 0.55, 0}},
                       {-750, {0.4, 0.65, 0.9, 0.04}},
                       {-500, {1, 0.75, 0.7, 0.25}},
                       {-300, {1, 0.85, 0.8, 0}},
                       {150, {1, 1, 1, 0}}},
            .ramp = grey_ramp(-1350, 150),
            .levels = {-500}};
  }
  // Skin and lungs are a blue glass around vessels and bone.
  return {.medium = {{-1000, {0, 0, 0, 0}},
                     {-700, {0.2, 0.4, 0.65, 0}},
                     {-450, {0.45, 0.7, 1, 0.2}},
                     {-200, {0.2, 0.22, 0.3, 0}},
                     {100, {0.62, 0.16, 0.13, 0}},
                     {190, {0.95, 0.24, 0.17, 0.55}},
                     {270, {1, 0.5, 0.35, 0.6}},
                     {340, {1, 0.92, 0.8, 0.9}},
                     {1000, {1, 1, 0.96, 0.99}}},
          .ramp = grey_ramp(-500, 800),
          .levels = {300}};
}

// Where an object ends and its background begins.
double edge_of_object(const Survey& survey) {
  const Distribution& values = survey.values;
  const double edge = survey.threshold(values.low(), values.high());
  const double median = values.quantile(0.5);
  const double noise = median - values.quantile(0.16);
  const bool is_map = survey.volume.quantity == Quantity::density_map;
  // Where a particle is small and the noise strong, the two classes are only the halves of the noise.
  const bool about_zero = survey.volume.quantity == Quantity::unknown && std::abs(median) < 0.5 * noise;
  if ((is_map || about_zero) && !survey.volume.periodic && edge < median + 3 * noise)
    return std::max(edge, std::min(values.quantile(0.992), glm::mix(edge, values.high(), 0.75)));
  return is_map ? std::max(edge, std::min(values.quantile(0.88), glm::mix(edge, values.high(), 0.5))) : edge;
}

// An object in a darker background.
Look solid_look(const Survey& survey, Preset preset, double threshold) {
  const Distribution& values = survey.values;
  const double low = values.low();
  const double edge = threshold > std::max(low, 0.0) && threshold < values.high() ? threshold : edge_of_object(survey);
  const double top = survey.quantile_above(edge, 0.99);
  const double floor = std::clamp(values.quantile(values.share_below(edge) / 2), low, edge);
  const double start = glm::mix(floor, edge, preset == Preset::mri ? 0.7 : 0.88);
  const double body = glm::mix(edge, top, 0.4);
  const bool flesh = preset == Preset::mri;
  return {.medium = {{floor, {0, 0, 0, 0}},
                     {start, flesh ? glm::dvec4(0.55, 0.32, 0.25, 0) : glm::dvec4(0.2, 0.48, 0.72, 0)},
                     {edge, flesh ? glm::dvec4(0.86, 0.64, 0.54, 0.5) : glm::dvec4(0.4, 0.74, 0.92, 0.85)},
                     {body, flesh ? glm::dvec4(0.98, 0.85, 0.75, 0.95) : glm::dvec4(0.75, 0.92, 0.97, 0.97)},
                     {top, {1, 1, 0.95, 0.98}}},
          .ramp = grey_ramp(low, top),
          .levels = {edge}};
}

// Whether the values thin out from a peak beyond `from` to a valley at `to`, which may be the lower.
bool falls_to_valley(const Distribution& values, double from, double to) {
  std::vector<float> shares = values.histogram(std::min(from, to), std::max(from, to), 8);
  if (to < from) std::ranges::reverse(shares);
  return 3 * shares.back() < *std::max_element(shares.begin() + 1, shares.end());
}

// Where bone begins: above the air, and above soft tissue or a holder where the histogram has a class for those.
double edge_of_bone(const Survey& survey) {
  const Distribution& values = survey.values;
  const double middle = survey.threshold(values.low(), values.high());
  const double lower = survey.threshold(values.low(), middle), upper = survey.threshold(middle, values.high());
  const auto share = [&](double from, double to) { return values.share_below(to) - values.share_below(from); };
  // Then what lies above `upper` is enamel or metal.
  const bool has_tissue_below =
      falls_to_valley(values, middle, lower) && share(lower, middle) > 0.1 * share(middle, upper);
  const bool has_tissue_above = falls_to_valley(values, middle, upper) && share(middle, upper) > share(upper, INFINITY);
  return has_tissue_above && !has_tissue_below ? upper : middle;
}

Look bone_look(const Survey& survey) {
  const double low = survey.values.low();
  const double edge = edge_of_bone(survey);
  const double top = survey.quantile_above(edge, 0.99);
  const double rise = 0.15 * (top - edge);
  return {.medium = {{low, {0, 0, 0, 0}},
                     {std::max(low, edge - rise), {0.6, 0.48, 0.36, 0}},
                     {edge + rise / 2, {0.95, 0.88, 0.74, 0.9}},
                     {top, {1, 1, 0.95, 0.98}}},
          .ramp = grey_ramp(low, top),
          .levels = {edge}};
}

// Air is at -1000, and metal under 100,000.
bool may_be_hounsfield(const Survey& survey) {
  return survey.volume.value_unit == "HU" || (survey.values.low() < -50 && survey.values.high() < 1e5);
}

// Values that span decades, as an electron density's do. The levels go by the share of the whole that they enclose,
// which does not depend on how much vacuum the box holds; in a crystal, which has none, by the share of the space.
Look cloud_look(const Survey& survey) {
  struct Shell {
    double enclosed, space_below, opacity;
  };
  constexpr Shell shells[] = {{0.97, 0.6, 0},    {0.9, 0.78, 0.03}, {0.7, 0.88, 0.1},
                              {0.45, 0.95, 0.3}, {0.2, 0.985, 0.7}, {0.05, 0.997, 0.9}};
  const double low = survey.values.low();
  Look look{.medium = {{low, {0, 0, 0, 0}}}};
  for (const auto& [enclosed, space_below, opacity] : shells) {
    const double by_share = survey.level_enclosing(enclosed, low, 1) + low;
    const double value = std::clamp(std::max(by_share, survey.values.quantile(space_below)), low, survey.values.high());
    look.medium.push_back(
        {value, {colour_at("ember", 0.3 + 0.115 * static_cast<double>(look.medium.size())), opacity}});
  }
  look.ramp = look.medium;
  look.levels = {look.medium[2].value};
  return look;
}

// Lobes of both signs about a neutral value. An orbital's levels are equal and opposite; a potential's suit each side.
Look signed_look(const Survey& survey, Preset preset) {
  const Distribution& values = survey.values;
  const bool orbital = preset == Preset::orbital;
  const double zero = orbital ? 0 : survey.neutral();
  // The share of the box that each sign's lobes fill. A crystal has no vacuum, and its deep wells get more than the
  // shallow rise between them.
  const double lean =
      std::clamp(std::sqrt(std::abs(zero - values.low()) / (std::abs(values.high() - zero) + 1e-300)), 0.4, 2.5);
  const glm::dvec2 filled = survey.volume.periodic ? 0.07 * glm::dvec2(lean, 1 / lean) : glm::dvec2(0.025);
  glm::dvec2 reach(zero - values.quantile(filled[0]), values.quantile(1 - filled[1]) - zero);
  if (orbital)
    reach = glm::dvec2(std::max({survey.level_enclosing(0.75, 0, 2), -values.quantile(0.08), values.quantile(0.92)}));
  // A side that the field barely has stays empty, rather than showing its noise. A molecule's negative
  // potential is real, and yet far weaker than the positive one at its nuclei.
  const double widest = std::max(reach[0], reach[1]);
  const double faintest = !orbital && zero == 0 && survey.has_negative_part() ? 0.002 : 0.05;
  reach = glm::max(reach, widest > 0 ? faintest * widest : (values.high() - values.low()) / 4);

  // Chemists draw a negative potential red.
  const std::string_view map = orbital ? "blue-red" : "red-blue";
  // Each row is a share of the reach, a strength of colour and an opacity. Atoms show through the lobes around them.
  const double inside = survey.volume.atoms.empty() ? 0.6 : 0.07;
  const glm::dvec3 shells[] = {{0.6, 0.3, 0}, {0.92, 0.6, 0.01}, {1, 0.75, 0.5}, {1.15, 0.85, inside}, {2, 1, inside}};
  Look look{.medium = {{zero, {colour_at(map, 0.5), 0}}}, .levels = {zero - reach[0], zero + reach[1]}};
  for (const glm::dvec3& shell : shells) {
    look.medium.insert(look.medium.begin(), {zero - shell.x * reach[0], {colour_at(map, 0.5 - shell.y / 2), shell.z}});
    look.medium.push_back({zero + shell.x * reach[1], {colour_at(map, 0.5 + shell.y / 2), shell.z}});
  }
  look.ramp = look.medium;
  return look;
}

Look labels_look(const Survey& survey, const LabelColours& colours) {
  std::vector<double> labels(survey.labels().begin(), survey.labels().end());
  if (labels.empty())
    std::ranges::transform(survey.values.values(), std::back_inserter(labels),
                           [](double value) { return std::round(value); });
  // Another frame may have other labels, so every small number gets its colour.
  const double most = survey.volume.statistics.max;
  for (int label = 0; label <= std::min(most, 255.0); ++label) labels.push_back(label);
  // A label that the preview lacks must not pass for one that it has.
  const bool may_lack_some = survey.volume.is_streamed() && survey.volume.quantity != Quantity::mask;
  if (may_lack_some) {
    for (const auto& each : colours) labels.push_back(static_cast<double>(each.first));
    for (const double label : std::vector(labels)) labels.insert(labels.end(), {label == 0 ? 0 : label - 1, label + 1});
  }
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());

  constexpr double opacity = 0.95;
  const size_t most_labels = colours.empty() ? 1024 : 8000;
  if (!survey.labels().empty() &&
      (labels.size() > most_labels || most > 0x1p52 || (may_lack_some && colours.empty()))) {
    const glm::dvec4 clear(0), solid(1, 1, 1, opacity);
    const std::vector<Knot> knots{
        {-0.5, solid}, {-0.5, clear}, {0.5, clear}, {0.5, solid}, {std::max(most, 1.0), solid}};
    return {.medium = knots, .ramp = knots, .levels = {0.5}, .label_colours = true};
  }
  labels.resize(std::min<size_t>(labels.size(), 8000));
  Look look{.levels = {0.5}};
  for (size_t i = 0; i < labels.size(); ++i) {
    const auto own = colours.find(labels[i]);
    const glm::dvec3 colour =
        own != colours.end() ? own->second : label_colour(std::llround(std::fmod(labels[i], 1e9)));
    const auto rgba = labels[i] == 0 ? glm::dvec4(0) : glm::dvec4(colour, opacity);
    look.medium.push_back({i == 0 ? labels[i] - 0.5 : look.medium.back().value, rgba});
    look.medium.push_back({i + 1 == labels.size() ? labels[i] + 0.5 : labels[i] / 2.0 + labels[i + 1] / 2.0, rgba});
  }
  look.ramp = look.medium;
  return look;
}

// Where most voxels are missing, a threshold or a mask has taken away the background.
bool is_thresholded(const Volume& volume) {
  const double share = static_cast<double>(volume.statistics.missing) / static_cast<double>(voxel_count(volume.dims));
  return volume.quantity == Quantity::unknown && share > (volume.statistics.min < 0 ? 0.5 : 0.9);
}

Look grey_look(const Survey& survey) {
  const double low = survey.values.low();
  const double high = survey.values.high();
  Look look{.medium = {{low, {0, 0, 0, 0}}, {high, {1, 1, 1, 0.2}}},
            .ramp = grey_ramp(low, high),
            .levels = {(low + high) / 2}};
  // A volume that is all one negative value would otherwise be clear and black.
  if (high == 0 && survey.values.quantile(0.99) == low) {
    std::swap(look.medium[0].rgba, look.medium[1].rgba);
    std::swap(look.ramp[0].rgba, look.ramp[1].rgba);
  }
  return look;
}

// `make` takes high values for matter. Where the file means low ones, it is shown the values negated.
Look upright(const Survey& survey, const std::function<Look(const Survey&)>& make) {
  if (!survey.volume.inverted) return make(survey);
  Survey negated = survey;
  negated.values = survey.values.negated();
  Look look = make(negated);
  for (std::vector<Knot>* knots : {&look.medium, &look.ramp}) {
    std::ranges::reverse(*knots);
    for (Knot& knot : *knots) knot.value = -knot.value;
  }
  std::ranges::transform(look.levels, look.levels.begin(), std::negate());
  return look;
}

// Five figures of the knots' span, so that saved scenes and copied commands can be read.
void round_values(std::vector<Knot>& knots, std::vector<double>* levels) {
  const double span = knots.back().value - knots.front().value;
  if (!(span > 1e-20 && span < 1e20)) return;
  const double per_unit = std::pow(10, 4 - std::floor(std::log10(span)));
  const auto rounded = [&](double value) { return std::round(value * per_unit) / per_unit; };
  for (Knot& knot : knots) knot.value = rounded(knot.value);
  if (levels) std::ranges::transform(*levels, levels->begin(), rounded);
}

}  // namespace

Look map_look(const Survey& survey, double threshold) {
  const Statistics& range = survey.volume.statistics;
  const double peak = range.min == 0 && range.max == 0 ? 1 : std::max(-range.min, range.max);
  double least = std::min(peak, least_positive(survey.held.view()));
  for (const double value : survey.values.values()) least = value < 0 ? std::min(least, -value) : least;

  // Each row is a size and its opacity. What has passed a threshold, here or before it was saved, is solid. Otherwise
  // the opacity grows so slowly at first that the peaks show through the noise.
  std::vector<glm::dvec2> rows;
  if (threshold > 0) {
    rows = {{std::min(1e-6 * peak, threshold / 2), 0.9}, {peak, 0.9}};
  } else if (least > 0.05 * peak || is_thresholded(survey.volume)) {
    rows = {{0.4 * least, 0}, {0.5 * least, 0.9}, {peak, 0.9}};
  } else {
    for (const double share : {0.01, 0.03, 0.06, 0.125, 0.25, 0.375, 0.5, 0.75, 1.0})
      rows.emplace_back(share * peak, 0.9 * std::pow(share, 3));
  }
  Look look{.preset = Preset::orbital,
            .medium = {{0, {0, 0, 0, 0}}},
            .opacity_length = rounded_to_figures(survey.size / 100, 3),
            .by_sign = true};
  for (const double sign : {-1.0, 1.0}) {
    if (sign < 0 ? range.min >= 0 : range.max <= 0 && range.min < 0) continue;
    for (const glm::dvec2& row : rows)
      look.medium.push_back({sign * row.x, {colour_at(sign < 0 ? "blue-cyan" : "red-yellow", row.x / peak), row.y}});
    const double extreme = std::abs(sign < 0 ? range.min : range.max);
    look.levels.push_back(sign * (threshold > 0 ? threshold : (std::min(least, extreme) + extreme) / 2));
  }
  std::ranges::sort(look.medium, {}, &Knot::value);
  look.ramp = look.medium;
  return look;
}

Preset preset_for(const Survey& survey) {
  const Volume& volume = survey.volume;
  const Distribution& values = survey.values;
  if (volume.quantity == Quantity::labels) return Preset::labels;
  if (is_thresholded(volume) || volume.quantity == Quantity::statistic) return Preset::orbital;
  if (values.commonest() != 0 && values.quantile(0.002) == values.quantile(0.998) && values.low() * values.high() == 0)
    return Preset::grey;
  switch (volume.quantity) {
    case Quantity::orbital:
      return Preset::orbital;
    case Quantity::potential:
      return Preset::potential;
    case Quantity::density_map:
      return Preset::density;
    case Quantity::mri:
      return Preset::mri;
    case Quantity::ct:
      if (values.low() < -50 && values.high() > 250 && values.high() < 1e5 && !volume.inverted) return Preset::ct;
      break;
    default:
      break;
  }
  if (!volume.atoms.empty() || volume.quantity == Quantity::electron_density) {
    if (survey.is_signed()) return Preset::orbital;
    return survey.has_negative_part() ? Preset::potential : Preset::cloud;
  }
  if (survey.is_signed()) return Preset::orbital;
  return volume.space == Space::none ? Preset::density : Preset::mri;
}

Look look_of(Preset preset, const Survey& survey, double threshold, const LabelColours& colours) {
  if (preset == Preset::automatic) {
    preset = preset_for(survey);
    const bool has_shells = preset == Preset::cloud || preset == Preset::potential || preset == Preset::orbital;
    if (is_thresholded(survey.volume) || survey.volume.quantity == Quantity::statistic || (has_shells && threshold > 0))
      return map_look(survey, threshold);
  }
  Look look = [&] {
    switch (preset) {
      case Preset::ct:
      case Preset::ct_lung:
        return ct_look(preset);
      case Preset::ct_bone:
        return may_be_hounsfield(survey) ? ct_look(preset) : upright(survey, bone_look);
      case Preset::bone:
        return upright(survey, bone_look);
      case Preset::mri:
      case Preset::density:
        return upright(survey, [&](const Survey& seen) { return solid_look(seen, preset, threshold); });
      case Preset::cloud:
        return cloud_look(survey);
      case Preset::potential:
      case Preset::orbital:
        return signed_look(survey, preset);
      case Preset::labels:
        return labels_look(survey, colours);
      default:
        return upright(survey, grey_look);
    }
  }();
  look.preset = preset;
  look.opacity_length = rounded_to_figures(survey.size / 100, 3);
  if (preset == Preset::labels) return look;
  round_values(look.medium, &look.levels);
  round_values(look.ramp, nullptr);
  return look;
}

}  // namespace splinecast
