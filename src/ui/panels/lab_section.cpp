#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void lab_section(Context& context) {
  Controls& ui = context.ui;
  Workspace& work = context.work;
  if (!ui.section("Lab", "Set two ways of sampling side by side, or time them all.")) return;
  const Controls::Scope scope(ui, "Lab");
  Comparison::View view = work.comparison.view;
  if (ui.segments("#View",
                  {{"Single", "One picture."},
                   {"Split", "One back end, filter and fetch on the left, and another on the right."},
                   {"Difference", "Where those two differ, with the largest error and the PSNR."}},
                  view)) {
    choose_comparison(work, view);
  }
  ui.toggle("Skip empty space", work.scene.skip, help_for("skip"));
  ImGui::BeginDisabled(work.sweep && work.sweep->running);
  if (ui.button("Time every back end and fetch", "Draw this view in every way, and chart throughput beside error.",
                ImGui::GetContentRegionAvail().x)) {
    context.actions.emplace_back(action::StartSweep{});
  }
  ImGui::EndDisabled();
}

}  // namespace splinecast::ui
