#include <fmt/core.h>

#include <cmath>
#include <glm/matrix.hpp>

#include "data/meaning.h"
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

void value_row(const Document& document, const Measurements& measurements) {
  const Volume& volume = document.volume();
  const Reading& reading = measurements.reading();
  Controls::row(is_categorical(volume.quantity) && !reading.label.empty() ? "Label" : "Value");
  const bool has_value = std::isfinite(reading.value);
  write(has_value ? reading_text(reading, volume) : "none here", colours::accent, Font::strong);
  if (const glm::dvec3 slope = reading.gradient; has_value && document.scene.filter != Filter::nearest) {
    reading_cell("Gradient",
                 fmt::format("{:.5g},  {:.5g},  {:.5g} {}", slope.x, slope.y, slope.z, gradient_unit(volume)));
  }
  if (document.overlay() && std::isfinite(measurements.overlay_reading().value)) {
    reading_cell("Overlay", reading_text(measurements.overlay_reading(), *document.overlay()));
  }
}

void position_row(Context& context, Scene& scene, const Volume& volume, const ViewState& view, const Reading& reading) {
  if (context.ui.triple("Position", *scene.probe, "In the file's world coordinates, in " + length_unit(volume) + ".",
                        px(78))) {
    move_crosshair(scene, view.panes, *scene.probe);
  }
  const glm::dvec3 voxel = glm::inverse(volume.world_from_voxel) * glm::dvec4(reading.position, 1);
  if (ImGui::GetWindowWidth() > px(620))
    reading_cell("Voxel", fmt::format("{:.2f},  {:.2f},  {:.2f}", voxel.x, voxel.y, voxel.z));
  align_right(px(60));
  if (context.ui.button("Copy", "Copy x, y, z, the value and the gradient, in full.", px(60))) {
    const std::string value = reading.label.empty() ? fmt::format("{:.9g}", reading.value) : reading.label;
    context.actions.emplace_back(action::Copy{fmt::format("{},{},{},{},{:.9g},{:.9g},{:.9g}", reading.position.x,
                                                          reading.position.y, reading.position.z, value,
                                                          reading.gradient.x, reading.gradient.y, reading.gradient.z)});
  }
}

}  // namespace

void probe_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room) {
  Scene& scene = document.scene;
  if (!scene.probe && view.tool != Tool::probe) return;
  const Dock dock("probe", room, 63);
  const Controls::Scope scope(context.ui, "Probe");
  ImGui::AlignTextToFramePadding();
  if (scene.probe) {
    value_row(document, measurements);
  } else {
    write("Click on the volume or in a slice.", colours::dim);
  }
  align_right(ImGui::GetFrameHeight());
  if (context.ui.icon_button("Close", Icon::cross, "Put the probe away.")) {
    scene.probe.reset();
    if (view.tool == Tool::probe) view.tool = Tool::look;
  }
  if (scene.probe) position_row(context, scene, document.volume(), view, measurements.reading());
}

}  // namespace splinecast::ui
