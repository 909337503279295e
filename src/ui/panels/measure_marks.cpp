#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "ui/model/edits.h"
#include "ui/panels/pane_space.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void line_marks(Context& context, const PaneSpace& space) {
  Measurements& measurements = context.work.measurements;
  auto& [from, to] = *measurements.line;
  const double length = glm::distance(from, to);
  if (length == 0) return;
  space.line(from, to, colours::green, 1.6F);
  const Painter paint(space.rect());
  if (const auto middle = space.pixel((from + to) / 2.0)) {
    paint.tag(*middle - glm::vec2(0, px(8)), {0.5, 1},
              fmt::format("{:.4g} {}", length, length_unit(*context.work.volume.volume)), colours::green);
  }
  if (measurements.marked_distance) {
    if (const auto mark = space.pixel(glm::mix(from, to, *measurements.marked_distance / length))) {
      paint.marker(*mark, 4, colours::text);
    }
  }
  for (glm::dvec3* end : {&from, &to}) {
    if (space.handle(context.ui, end == &from ? "line start" : "line end", space.pixel(*end),
                     end == &from ? colours::text : colours::green, "Drag to move this end across the view.") &&
        ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
      *end = on_facing_plane(space.pane(), space.pointer_inside(), *end);
    }
  }
}

}  // namespace

void measure_marks(Context& context) {
  const Workspace& work = context.work;
  for (size_t i = 0; i < work.panes.size(); ++i) {
    const PaneSpace space(work, i);
    const Controls::Scope scope(context.ui, fmt::format("pane {}", i));
    if (work.measurements.line) line_marks(context, space);
    const auto point = work.measurements.point ? space.pixel(*work.measurements.point) : std::nullopt;
    if (point && i == 0) Painter(space.rect()).marker(*point, 4, colours::accent);
  }
}

}  // namespace splinecast::ui
