#include <algorithm>

#include "base/text.h"
#include "scene/appearance.h"
#include "scene/box.h"
#include "scene/transfer.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void knot_fields(Controls& ui, TransferGraph& graph, Layer& layer) {
  Transfer& transfer = layer.transfer;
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
  ImGui::BeginDisabled(layer.colour || !layer.colour_map.empty());
  if (ui.colour("#colour", colour, "The selected knot's colour. It counts while Colours is \"preset\".", square))
    rgba = {colour, rgba.a};
  ImGui::EndDisabled();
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

void transfer_files(Context& context, const std::string& stem, size_t layer) {
  Controls::row("File");
  const float width = Controls::share_of_row(2);
  if (context.ui.button("Load…", "Take the transfer function from a file or a saved scene.", width)) {
    context.file_request = {FileRequest::Kind::file, "Load a transfer function",
                            [=](const std::string& path) { return action::LoadTransfer{path, layer}; }};
  }
  ImGui::SameLine();
  if (context.ui.button("Save…", "Write the transfer function to a file, which --transfer takes too.", width)) {
    context.file_request = {FileRequest::Kind::save, "Save the transfer function",
                            [=](const std::string& path) { return action::SaveTransfer{path, layer}; },
                            stem + "-transfer.json"};
  }
}

}  // namespace

void transfer_section(Context& context, Document& document, size_t index, TransferGraph& graph) {
  Controls& ui = context.ui;
  Layer& layer = document.scene.layers[index];
  if (!ui.section("Transfer function", "The colour and opacity of each of the layer's values.", false,
                  printable(layer.name)))
    return;
  const Controls::Scope scope(ui, "Transfer");
  Transfer& transfer = layer.transfer;
  const OpenFrame& frame = document.frame(index);
  const Distribution& values = frame.survey->values;
  graph.draw(ui, transfer, medium_transfer(layer), {frame.survey, &values},
             draws_surfaces(document.scene, index) ? layer.iso : std::vector<double>());
  knot_fields(ui, graph, layer);
  window_and_level(ui, transfer, graph);
  const double finest = document.volume().finest_spacing();
  const double size = Box(document.scene, document.volume()).diagonal();
  ui.slider("Length", transfer.opacity_length,
            range_for("opacity-length", std::min(finest / 10, size / 1000), 2 * size, true),
            "The depth, in world units, over which a knot's opacity is absorbed. Longer is more transparent.");
  const double steep = (values.high() - values.low()) / frame.volume->finest_spacing() / 4;
  ui.slider("Fade flat", layer.gradient_opacity, range_for("gradient-opacity", 0, steep), help_for("gradient-opacity"));
  if (transfer.label_colours || frame.volume->quantity == Quantity::labels) {
    ui.toggle("A colour for every label", transfer.label_colours, "The knots then give only the opacity.");
  } else {
    ui.toggle("Grey slices", layer.grey_slices, help_for("grey-slices"));
  }
  transfer_files(context, document.stem(), index);
}

}  // namespace splinecast::ui
