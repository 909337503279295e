#include <fmt/core.h>

#include <cmath>
#include <glm/matrix.hpp>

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

void value_row(Context& context) {
  const Measurements& measurements = context.work.measurements;
  const Volume& volume = *context.work.volume.volume;
  const Reading& reading = measurements.reading();
  Controls::row("Value");
  if (!std::isfinite(reading.value)) return write("none here", colours::accent, Font::strong);
  write(with_unit(fmt::format("{:.6g}", reading.value), value_unit(volume)), colours::accent, Font::strong);
  const glm::dvec3 slope = reading.gradient;
  reading_cell("Gradient",
               fmt::format("{:.5g},  {:.5g},  {:.5g} {}", slope.x, slope.y, slope.z, gradient_unit(volume)));
  if (context.work.overlay && std::isfinite(measurements.overlay_value())) {
    reading_cell("Overlay", with_unit(fmt::format("{:.6g}", measurements.overlay_value()),
                                      value_unit(*context.work.overlay.volume)));
  }
}

void position_row(Context& context) {
  Workspace& work = context.work;
  const Volume& volume = *work.volume.volume;
  const Reading& reading = work.measurements.reading();
  if (context.ui.triple("Position", *work.scene.probe,
                        "In the file's world coordinates, in " + length_unit(volume) + ".", px(78))) {
    move_crosshair(work, *work.scene.probe);
  }
  const glm::dvec3 voxel = glm::inverse(volume.world_from_voxel) * glm::dvec4(reading.position, 1);
  if (ImGui::GetWindowWidth() > px(620))
    reading_cell("Voxel", fmt::format("{:.2f},  {:.2f},  {:.2f}", voxel.x, voxel.y, voxel.z));
  align_right(px(60));
  if (context.ui.button("Copy", "Copy x, y, z, the value and the gradient, in full.", px(60))) {
    context.actions.emplace_back(action::Copy{fmt::format("{},{},{},{:.9g},{:.9g},{:.9g},{:.9g}", reading.position.x,
                                                          reading.position.y, reading.position.z, reading.value,
                                                          reading.gradient.x, reading.gradient.y, reading.gradient.z)});
  }
}

}  // namespace

void probe_dock(Context& context, Rect& room) {
  Workspace& work = context.work;
  if (!work.scene.probe && work.tool != Tool::probe) return;
  const Dock dock("probe", room, 63);
  const Controls::Scope scope(context.ui, "Probe");
  ImGui::AlignTextToFramePadding();
  if (work.scene.probe) {
    value_row(context);
  } else {
    write("Click on the volume or in a slice.", colours::dim);
  }
  align_right(ImGui::GetFrameHeight());
  if (context.ui.close_button("Close", "Put the probe away.")) {
    work.scene.probe.reset();
    if (work.tool == Tool::probe) work.tool = Tool::look;
  }
  if (work.scene.probe) position_row(context);
}

}  // namespace splinecast::ui
