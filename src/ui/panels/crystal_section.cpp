#include "scene/camera.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void crystal_section(Controls& ui, Scene& scene, const LayerVolumes& volumes, double aspect) {
  const Volume& volume = *volumes[0];
  Edges& edges = scene.first().edges;
  const bool all_periodic = edges == Edges{Edge::periodic, Edge::periodic, Edge::periodic};
  if (!volume.cell && !volume.periodic && !all_periodic) return;
  if (!ui.section("Crystal", "Copies of the first layer's periodic cell.")) return;
  const Controls::Scope scope(ui, "Crystal");
  bool periodic = all_periodic;
  Controls::row("Edges");
  if (ui.toggle("Periodic", periodic, "Treat the box as a unit cell, whose field goes on through its walls.")) {
    edges = default_edges(periodic);
  }
  glm::ivec3 repeat = scene.repeat;
  ui.triple("Repeat", repeat, 1, static_cast<int>(setting("repeat").high), help_for("repeat"));
  for (int axis = 0; axis < 3; ++axis) {
    if (repeat[axis] > scene.repeat[axis]) edges[axis] = Edge::periodic;
    if (edges[axis] != Edge::periodic) repeat[axis] = 1;
  }
  if (repeat == scene.repeat) return;
  scene.repeat = repeat;
  scene.camera = framed(scene.camera, volume, aspect, repeat, other_visible_grids(scene, volumes));
}

}  // namespace splinecast::ui
