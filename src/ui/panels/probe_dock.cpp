#include <fmt/core.h>

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/text.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void reading_cell(const std::string& label, const std::string& text) {
  ImGui::SameLine(0, px(20));
  write(label, colours::dim);
  ImGui::SameLine();
  write(text);
}

// In columns that stand still while the probe moves.
void layer_readings(const Document& document, const std::vector<LayerReading>& readings, size_t columns) {
  const float left = ImGui::GetCursorPosX();
  const float width = ImGui::GetContentRegionAvail().x / static_cast<float>(columns);
  for (size_t i = 0; i < readings.size(); ++i) {
    const auto& [layer, reading, text] = readings[i];
    if (layer >= document.scene.layers.size()) break;  // it was removed in this frame
    if (i % columns > 0) ImGui::SameLine(left + width * static_cast<float>(i % columns));
    const std::string name = shortened(printable(document.scene.layers[layer].name), 0.45F * width);
    write(name, colours::dim);
    ImGui::SameLine(0, px(10));
    write(text.empty() ? "none here"
                       : shortened_at_end(printable(text), width - text_size(name).x - px(20), Font::strong),
          text.empty() ? colours::faint : colours::accent, Font::strong);
    const glm::dvec3 slope = reading.gradient;
    if (readings.size() > 1 || text.empty() || document.scene.layers[layer].filter == Filter::nearest) continue;
    reading_cell("Gradient", fmt::format("{:.5g},  {:.5g},  {:.5g} {}", slope.x, slope.y, slope.z,
                                         gradient_unit(document.volume(layer))));
  }
}

std::string readings_as_csv(glm::dvec3 position, const std::vector<LayerReading>& readings) {
  std::string row = fmt::format("{},{},{}", position.x, position.y, position.z);
  for (const auto& [layer, reading, text] : readings) {
    row += reading.label ? fmt::format(",{:.0f}", *reading.label) : fmt::format(",{:.9g}", reading.value);
    row += fmt::format(",{:.9g},{:.9g},{:.9g}", reading.gradient.x, reading.gradient.y, reading.gradient.z);
  }
  return row;
}

void position_row(Context& context, Scene& scene, const Volume& volume, const ViewState& view,
                  const std::vector<LayerReading>& readings) {
  if (context.ui.triple("Position", *scene.probe,
                        "In the first layer's world coordinates, in " + length_unit(volume) + ".", px(78))) {
    move_crosshair(scene, view.panes, *scene.probe);
  }
  const glm::dvec3 voxel = glm::inverse(volume.world_from_voxel) * glm::dvec4(*scene.probe, 1);
  if (ImGui::GetWindowWidth() > px(620))
    reading_cell("Voxel", fmt::format("{:.2f},  {:.2f},  {:.2f}", voxel.x, voxel.y, voxel.z));
  align_right(px(66) + ImGui::GetFrameHeight());
  if (context.ui.button("Copy", "Copy x, y and z, then each layer's value and gradient, in full.", px(60)))
    context.actions.emplace_back(action::Copy{readings_as_csv(*scene.probe, readings)});
}

}  // namespace

void probe_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room) {
  Scene& scene = document.scene;
  if (!scene.probe && view.tool != Tool::probe) return;
  const auto columns = static_cast<size_t>(std::clamp(room.size().x / px(290), 1.0F, 4.0F));
  size_t read = 0;
  for (size_t i = 0; i < scene.layers.size(); ++i) read += scene.layers[i].visible || paints_surfaces(scene, i);
  const size_t rows = (read + columns - 1) / columns;
  const Dock dock("probe", room, static_cast<float>(38 + 21 * rows));
  const Controls::Scope scope(context.ui, "Probe");
  ImGui::AlignTextToFramePadding();
  if (scene.probe) {
    position_row(context, scene, document.volume(), view, measurements.readings());
  } else {
    write("Click on the volume or in a slice.", colours::dim);
  }
  align_right(ImGui::GetFrameHeight());
  if (context.ui.icon_button("Close", Icon::cross, "Put the probe away.")) {
    scene.probe.reset();
    if (view.tool == Tool::probe) view.tool = Tool::look;
  }
  layer_readings(document, measurements.readings(), columns);
}

}  // namespace splinecast::ui
