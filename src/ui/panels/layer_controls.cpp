#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "data/frame_choice.h"
#include "data/meaning.h"
#include "document/edits.h"
#include "document/playing.h"
#include "document/presets.h"
#include "scene/colour_map.h"
#include "scene/transfer.h"
#include "spline/device_grid.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void volume_facts(Controls& ui, const Volume& volume) {
  const glm::dvec3 spacing = volume.spacing();
  const std::string steps = brief(spacing.x) == brief(spacing.y) && brief(spacing.y) == brief(spacing.z)
                                ? brief(spacing.x)
                                : fmt::format("{} × {} × {}", brief(spacing.x), brief(spacing.y), brief(spacing.z));
  const float width = ImGui::GetContentRegionAvail().x;
  write(shortened(fmt::format("{} × {} × {}  ·  {} {}  ·  {}", volume.dims.x, volume.dims.y, volume.dims.z, steps,
                              length_unit(volume), volume.stored_type_name()),
                  width, Font::small),
        colours::dim, Font::small);
  const Statistics& values = volume.statistics;
  ui.describe("Volume", fmt::format("{}, values from {:.6g} to {}, mean {:.6g}; {} voxels missing.", volume.format,
                                    values.min, with_unit(fmt::format("{:.6g}", values.max), value_symbol(volume)),
                                    values.mean, values.missing));
}

void component_list(Context& context, Source source, size_t layer, const GridInfo& grid) {
  if (place_counts(grid).x < 2) return;
  const bool named = std::ranges::any_of(grid.axes, [](const FrameAxis& axis) { return !axis.names.empty(); });
  std::vector<Choice> choices;
  for (const std::string& each : channel_names(grid)) choices.push_back({named ? printable(each) : "number " + each});
  const char* label = grid.count(FrameAxis::Kind::channel) > 1 ? "Channel"
                      : grid.quantity == Quantity::orbital     ? "Orbital"
                                                               : "Frame";
  const glm::ivec2 place = chosen_place(source.options, grid);
  if (const auto chosen =
          context.ui.list(label, choices[place.x].label, choices,
                          "Which of the file's channels, orbitals, echoes or components this layer shows.")) {
    choose_place(source.options, grid, {static_cast<int>(*chosen), place.y});
    context.actions.emplace_back(action::ChangeSource{source, layer});
  }
}

void preset_list(Controls& ui, Document& document, size_t layer) {
  const auto presets = Controls::choices_of(
      preset_names(),
      {"The one that suits this volume's kind and histogram.",
       "Vessels and bone inside translucent skin, in Hounsfield units.", "Bone alone.", "The lungs and their vessels.",
       "Bone, found in the histogram, for micro-CT in any unit.", "The object's surface, in flesh tones.",
       "The object's surface, in blues, as for a cryo-EM map.", "Nested shells of an electron density.",
       "Negative regions red, and positive ones blue.", "Lobes at equal and opposite levels.",
       "A colour for each whole number, as in an atlas.", "A plain ramp."});
  if (const auto preset = ui.list("Preset", is_preset_edited(document, layer) ? "custom" : document.presets[layer].name,
                                  presets, "Colours and opacities, fitted to this layer's histogram.")) {
    ui.attempt([&] { choose_preset(document, layer, preset_names()[*preset]); });
  }
}

void colour_list(Controls& ui, Layer& layer) {
  std::vector<Choice> choices{{"preset", "The colours of the transfer function."},
                              {"one colour", "The same colour for every value."}};
  for (const std::string_view map : colour_map_names())
    choices.push_back({.label = std::string(map), .ramp = [map](double share) { return colour_at(map, share); }});
  const bool plain = layer.colour && layer.colour_map.empty();
  Controls::row("Colours");
  const float width = ImGui::GetContentRegionAvail().x - (plain ? px(70) : 0);
  if (const auto chosen =
          ui.list("#Colours", layer.colour_map.empty() ? choices[plain].label : layer.colour_map, choices,
                  "The preset's colours, one colour, or a colour map that is spread over the range.", width)) {
    layer.colour_map = *chosen > 1 ? choices[*chosen].label : "";
    layer.colour = *chosen == 1 ? layer.colour.value_or(glm::dvec3(1, 0.6, 0.2)) : std::optional<glm::dvec3>();
  }
  if (!plain || !layer.colour) return;
  ImGui::SameLine();
  ui.colour("#Colour", *layer.colour, "The layer's colour.");
}

void range_fields(Controls& ui, Layer& layer) {
  Controls::row("Range");
  const Controls::Scope scope(ui, "Range");
  const std::vector<Knot>& knots = layer.transfer.knots;
  glm::dvec2 range = layer.range.value_or(glm::dvec2(knots.front().value, knots.back().value));
  const float width = Controls::share_of_row(2) - px(14);
  bool changed = ui.number("#low", range.x, "The value at the start of the colours.", width);
  ImGui::SameLine();
  changed |= ui.number("#high", range.y, "The value at the end of the colours.", width);
  if (changed && range.x != range.y) layer.range = glm::clamp(range, -largest_value, largest_value);
  if (!layer.range) return;
  ImGui::SameLine();
  if (ui.icon_button("Reset", Icon::cross, "Go back to the transfer function's own range.")) layer.range.reset();
}

