#include "ui/panels/panels.h"

namespace splinecast::ui {

void lab_section(Context& context, LabState& lab, bool& skip, const Method& method) {
  Controls& ui = context.ui;
  if (!ui.section("Lab", "Set two ways of sampling side by side, or time them all.")) return;
  const Controls::Scope scope(ui, "Lab");
  Comparison::View view = lab.comparison.view;
  if (ui.segments("#View",
                  {{"Single", "One picture."},
                   {"Split", "One back end, filter and fetch on the left, and another on the right."},
                   {"Difference", "Where those two differ, with the largest error and the PSNR."}},
                  view)) {
    lab.set_comparison(view, method);
  }
  ui.toggle("Skip empty space", skip, help_for("skip"));
  ImGui::BeginDisabled(lab.sweep && lab.sweep->running);
  if (ui.button("Time every back end and fetch", "Draw this view in every way, and chart throughput beside error.",
                ImGui::GetContentRegionAvail().x)) {
    context.actions.emplace_back(action::StartSweep{});
  }
  ImGui::EndDisabled();
}

}  // namespace splinecast::ui
