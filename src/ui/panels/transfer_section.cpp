#include <algorithm>

#include "scene/box.h"
#include "scene/colour_map.h"
#include "scene/transfer.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void knot_fields(Controls& ui, TransferGraph& graph, Transfer& transfer) {
  Controls::row("Knot");
  const Controls::Scope scope(ui, "Knot");
  const float square = ImGui::GetFrameHeight();
  const float field = Controls::share_of_row(2) - square - ImGui::GetStyle().ItemSpacing.x;
  double value = transfer.knots[graph.selected()].value;
  if (ui.number("#value", value, "The selected knot's value.", field)) graph.set_selected_value(transfer, value);
  glm::dvec4& rgba = transfer.knots[graph.selected()].rgba;
  ImGui::SameLine();
  if (ui.number("#opacity", rgba.a, "The share of light that it absorbs over the opacity length, from 0 to 1.",
                field)) {
    rgba.a = std::clamp(rgba.a, 0.0, 1.0);
  }
  ImGui::SameLine();
  glm::dvec3 colour = rgba;
  if (ui.colour("#colour", colour, "The selected knot's colour.", square)) rgba = {colour, rgba.a};
  ImGui::SameLine();
  if (ui.icon_button("Remove", Icon::cross, "Remove the selected knot.")) graph.remove_selected(transfer);
}

void window_and_level(Controls& ui, Transfer& transfer, const TransferGraph& graph) {
  WindowLevel span = window_level(transfer);
  if (span.window <= 0) return;
  const double reach = graph.high() - graph.low();
  bool changed = ui.slider("Window", span.window, {reach / 100, 3 * reach, true, reach * 1e-6, largest_value},
                           "The span of values from the first knot to the last.");
  changed |= ui.slider("Level", span.level, {graph.low(), graph.high(), false, -largest_value, largest_value},
                       "The value half-way between the first knot and the last.");
  if (changed) transfer = with_window_level(transfer, span);
}

void transfer_files(Context& context, const std::string& stem, bool of_overlay) {
  Controls::row("File");
  const float width = Controls::share_of_row(2);
  if (context.ui.button("Load…", "Take the transfer function from a file or a saved scene.", width)) {
    context.file_request = {FileRequest::Kind::file, "Load a transfer function", [=](const std::string& path) {
                              return action::LoadTransfer{path, of_overlay};
                            }};
  }
  ImGui::SameLine();
  if (context.ui.button("Save…", "Write the transfer function to a file, which --transfer takes too.", width)) {
    context.file_request = {FileRequest::Kind::save, "Save the transfer function",
                            [=](const std::string& path) {
                              return action::SaveTransfer{path, of_overlay};
                            },
                            stem + "-transfer.json"};
  }
}

}  // namespace

void transfer_controls(Context& context, Document& document, TransferGraph& graph, bool of_overlay) {
  Controls& ui = context.ui;
  Transfer& transfer = of_overlay ? document.scene.overlay.transfer : document.scene.transfer;
  const OpenFrame& frame = of_overlay ? document.volumes().overlay : document.volumes().main;
  const bool surfaces = !of_overlay && document.scene.mode == Mode::iso;
  graph.draw(ui, transfer, {frame.survey, &frame.survey->values},
             surfaces ? document.scene.iso : std::vector<double>());
  knot_fields(ui, graph, transfer);
  window_and_level(ui, transfer, graph);
  std::vector<Choice> maps = Controls::choices_of(colour_map_names());
  for (Choice& map : maps) map.ramp = [&name = map.label](double share) { return colour_at(name, share); };
  if (const auto map = ui.list("Colours", "Apply a map", maps,
                               "Spread a perceptual or diverging colour map over the knots, keeping their opacity.")) {
    transfer = with_colour_map(transfer, colour_map_names()[*map]);
  }
  if (transfer.label_colours || frame.volume->quantity == Quantity::labels) {
    ui.toggle("A colour for every label", transfer.label_colours, "The knots then give only the opacity.");
  }
  const double finest = document.volume().finest_spacing();
  ui.slider("Length", transfer.opacity_length,
            range_for("opacity-length", finest / 10, 2 * Box(document.scene, document.volume()).diagonal(), true),
            "The depth, in world units, over which a knot's opacity is absorbed. Longer is more transparent.");
  if (!of_overlay) {
    const double steep = (frame.survey->values.high() - frame.survey->values.low()) / finest / 4;
    ui.slider("Fade flat", document.scene.gradient_opacity, range_for("gradient-opacity", 0, steep),
              help_for("gradient-opacity"));
  }
  transfer_files(context, document.stem(), of_overlay);
}

void transfer_section(Context& context, Document& document, TransferGraph& graph) {
  if (!context.ui.section("Transfer function", "The colour and opacity of each value.")) return;
  const Controls::Scope scope(context.ui, "Transfer");
  transfer_controls(context, document, graph, false);
}

}  // namespace splinecast::ui
