#include <glm/geometric.hpp>

#include "document/edits.h"
#include "scene/box.h"
#include "scene/camera.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void slice_depth(Controls& ui, Camera& camera, const Box& box) {
  const glm::dvec3 forward = view_axes(camera).forward;
  const double reach = box.reach(forward);
  const double exact = glm::dot(camera.target - box.centre(), forward);
  double depth = std::abs(exact) < 1e-9 * reach ? 0 : exact;
  if (!ui.slider("Depth", depth, {-reach, reach}, "How far the plane lies beyond the volume's centre, in world units."))
    return;
  camera.eye += forward * (depth - exact);
  camera.target += forward * (depth - exact);
}

}  // namespace

void mode_controls(Controls& ui, Document& document) {
  Scene& scene = document.scene;
  const auto modes = Controls::choices_of(
      names_of(Mode{}), {"Light absorbed and given off along each ray.", "The greatest value on each ray.",
                         "The least value on each ray.", "The mean value on each ray.",
                         "The first layer as surfaces at chosen values.", "One plane, through the camera's target.",
                         "How many samples each pixel takes: what skipping and early exit leave."});
  if (const auto mode = ui.list("Mode", name(scene.mode), modes, "What each ray shows.")) {
    ui.attempt([&] { choose_mode(document, static_cast<Mode>(*mode)); });
  }
  if (scene.mode == Mode::slice) return slice_depth(ui, scene.camera, Box(scene, document.volume()));
  const bool was_path = scene.shading == Shading::path;
  ui.segments(
      "Shading",
      Controls::choices_of(names_of(Shading{}),
                           {"The layers' colours, unlit.", "Lit from the eye.",
                            "Soft shadows and ambient occlusion, refined while the view rests.",
                            "Path tracing: light scatters as it really does. It refines while the view rests."}),
      scene.shading);
  if (was_path != (scene.shading == Shading::path))
    scene.refine = was_path ? usual_refinements_in_window : usual_paths_in_window;
}

}  // namespace splinecast::ui
