#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "ui/model/edits.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"

namespace splinecast::ui {
namespace {

// Returns the distance under the pointer.
std::optional<double> profile_plots(Controls& ui, const Volume& volume, const std::vector<Profile>& profiles,
                                    double length, bool with_forces) {
  Plot values{value_symbol(volume).empty() ? "Value" : "Value, " + value_symbol(volume), length_unit(volume), 0,
              length};
  Plot forces{"Force along the line, " + gradient_unit(volume), length_unit(volume), 0, length};
  for (const Profile& profile : profiles) {
    const Curve empty{std::string(name(profile.filter)),
                      profile.filter == Filter::linear ? colours::red : colours::green};
    Curve& value = values.curves.emplace_back(empty);
    Curve& force = forces.curves.emplace_back(empty);
    for (size_t i = 0; i < profile.readings.size(); ++i) {
      value.points.emplace_back(profile.distance(i), profile.readings[i].value);
      force.points.emplace_back(profile.distance(i), profile.force(i));
    }
  }
  const glm::vec2 size(Controls::share_of_row(with_forces ? 2 : 1) - px(6), ImGui::GetContentRegionAvail().y);
  const std::optional<double> on_values = draw_plot(values, size);
  ui.describe("Values", "The first layer along the line, from its white end.");
  if (!with_forces) return on_values;
  ImGui::SameLine(0, px(18));
  const std::optional<double> on_forces = draw_plot(forces, size);
  ui.describe("Forces", "Minus the field's slope along the line. With linear it jumps at every face of a cell.");
  return on_values ? on_values : on_forces;
}

void line_heading(Context& context, Document& document, const std::vector<Profile>& profiles, double length) {
  Controls& ui = context.ui;
  write(fmt::format("{:.5g} {}", length, length_unit(document.volume())), colours::green, Font::strong);
  for (const auto& [label, end] : {std::pair{"from", &document.scene.line->from}, {"to", &document.scene.line->to}}) {
    if (ImGui::GetWindowWidth() < px(760)) break;
    ImGui::SameLine(0, px(14));
    write(label, colours::dim);
    ImGui::SameLine();
    ui.triple(std::string("#") + label, *end, "In the file's world coordinates.", px(62));
  }
  align_right(px(80) + ImGui::GetStyle().ItemSpacing.x + ImGui::GetFrameHeight());
  if (ui.button("Export…", "Save the position, value and force at each point as CSV.", px(80))) {
    context.file_request = {
        FileRequest::Kind::save, "Export the line",
        [text = profiles_as_csv(profiles)](const std::string& path) { return action::SaveText{path, text}; },
        document.stem() + "-line.csv"};
  }
}

}  // namespace

// It is there as soon as the tool is, so that the picture does not move while a line is being drawn.
void line_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room) {
  if (!document.scene.line && view.tool != Tool::line) return;
  const Dock dock("line", room, 180);
  const Controls::Scope scope(context.ui, "Line");
  const double length = document.scene.line ? glm::distance(document.scene.line->from, document.scene.line->to) : 0;
  const bool drawn = length > 0 && !measurements.profiles().empty();
  ImGui::AlignTextToFramePadding();
  if (drawn) {
    line_heading(context, document, measurements.profiles(), length);
  } else {
    write("Drag a line across the volume or a slice.", colours::dim);
  }
  align_right(ImGui::GetFrameHeight());
  const bool closed = context.ui.icon_button("Close", Icon::cross, "Put the line away.");
  if (drawn)
    view.marked_distance =
        profile_plots(context.ui, document.volume(), measurements.profiles(), length, offers_forces(document));
  if (closed) document.scene.line.reset();
  if (closed && view.tool == Tool::line) view.tool = Tool::look;
}

}  // namespace splinecast::ui
