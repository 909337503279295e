#include <fmt/core.h>

#include <cmath>
#include <glm/matrix.hpp>

#include "base/text.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"

namespace splinecast::ui {
namespace {

std::string three_numbers(glm::dvec3 v) { return fmt::format("{:.5g},  {:.5g},  {:.5g}", v.x, v.y, v.z); }

std::string gradient_unit(const Volume& volume) {
  return value_unit(volume).empty() ? "per " + length_unit(volume) : value_unit(volume) + "/" + length_unit(volume);
}

void reading_row(const std::string& label, const std::string& text) {
  write(label, colours::dim);
  ImGui::SameLine(px(87));
  write(text);
}

void probe_card(Context& context) {
  Controls& ui = context.ui;
  Measurements& measurements = context.work.measurements;
  const Volume& volume = *context.work.volume.volume;
  const Reading& reading = measurements.reading;
  const Controls::Scope scope(ui, "Probe");
  const bool inside = std::isfinite(reading.value);

  Controls::row("Value");
  write(inside ? with_unit(fmt::format("{:.6g}", reading.value), value_unit(volume)) : "none here", colours::accent,
        Font::strong);
  align_right(px(60) + ImGui::GetStyle().ItemSpacing.x + ImGui::GetFrameHeight());
  if (ui.button("Copy", "Copy x, y, z, the value and the gradient, in full.", px(60))) {
    context.actions.emplace_back(action::Copy{fmt::format("{},{},{},{:.9g},{:.9g},{:.9g},{:.9g}", reading.position.x,
                                                          reading.position.y, reading.position.z, reading.value,
                                                          reading.gradient.x, reading.gradient.y, reading.gradient.z)});
  }
  ImGui::SameLine();
  const bool closed = ui.close_button("Close", "Put the probe away.");
  if (inside) reading_row("Gradient", with_unit(three_numbers(reading.gradient), gradient_unit(volume)));
  if (measurements.overlay_value && std::isfinite(*measurements.overlay_value)) {
    reading_row("Overlay", with_unit(fmt::format("{:.6g}", *measurements.overlay_value),
                                     value_unit(*context.work.overlay.volume)));
  }
  const glm::dvec3 voxel = glm::inverse(volume.world_from_voxel) * glm::dvec4(reading.position, 1);
  reading_row("Voxel", fmt::format("{:.2f},  {:.2f},  {:.2f}", voxel.x, voxel.y, voxel.z));
  if (ui.triple("Position", *measurements.point, "In the file's world coordinates, in " + length_unit(volume) + ".")) {
    context.work.scene.crosshair = *measurements.point;
  }
  if (closed) measurements.point.reset();
}

void profile_plots(Context& context) {
  Measurements& measurements = context.work.measurements;
  const Volume& volume = *context.work.volume.volume;
  const double length = glm::distance(measurements.line->front(), measurements.line->back());
  Plot values{value_unit(volume).empty() ? "Value" : "Value, " + value_unit(volume), length_unit(volume), 0, length};
  Plot forces{"Force along the line, " + gradient_unit(volume), length_unit(volume), 0, length};
  for (const Profile& profile : measurements.profiles) {
    const Curve empty{std::string(name(profile.filter)),
                      profile.filter == Filter::linear ? colours::red : colours::green};
    Curve& value = values.curves.emplace_back(empty);
    Curve& force = forces.curves.emplace_back(empty);
    for (size_t i = 0; i < profile.readings.size(); ++i) {
      value.points.emplace_back(profile.distance(i), profile.readings[i].value);
      force.points.emplace_back(profile.distance(i), profile.force(i));
    }
  }
  const glm::vec2 size(Controls::share_of_row(2) - px(6), px(140));
  const std::optional<double> on_values = draw_plot(values, size);
  context.ui.describe("Values", "The field along the line, from its white end.");
  ImGui::SameLine(0, px(18));
  const std::optional<double> on_forces = draw_plot(forces, size);
  context.ui.describe("Forces",
                      "Minus the field's slope along the line. With linear it jumps at every face of a cell.");
  measurements.marked_distance = on_values ? on_values : on_forces;
}

void line_card(Context& context) {
  Controls& ui = context.ui;
  Workspace& work = context.work;
  Measurements& measurements = work.measurements;
  const Controls::Scope scope(ui, "Line");
  ImGui::AlignTextToFramePadding();
  write(fmt::format("{:.5g} {}", glm::distance(measurements.line->front(), measurements.line->back()),
                    length_unit(*work.volume.volume)),
        colours::green, Font::strong);
  const float buttons = px(80) + ImGui::GetStyle().ItemSpacing.x + ImGui::GetFrameHeight();
  for (size_t end = 0; end < 2 && ImGui::GetWindowWidth() > px(740); ++end) {
    const Controls::Scope end_scope(ui, end == 0 ? "from" : "to");
    ImGui::SameLine(0, px(14));
    write(end == 0 ? "from" : "to", colours::dim);
    for (int axis = 0; axis < 3; ++axis) {
      ImGui::SameLine(0, px(4));
      ui.number({'#', "xyz"[axis]}, (*measurements.line)[end][axis], "In the file's world coordinates.", px(62));
    }
  }
  align_right(buttons);
  if (ui.button("Export…", "Save the position, value and force at each point as CSV.", px(80))) {
    work.file_request = {FileRequest::Kind::save, "Export the line",
                         [text = profiles_as_csv(measurements.profiles)](const std::string& path) {
                           return action::SaveText{path, text};
                         },
                         work.stem() + "-line.csv"};
  }
  ImGui::SameLine();
  const bool closed = ui.close_button("Close", "Put the line away.");
  profile_plots(context);
  if (closed) measurements.line.reset();
}

}  // namespace

void measure_cards(Context& context, CardStack& stack) {
  const Measurements& measurements = context.work.measurements;
  if (measurements.line && !measurements.profiles.empty()) stack.add("line", 880, [&] { line_card(context); });
  if (measurements.point) stack.add("probe", 400, [&] { probe_card(context); });
}

}  // namespace splinecast::ui
