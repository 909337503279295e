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

// What the chosen layer's controls remember between frames.
struct LayerEditing {
  TransferGraph graph;
  bool levels_in_sigma = false;
  std::string label_search;
};

// In the side panel.
void mode_controls(Controls& ui, Document& document);
void layer_list(Context& context, Document& document, size_t& chosen);
void layer_controls(Context& context, Document& document, size_t layer, LayerEditing& editing);
void light_section(Context& context, Scene& scene);
void slices_section(Controls& ui, Document& document, const ViewState& view);
void measure_section(Context& context, Document& document, size_t chosen);
void cut_section(Controls& ui, Scene& scene, const Volume& volume, Tool& tool);
void crystal_section(Controls& ui, Scene& scene, const LayerVolumes& volumes, double aspect);
void particles_section(Controls& ui, Particles& particles, Playback& playback, double scene_size);
void picture_section(Controls& ui, Scene& scene, const LayerVolumes& volumes, const ViewState& view);
void lab_section(Context& context, LabState& lab, bool& skip, const Method& method);
void speed_section(Controls& ui, double& step, Method& method, const LabState& lab, const Hardware& hardware,
                   const ViewStatus& status);
// Under those, and always in sight. It is in speed_section.cpp.
void backend_bar(Controls& ui, Method& method, LabState& lab, const Hardware& hardware);

// Among a layer's controls.
void surface_controls(Controls& ui, Document& document, size_t layer, bool& in_sigma);
void label_controls(Context& context, Layer& layer, size_t index, const Survey& survey, std::string& search);
void transfer_section(Context& context, Document& document, size_t index, TransferGraph& graph);
void values_section(Context& context, Scene& scene, size_t layer, const Volume& volume);

// Parts of those that the comparison uses too.
bool backend_segments(Controls& ui, const Hardware& hardware, gpu::Api& api, float width = 0);
void filter_list(Controls& ui, const std::string& label, Filter& filter, const Volume& volume, float width = 0);
void fetch_list(Controls& ui, const std::string& label, Method& method);

// Over the picture.
void timing_card(Controls& ui, const Scene& scene, const ViewState& view, const LabState& lab, const Hardware& hardware,
                 gpu::Api chosen);
void cut_handles(Controls& ui, Scene& scene, const Volume& volume, const ViewState& view);
void line_handles(Controls& ui, std::optional<Segment>& line, const Volume& volume, const ViewState& view);
void measure_handles(Controls& ui, Scene& scene, const Volume& volume, const ViewState& view);
void pointer_readout(const Document& document, const ViewState& view, const Measurements& measurements);
void comparison_divider(Controls& ui, float& divider, const ViewState& view);
void comparison_cards(Controls& ui, Method& left, Comparison& comparison, const Hardware& hardware,
                      const Volume& volume, const ViewState& view);
void notice_cards(Context& context, Notices& notices, const Dialogs& dialogs, const ViewState& view);

// Under the picture. Each takes its height from `room`.
void frames_dock(Controls& ui, Document& document, Playback& playback, Rect& room);
void movie_dock(Controls& ui, Document& document, Playback& playback, Dialog& open, Rect& room);
void probe_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room);
void line_dock(Context& context, Document& document, ViewState& view, const Measurements& measurements, Rect& room);
void sweep_dock(Context& context, const Sweep& sweep, const Hardware& hardware, const std::string& stem, Rect& room);

// Dialogs.
void keys_dialog(Context& context, const Commands& commands, Dialog& open);
void question_dialog(Context& context, std::optional<Question>& question);
void leaving_dialog(Context& context, const Document& document, Leaving& answer);
void task_dialog(Context& context, const Task& task);

}  // namespace splinecast::ui
