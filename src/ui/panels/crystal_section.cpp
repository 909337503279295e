#include "scene/camera.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void crystal_section(Controls& ui, Scene& scene, const Volume& volume, double aspect) {
  const Edges& edges = scene.edges;
  const bool all_periodic = edges == Edges{Edge::periodic, Edge::periodic, Edge::periodic};
  if (volume.atoms.empty() && !volume.cell && !volume.periodic && !all_periodic) return;
  if (!ui.section("Atoms and cell", "The structure that the file carries, and copies of a periodic cell.")) return;
  const Controls::Scope scope(ui, "Crystal");
  Controls::row("Show");
  ui.toggle("Atoms", scene.atoms, help_for("atoms"));
  ImGui::SameLine(0, px(16));
  ui.toggle("Cell", scene.cell, help_for("cell"));

  bool periodic = all_periodic;
  Controls::row("Edges");
  if (ui.toggle("Periodic", periodic, "Treat the box as a unit cell, whose field goes on through its walls.")) {
    scene.edges = default_edges(periodic);
  }
  glm::ivec3 repeat = scene.repeat;
  ui.triple("Repeat", repeat, 1, static_cast<int>(setting("repeat").high), help_for("repeat"));
  for (int axis = 0; axis < 3; ++axis) {
    if (repeat[axis] > scene.repeat[axis]) scene.edges[axis] = Edge::periodic;
    if (edges[axis] != Edge::periodic) repeat[axis] = 1;
  }
  if (repeat == scene.repeat) return;
  scene.repeat = repeat;
  scene.camera = framed(scene.camera, volume, aspect, repeat);
}

}  // namespace splinecast::ui
