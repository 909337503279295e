#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "ui/model/edits.h"
#include "ui/panels/pane_space.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

// The line itself is one of the picture's annotations.
void line_handles(Controls& ui, std::optional<Segment>& line, const Volume& volume, const ViewState& view) {
  if (!line || line->from == line->to) return;
  auto& [from, to] = *line;
  for (size_t i = 0; i < view.panes.size(); ++i) {
    const PaneSpace space(view, i);
    const Controls::Scope scope(ui, fmt::format("pane {}", i));
    if (view.marked_distance) {
      const auto mark = space.pixel(glm::mix(from, to, *view.marked_distance / glm::distance(from, to)));
      if (mark) Painter(space.rect()).marker(*mark, 4, colours::text);
    }
    for (glm::dvec3* end : {&from, &to}) {
      if (view.tool != Tool::line || !space.pane().shows(*end, volume)) continue;
      const bool held =
          space.handle(ui, end == &from ? "line start" : "line end", space.pixel(*end),
                       end == &from ? colours::text : colours::green, "Drag to move this end across the view.");
      if (held && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
        *end = on_facing_plane(space.pane(), space.pointer_inside(), *end);
      }
    }
  }
}

}  // namespace splinecast::ui
