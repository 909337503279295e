#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/numbers.h"
#include "base/text.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

std::string quantity_in_words(Quantity quantity) {
  if (quantity == Quantity::unknown) return "Unknown kind";
  if (quantity == Quantity::ct) return "CT";
  if (quantity == Quantity::mri) return "MRI";
  std::string words(name(quantity));
  std::ranges::replace(words, '-', ' ');
  words[0] = static_cast<char>(std::toupper(words[0]));
  return words;
}

void quantity_list(Controls& ui, ReadOptions& options) {
  std::vector<Choice> choices = Controls::choices_of(names_of(Quantity{}));
  choices.insert(choices.begin(), {"auto", "Decide from the header, and then from the values."});
  if (const auto chosen = ui.list("Quantity", options.quantity ? name(*options.quantity) : "auto", choices,
                                  "What the values are. It decides the filter and the preset.")) {
    options.quantity = *chosen == 0 ? std::nullopt : std::optional(static_cast<Quantity>(*chosen - 1));
  }
}

void missing_controls(Controls& ui, ReadOptions& options, const Volume& volume) {
  size_t kind = options.missing.empty() ? 0 : options.missing == "none" ? 1 : 2;
  if (ui.segments("Missing",
                  {{"auto", "Leave out NaN, what the file declares as missing, and the usual fill values."},
                   {"none", "Leave out NaN alone."},
                   {"value", "Leave out NaN and one value of your choice."}},
                  kind)) {
    options.missing = kind == 0 ? "" : kind == 1 ? "none" : fmt::format("{}", volume.statistics.min);
  }
  if (double value = parse_number(options.missing).value_or(0);
      kind == 2 && ui.number("Value", value, "The value that stands for no data.")) {
    options.missing = fmt::format("{}", value);
  }
  if (const size_t missing = volume.statistics.missing; missing > 0) {
    write_wrapped(fmt::format("{}{} of {} voxels {} missing.", volume.is_streamed() ? "About " : "", missing,
                              voxel_count(volume.dims), missing == 1 ? "is" : "are"));
  }
}

void edge_list(Controls& ui, Scene& scene, size_t layer) {
  constexpr std::pair<Edge, const char*> edges[] = {
      {Edge::wall, "Reflect in the picture, and natural for the probe, the line and particles."},
      {Edge::reflect, "Mirrored at the box's wall. Nothing is extrapolated."},
      {Edge::natural, "The slope goes on through the wall, which suits smooth fields and forces."},
      {Edge::mirror, "Mirrored at the outermost samples."},
      {Edge::periodic, "The box is a unit cell."}};
  std::vector<Choice> choices;
  for (const auto& [edge, tip] : edges) choices.push_back({std::string(name(edge)), tip});
  Edges& own = scene.layers[layer].edges;
  const bool uniform = std::ranges::count(own, own[0]) == 3;
  const auto chosen =
      ui.list("Edges", uniform ? name(own[0]) : "by axis", choices, "How the field goes on past the walls of the box.");
  if (!chosen) return;
  own.fill(edges[*chosen].first);
  if (layer == 0 && own[0] != Edge::periodic) scene.repeat = glm::ivec3(1);
}

}  // namespace

void values_section(Context& context, Scene& scene, size_t layer, const Volume& volume) {
  Controls& ui = context.ui;
  if (!ui.section("Values",
                  "What the layer's values are, which of them stand for no data, and what lies past its walls.", false,
                  quantity_in_words(volume.quantity) + (volume.statistics.missing > 0 ? ", some missing" : ""))) {
    return;
  }
  const Controls::Scope scope(ui, "Values");
  Source chosen = scene.layers[layer].source;
  quantity_list(ui, chosen.options);
  const std::string& reason = volume.quantity_reason;
  write_wrapped(quantity_in_words(volume.quantity) + (reason.empty() ? "" : ", because " + printable(reason)) + ".");
  missing_controls(ui, chosen.options, volume);
  if (chosen != scene.layers[layer].source) context.actions.emplace_back(action::ChangeSource{chosen, layer});
  edge_list(ui, scene, layer);
}

}  // namespace splinecast::ui