void voxel_controls(Context& context, Document& document, size_t index, LayerEditing& editing) {
  Controls& ui = context.ui;
  const Volume& volume = document.volume(index);
  volume_facts(ui, volume);
  component_list(context, document.scene.layers[index].source, index, volume);
  const Layer& shown = document.scene.layers[index];
  const bool labels =
      volume.quantity == Quantity::labels || (is_categorical(volume.quantity) && shown.filter == Filter::nearest);
  const bool only_paints = !shown.visible && paints_surfaces(document.scene, index);
  size_t surfaces = index == 0 ? document.scene.mode == Mode::iso : !document.scene.layers[index].iso.empty();
  if ((volume.quantity != Quantity::labels || surfaces) && !only_paints &&
      ui.segments(
          "Draw as",
          {{"volume", "A medium that absorbs and gives off light."}, {"surfaces", "Iso-surfaces at chosen levels."}},
          surfaces)) {
    ui.attempt([&] { choose_surfaces(document, index, surfaces); });
  }
  if (surfaces) surface_controls(ui, document, index, editing.levels_in_sigma);
  if (!labels || document.presets[index].name != "auto") preset_list(ui, document, index);

  Layer& layer = document.scene.layers[index];
  if (labels) label_controls(context, layer, index, document.survey(index), editing.label_search);
  colour_list(ui, layer);
  if (!labels && !(surfaces && layer.colour_map.empty())) range_fields(ui, layer);
  if (!labels && !surfaces) {
    const double largest = std::max(std::abs(volume.statistics.min), std::abs(volume.statistics.max));
    ui.slider("Threshold", layer.threshold, range_for("threshold", 0, largest), help_for("threshold"));
  }
  ui.slider("Opacity", layer.opacity, range_for("opacity", 0, 1), help_for("opacity"));
  if (!surfaces && !only_paints && document.scene.layers.size() > 1) {
    ui.segments(
        "Blend",
        Controls::choices_of(names_of(Blend{}), {"The layer hides what lies behind it.",
                                                 "Its light adds to that of the other layers, as in fluorescence."}),
        layer.blend);
  }
  filter_list(ui, "Filter", layer.filter, volume);
  if (!compatible(layer.filter, document.device.fetch)) document.device.fetch = Fetch::automatic;
}

void atom_controls(Controls& ui, Layer& layer, const Volume& volume) {
  if (volume.atoms.empty() && !volume.cell) return;
  const Controls::Scope scope(ui, "Atoms");
  if (!volume.atoms.empty()) {
    auto styles = Controls::choices_of(names_of(AtomStyle{}),
                                       {"Small balls joined by bonds.", "The bonds alone.", "Space-filling spheres.",
                                        "A tube along each chain of a protein or nucleic acid."});
    styles[static_cast<size_t>(AtomStyle::backbone)].enabled = std::ranges::any_of(volume.atoms, &Atom::on_trace);
    styles.push_back({"none", "Hide the atoms."});
    if (const auto style =
            ui.list("Atoms", layer.atoms ? name(layer.atom_style) : "none", styles, "How the atoms are drawn.")) {
      layer.atoms = *style + 1 < styles.size();
      if (layer.atoms) layer.atom_style = static_cast<AtomStyle>(*style);
    }
  }
  const bool has_bonds = layer.atoms && !volume.atoms.empty();
  if (has_bonds || volume.cell) Controls::row("Show");
  if (has_bonds) ui.toggle("Bonds", layer.bonds, help_for("bonds"));
  if (has_bonds && volume.cell) ImGui::SameLine(0, px(16));
  if (volume.cell) ui.toggle("Cell", layer.cell, help_for("cell"));
}

}  // namespace

void filter_list(Controls& ui, const std::string& label, Filter& filter, const Volume& volume, float width) {
  auto filters = Controls::choices_of(
      names_of(Filter{}),
      {"", "Prefiltered cubic B-spline: through the samples, with a smooth gradient.",
       "The same for the values' logarithm. It stays positive beside the sharp peaks of a density.",
       "Through the samples, and local: it rings less near sharp peaks.", "Smooths, and never overshoots.",
       "Only for sampling and particles.", "Trilinear, as in most viewers.", "The nearest voxel, for labels."});
  const Filter automatic = picture_filter(volume);
  filters[static_cast<size_t>(Filter::quintic)].enabled = false;
  filters[0].tip = fmt::format("The one that suits this volume: {}.", name(automatic));
  if (const auto chosen = ui.list(label, name(filter), filters, "How values between the samples are found.", width)) {
    filter = *chosen == 0 ? automatic : static_cast<Filter>(*chosen);
  }
}

void layer_controls(Context& context, Document& document, size_t layer, LayerEditing& editing) {
  Controls& ui = context.ui;
  const Volume& volume = document.volume(layer);
  ImGui::PushID(static_cast<int>(layer));  // each layer's list of labels keeps its own place
  const auto name = ui.field("Name", document.scene.layers[layer].name,
                             "The layer's name in the list, the probe and the colour bars.");
  if (name && !name->empty()) document.scene.layers[layer].name = *name;
  if (volume.has_voxels) voxel_controls(context, document, layer, editing);
  atom_controls(ui, document.scene.layers[layer], volume);
  ImGui::PopID();
  if (!volume.has_voxels) return;
  transfer_section(context, document, layer, editing.graph);
  values_section(context, document.scene, layer, volume);
}

}  // namespace splinecast::ui
