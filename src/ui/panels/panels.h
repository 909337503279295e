// The panels that keep no state of their own. Each is in the file of its name, and may change only what it is given
// without `const`.
#pragma once

#include "document/document.h"
#include "ui/model/dialogs.h"
#include "ui/model/lab_state.h"
#include "ui/model/measurements.h"
#include "ui/model/notices.h"
#include "ui/model/playback.h"
#include "ui/panels/commands.h"
#include "ui/widgets/transfer_graph.h"

namespace splinecast::ui {

// Returns its height.
float top_bar(Context& context, const Commands& commands, const std::vector<std::string>& recent_files,
              Document& document, ViewState& view);

// In the side panel.
void main_controls(Context& context, Document& document, Devices& devices, LabState& lab);
void speed_section(Controls& ui, const LabState& lab, const Hardware& hardware, const ViewStatus& status);
void transfer_section(Context& context, Document& document, TransferGraph& graph);
void values_section(Context& context, Scene& scene, const Volume& volume);
void cut_section(Controls& ui, Scene& scene, const Volume& volume, Tool& tool);
void overlay_section(Context& context, Document& document, TransferGraph& graph);
void crystal_section(Controls& ui, Scene& scene, const Volume& volume, double aspect);
void particles_section(Controls& ui, Particles& particles, Playback& playback, double scene_size);
void picture_section(Controls& ui, Scene& scene, const Volume& volume, const std::vector<Pane>& panes);
void lab_section(Context& context, LabState& lab, bool& skip, const Method& method);

// Parts of those that others use too.
bool backend_segments(Controls& ui, const Hardware& hardware, gpu::Api& api, float width = 0);
void filter_list(Controls& ui, const std::string& label, Filter& filter, const Volume& volume, float width = 0);
void filter_and_fetch_lists(Controls& ui, Method& method, const Volume& volume, bool labelled);
void transfer_controls(Context& context, Document& document, TransferGraph& graph, bool of_overlay);
// Such as "Labels, because ...".
std::string quantity_sentence(const Volume& volume);
void meaning_controls(Context& context, const Source& source, const Volume& volume, bool of_overlay);
// Shown where the channels have names, or the slider runs through times. True if it is shown.
bool channel_list(Context& context, const std::string& label, Source source, const GridInfo& grid, bool of_overlay,
                  float width = 0);
void frame_slider(Controls& ui, const std::string& label, ReadOptions& options, const GridInfo& grid, float width = 0);

// Over the picture.
void timing_card(Controls& ui, const Scene& scene, const ViewState& view, const LabState& lab, const Hardware& hardware,
                 gpu::Api chosen);
void cut_handles(Controls& ui, Scene& scene, const Volume& volume, const ViewState& view);
void line_handles(Controls& ui, std::optional<Segment>& line, const Volume& volume, const ViewState& view);
void comparison_divider(Controls& ui, float& divider, const ViewState& view);
void comparison_cards(Controls& ui, Method& left, Comparison& comparison, const Hardware& hardware,
                      const Volume& volume, const ViewState& view);
void notice_cards(Context& context, Notices& notices, const Dialogs& dialogs, Rect view);

// Under the picture. Each takes its height from `room`.
void frames_dock(Context& context, Source& source, const GridInfo& grid, Playback& playback, Rect& room);
void probe_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room);
void line_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room);
void sweep_dock(Context& context, const Sweep& sweep, const Hardware& hardware, const std::string& stem, Rect& room);

// Dialogs.
void keys_dialog(Context& context, const Commands& commands, Dialog& open);
void question_dialog(Context& context, std::optional<Question>& question);
void leaving_dialog(Context& context, const Document& document, Leaving& answer);
void task_dialog(Context& context, const Task& task);

}  // namespace splinecast::ui
