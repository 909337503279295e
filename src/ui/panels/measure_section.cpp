#include "analysis/label_statistics.h"
#include "base/text.h"
#include "data/meaning.h"
#include "platform/atomic_file.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void measurement_rows(Controls& ui, std::vector<Measurement>& list, const char* kind, const Volume& first) {
  for (size_t i = 0; i < list.size(); ++i) {
    const Controls::Scope scope(ui, fmt::format("{} {}", kind, i + 1));
    std::string name = ui.field("#Name", list[i].name, "What it is called in the picture and in the table.",
                                ImGui::GetContentRegionAvail().x - px(124))
                           .value_or("");
    std::ranges::replace(name, ';', ',');  // that parts one from the next in a scene's options
    if (!trim(name).empty()) list[i].name = trim(name);
    ImGui::SameLine();
    write(size_in_words(list[i], first), colours::amber, Font::strong);
    align_right(ImGui::GetFrameHeight());
    if (ui.icon_button("Remove", Icon::cross, "Remove it.")) list.erase(list.begin() + static_cast<ptrdiff_t>(i));
  }
}

// The chosen layer if it will do, and otherwise the first that does.
std::optional<size_t> layer_holding(const Document& document, size_t chosen, bool labels) {
  const auto suits = [&](size_t i) {
    return document.volume(i).has_voxels && is_categorical(document.volume(i).quantity) == labels;
  };
  if (suits(chosen)) return chosen;
  for (size_t i = 0; i < document.scene.layers.size(); ++i) {
    if (suits(i)) return i;
  }
  return std::nullopt;
}

void statistics_button(Context& context, const Document& document, size_t chosen) {
  const std::optional<size_t> labels = layer_holding(document, chosen, true);
  const size_t measured = layer_holding(document, chosen, false).value_or(labels.value_or(0));
  const std::vector<Layer>& layers = document.scene.layers;
  const std::string tip =
      labels ? fmt::format("Save the volume of each label of {}, and the mean and spread of {} in it, as CSV.",
                           printable(layers[*labels].name), printable(layers[measured].name))
             : "Add a layer of labels first.";
  ImGui::BeginDisabled(!labels);
  if (context.ui.button("Label statistics…", tip, ImGui::GetContentRegionAvail().x) && labels) {
    const auto write_table = [scene = document.scene, volumes = document.volumes(), measured, by = *labels](
                                 const std::string& path, const Progress& progress) {
      std::vector<std::string> warnings;
      write_file(path, statistics_as_csv(statistics_by_label(scene, volumes, measured, by, warnings, progress)));
      return warnings;
    };
    context.file_request = {FileRequest::Kind::save, "Save the labels' statistics",
                            [=](const std::string& path) { return action::SaveResult{path, write_table}; },
                            document.stem() + "-labels.csv"};
  }
  ImGui::EndDisabled();
}

}  // namespace

void measure_section(Context& context, Document& document, size_t chosen) {
  Controls& ui = context.ui;
  Scene& scene = document.scene;
  const size_t count = scene.rulers.size() + scene.angles.size();
  if (!ui.section("Measurements", "Rulers, angles, and statistics by label.", false,
                  count > 0 ? std::to_string(count) : ""))
    return;
  const Controls::Scope scope(ui, "Measure");
  if (count == 0) write_wrapped("Use the Ruler or the Angle tool, in a slice or in the 3D view.");
  measurement_rows(ui, scene.rulers, "Ruler", document.volume());
  measurement_rows(ui, scene.angles, "Angle", document.volume());
  ImGui::BeginDisabled(count == 0);
  if (ui.button("Export…", "Save the rulers and angles as CSV.", Controls::share_of_row(2))) {
    context.file_request = {FileRequest::Kind::save, "Export the measurements",
                            [text = measurements_as_csv(scene, document.volume())](const std::string& path) {
                              return action::SaveText{path, text};
                            },
                            document.stem() + "-measurements.csv"};
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  statistics_button(context, document, chosen);
}

}  // namespace splinecast::ui
