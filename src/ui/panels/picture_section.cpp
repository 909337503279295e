#include "ui/panels/panels.h"

namespace splinecast::ui {

void picture_section(Context& context) {
  Controls& ui = context.ui;
  Scene& scene = context.work.scene;
  if (!ui.section("Picture", "Labels, background, lens and refinement.")) return;
  const Controls::Scope scope(ui, "Picture");
  const float middle = ImGui::GetCursorPosX() + Controls::share_of_row(2);
  ui.toggle("Orientation", scene.annotations.orientation, help_for("orientation"));
  ImGui::SameLine(middle);
  ui.toggle("Axes", scene.annotations.axes, help_for("axes"));
  ui.toggle("Scale bar", scene.annotations.scale_bar, help_for("scale-bar"));
  ImGui::SameLine(middle);
  ui.toggle("Colour bar", scene.annotations.colour_bar, help_for("colour-bar"));
  ui.colour("Backdrop", scene.background, "The colour behind the volume.");
  ImGui::BeginDisabled(scene.camera.ortho > 0);
  ui.slider("Lens", scene.camera.fov, range_for("fov", 10, 100), help_for("fov"));
  ImGui::EndDisabled();
  ui.slider("Refine", scene.refine, range_for("refine", 1, 256, true), help_for("refine"));
  if (scene.layout != Layout::quad) return;
  ui.triple("Crosshair", scene.crosshair, help_for("crosshair"));
  ui.toggle("Grey slices", scene.grey_slices, help_for("grey-slices"));
}

}  // namespace splinecast::ui
