#include "document/playing.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void picture_section(Controls& ui, Scene& scene, const LayerVolumes& volumes, const ViewState& view) {
  if (!ui.section("Picture", "Labels, background, lens and refinement.")) return;
  const Controls::Scope scope(ui, "Picture");
  const float middle = ImGui::GetCursorPosX() + Controls::share_of_row(2);
  ui.toggle("Orientation", scene.annotations.orientation, help_for("orientation"));
  ImGui::SameLine(middle);
  ui.toggle("Axes", scene.annotations.axes, help_for("axes"));
  ui.toggle("Scale bar", scene.annotations.scale_bar, help_for("scale-bar"));
  ImGui::SameLine(middle);
  if (ui.toggle("Colour bar", scene.annotations.colour_bar, help_for("colour-bar")))
    scene.camera = camera_beside_legend(scene, volumes, view.rect.size());
  if (Timeline(scene, volumes).count > 1)
    ui.toggle("Time stamp", scene.annotations.time_stamp, "Writes the time in a corner.");
  ui.colour("Backdrop", scene.background, "The colour behind the volume.");
  ImGui::BeginDisabled(scene.camera.ortho > 0);
  ui.slider("Lens", scene.camera.fov, range_for("fov", 10, 100), help_for("fov"));
  ImGui::EndDisabled();
  ui.slider("Refine", scene.refine, range_for("refine", 1, scene.traces_paths() ? 16384 : 256, true),
            help_for("refine"));
}

}  // namespace splinecast::ui
