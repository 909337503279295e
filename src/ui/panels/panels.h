// The panels that keep no state of their own. Each is in the file of its name.
#pragma once

#include "ui/panels/context.h"
#include "ui/widgets/transfer_graph.h"

namespace splinecast::ui {

// Returns its height.
float top_bar(Context& context);

// In the side panel.
void main_controls(Context& context);
void speed_section(Context& context);
void transfer_section(Context& context, TransferGraph& graph);
void cut_section(Context& context);
void overlay_section(Context& context, TransferGraph& graph);
void crystal_section(Context& context);
void particles_section(Context& context);
void picture_section(Context& context);
void lab_section(Context& context);

// Parts of those that others use too.
bool backend_segments(Context& context, gpu::Api& api, float width = 0);
void filter_list(Controls& ui, const std::string& label, Filter& filter, float width = 0);
void filter_and_fetch_lists(Controls& ui, Method& method, bool labelled);
void transfer_controls(Context& context, TransferGraph& graph, bool of_overlay);

// Over the picture.
void figures_plate(Context& context);
void cut_handles(Context& context);
void line_handles(Context& context);
void comparison_divider(Context& context);
void comparison_cards(Context& context);
void notice_cards(Context& context);

// Under the picture. Each takes its height from `room`.
void frames_dock(Context& context, Rect& room);
void probe_dock(Context& context, Rect& room);
void line_dock(Context& context, Rect& room);
void sweep_dock(Context& context, Rect& room);

// Dialogs.
void keys_dialog(Context& context);
void question_dialog(Context& context);
void task_dialog(Context& context);

}  // namespace splinecast::ui
