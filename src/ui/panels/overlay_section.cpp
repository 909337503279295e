#include "base/text.h"
#include "document/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void overlay_section(Context& context, Document& document, TransferGraph& graph) {
  Controls& ui = context.ui;
  Overlay& overlay = document.scene.overlay;
  const std::shared_ptr<const Volume> volume = document.overlay();
  if (!ui.section("Overlay", help_for("overlay"), false, volume ? printable(volume->name) : "")) return;
  const Controls::Scope scope(ui, "Overlay");
  const float width = Controls::share_of_row(2);
  if (ui.button(volume ? "Replace…" : "Add overlay…", "Choose the second volume. (Ctrl+Shift+O)", width)) {
    context.file_request = request_for_volume(true);
  }
  if (!volume) return;
  ImGui::SameLine();
  if (ui.button("Remove", "Take the overlay away.", width)) {
    return remove_overlay(document);
  }

  OverlayMode mode = overlay.mode;
  if (ui.segments("Show as",
                  {{"blend", "A second medium, with its own colours and opacity."},
                   {"colour", "Colours on the first volume's iso-surfaces, such as a potential on a density."}},
                  mode)) {
    choose_overlay_mode(document, mode);
  }
  filter_list(ui, "Filter", overlay.filter, *volume);
  channel_list(context, "Channel", overlay.source, *volume, true);
  if (volume->frames() > 1)
    frame_slider(ui, played_axis(*volume) == 1 ? "Time" : "Frame", overlay.source.options, *volume);
  transfer_controls(context, document, graph, true);
  meaning_controls(context, overlay.source, *volume, true);
}

}  // namespace splinecast::ui
