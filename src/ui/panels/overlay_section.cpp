#include "base/text.h"
#include "ui/model/edits.h"
#include "ui/panels/commands.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void overlay_section(Context& context, TransferGraph& graph) {
  Controls& ui = context.ui;
  Workspace& work = context.work;
  Overlay& overlay = work.scene.overlay;
  const bool present = work.shown_overlay() != nullptr;
  if (!ui.section("Overlay", help_for("overlay"), false, present ? printable(work.overlay.volume->name) : "")) return;
  const Controls::Scope scope(ui, "Overlay");
  const float width = Controls::share_of_row(2);
  if (ui.button(present ? "Replace…" : "Add overlay…", "Choose the second volume. (Ctrl+Shift+O)", width)) {
    work.file_request = request_for_volume(true);
  }
  if (!present) return;
  ImGui::SameLine();
  if (ui.button("Remove", "Take the overlay away.", width)) {
    return remove_overlay(work);
  }

  OverlayMode mode = overlay.mode;
  if (ui.segments("Show as",
                  {{"blend", "A second medium, with its own colours and opacity."},
                   {"colour", "Colours on the first volume's iso-surfaces, such as a potential on a density."}},
                  mode)) {
    choose_overlay_mode(work, mode);
  }
  filter_list(ui, "Filter", overlay.filter);
  if (const int frames = work.overlay.volume->frames(); frames > 1) {
    ui.slider("Frame", overlay.source.options.frame, {0, frames - 1.0}, help_for("overlay-frame"));
  }
  transfer_controls(context, graph, true);
}

}  // namespace splinecast::ui
