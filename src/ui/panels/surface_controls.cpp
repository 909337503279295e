#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "document/edits.h"
#include "scene/appearance.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// Each level's colour reaches half-way to the next, so that it stays when the level is moved a little.
void set_level_colour(Layer& layer, double level, glm::dvec3 colour) {
  Transfer steps;
  for (Knot knot : surface_levels(layer)) {
    if (knot.value == level) knot.rgba = {colour, 1};
    if (!steps.knots.empty()) {
      const Knot before = steps.knots.back();
      const double middle = (before.value + knot.value) / 2;
      steps.knots.insert(steps.knots.end(), {{middle, before.rgba}, {middle, knot.rgba}});
    }
    steps.knots.push_back(knot);
  }
  layer.transfer = recoloured(layer.transfer, steps);
  layer.colour.reset();
  layer.colour_map.clear();
  layer.range.reset();
}

void level_slider(Controls& ui, const std::string& label, double& level, const Survey& survey, bool in_sigma) {
  const Distribution& values = survey.values;
  const Statistics& statistics = survey.volume.statistics;
  const double zero = in_sigma ? statistics.mean : 0;
  const double unit = in_sigma ? statistics.rms : 1;
  // A density falls through several powers of ten, and its usual levels are in the lowest.
  const bool steep = !in_sigma && values.high() > 0 && values.low() > -values.high() / 100 &&
                     values.quantile(0.75) < values.high() / 20;
  Range range = range_for("iso", steep ? values.high() / 1e4 : (values.low() - zero) / unit,
                          (values.high() - zero) / unit, steep);
  range.read = [&](const std::string& text) -> std::optional<double> {
    if (const std::optional<double> plain = typed_number(text)) return plain;
    try {
      const std::vector<TypedLevel> typed = typed_levels(text);
      if (typed.size() == 1 && typed[0].in_sigma)
        return (statistics.mean + typed[0].number * statistics.rms - zero) / unit;
      return std::nullopt;
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  const float width = ImGui::GetContentRegionAvail().x - px(76 + 2 * 28);
  if (double shown = (level - zero) / unit;
      ui.slider(label, shown, range, "The value that this surface passes through. You can also type 3sigma.", width))
    level = zero + shown * unit;
}

void level_rows(Controls& ui, Layer& layer, const Survey& survey, bool in_sigma) {
  std::vector<double>& levels = layer.iso;
  for (size_t i = 0; i < levels.size(); ++i) {
    const std::string label = fmt::format("Level {}", i + 1);
    level_slider(ui, label, levels[i], survey, in_sigma);
    const Controls::Scope scope(ui, label);
    ImGui::SameLine();
    const std::vector<Knot> drawn = surface_levels(layer);
    glm::dvec3 colour = std::ranges::lower_bound(drawn, levels[i], {}, &Knot::value)->rgba;
    if (ui.colour("#Colour", colour, "This surface's colour.", ImGui::GetFrameHeight()))
      set_level_colour(layer, levels[i], colour);
    if (levels.size() == 1) break;
    ImGui::SameLine();
    if (ui.icon_button("Remove", Icon::cross, "Remove this surface."))
      levels.erase(levels.begin() + static_cast<ptrdiff_t>(i));
  }
}

void colour_by_list(Controls& ui, Document& document, size_t layer) {
  const std::vector<Layer>& layers = document.scene.layers;
  if (layers.size() == 1) return;
  std::vector<Choice> choices{{"none", "The surfaces have their own colours."}};
  for (size_t i = 0; i < layers.size(); ++i)
    choices.push_back({printable(layers[i].name), "", i != layer && document.volume(i).has_voxels});
  if (const auto chosen =
          ui.list("Colour by", choices[layers[layer].colour_by.value_or(-1) + 1].label, choices,
                  "Another layer whose values colour these surfaces, such as a potential on a density.")) {
    ui.attempt([&] {
      choose_colour_by(document, layer, *chosen == 0 ? std::nullopt : std::optional(static_cast<int>(*chosen) - 1));
    });
  }
}

}  // namespace

void surface_controls(Controls& ui, Document& document, size_t layer, bool& in_sigma) {
  const Survey& survey = document.survey(layer);
  const Distribution& values = survey.values;
  std::vector<double>& levels = document.scene.layers[layer].iso;
  if (levels.empty()) return;
  size_t unit = in_sigma;
  ui.segments("Levels",
              {{"values", "Show the levels as the file's own values."},
               {"sigma", "Show them in standard deviations above the mean."}},
              unit, ImGui::GetContentRegionAvail().x - px(76 + 28));
  in_sigma = unit == 1;
  ImGui::SameLine();
  if (ui.icon_button("Add level", Icon::plus, "Add a surface.")) {
    const bool mirror =
        levels.size() == 1 && values.low() < -std::abs(levels[0]) && values.high() > std::abs(levels[0]);
    levels.push_back(mirror ? -levels[0] : (levels.back() + values.high()) / 2);
  }
  level_rows(ui, document.scene.layers[layer], survey, in_sigma && survey.volume.statistics.rms > 0);
  colour_by_list(ui, document, layer);
}

}  // namespace splinecast::ui
