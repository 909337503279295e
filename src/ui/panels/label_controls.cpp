#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "base/text.h"
#include "scene/appearance.h"
#include "scene/colour_map.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

constexpr size_t most_label_rows = 6;

std::string label_title(const Layer& layer, Exact label) {
  const auto named = layer.label_names.find(label);
  return fmt::format("{:.0f}  {}", label, named == layer.label_names.end() ? "" : printable(named->second));
}

void label_table_row(Context& context, const Layer& layer, size_t index) {
  Controls& ui = context.ui;
  Controls::row("Table");
  const bool loaded = !layer.label_table.empty();
  const float width = ImGui::GetContentRegionAvail().x - (loaded ? px(28) : 0);
  if (ui.button("#Table", help_for("label-table"), width)) {
    context.file_request = {FileRequest::Kind::file, "Load a table of labels",
                            [index](const std::string& path) { return action::LoadLabelTable{path, index}; }};
  }
  const std::string file = printable(std::filesystem::path(layer.label_table).filename().string());
  Painter().text(last_item().centre(), {0.5, 0.5}, loaded ? shortened(file, width - px(12)) : "Load names and colours…",
                 colours::text);
  if (!loaded) return;
  ImGui::SameLine();
  if (ui.icon_button("Forget table", Icon::cross, "Go back to the volume's own names and colours."))
    context.actions.emplace_back(action::LoadLabelTable{"", index});
}

void label_row(Controls& ui, Layer& layer, Exact label, glm::dvec3 colour, const std::vector<Exact>& all) {
  const Controls::Scope scope(ui, fmt::format("{:.0f}", label));
  const Rect row = RowList::next_row(layer.only_label == label);
  std::vector<Exact>& hidden = layer.hidden_labels;
  const bool shown = layer.only_label ? *layer.only_label == label : std::ranges::count(hidden, label) == 0;
  if (ui.icon_button("Visible", shown ? Icon::eye : Icon::shut_eye, "Show or hide this label.")) {
    // From one label alone, others are shown one by one.
    if (const std::optional<Exact> only = std::exchange(layer.only_label, std::nullopt)) {
      hidden = all;
      std::erase(hidden, *only);
    }
    if (std::erase(hidden, label) == 0) hidden.insert(std::ranges::upper_bound(hidden, label), label);
  }
  ImGui::SameLine();
  if (ImGui::InvisibleButton("name", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), row.size().y})) {
    layer.only_label = layer.only_label == label ? std::nullopt : std::optional(label);
    std::erase(hidden, label);
  }
  ui.describe("Only", "Click to show this label alone, and again to show the others.");
  const Painter paint;
  const glm::vec2 start = last_item().at({0, 0.5});
  paint.dot(start + glm::vec2(px(8), 0), 5, packed_colour(colour));
  paint.text(start + glm::vec2(px(20), 0), {0, 0.5},
             shortened(label_title(layer, label), last_item().size().x - px(24)),
             shown ? colours::text : colours::faint);
}

void label_rows(Controls& ui, Layer& layer, std::vector<Exact> all, std::string& search) {
  std::erase(all, 0);
  ui.text("Find", search, "List only the labels whose number or name holds this text.",
          ImGui::GetContentRegionAvail().x - px(76 + 86));
  ImGui::SameLine();
  ImGui::BeginDisabled(!layer.only_label && layer.hidden_labels.empty());
  if (ui.button("Show all", "Show every label.", px(80))) {
    layer.only_label.reset();
    layer.hidden_labels.clear();
  }
  ImGui::EndDisabled();

  std::vector<Exact> listed = all;
  if (const std::string wanted = lowercase(trim(search)); !wanted.empty())
    std::erase_if(listed,
                  [&](Exact label) { return lowercase(label_title(layer, label)).find(wanted) == std::string::npos; });
  const Transfer drawn = medium_transfer(layer);
  const RowList rows("labels", std::min(all.size(), most_label_rows));
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(listed.size()), ImGui::GetFrameHeight());
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Exact label = listed[i];
      label_row(ui, layer, label,
                drawn.label_colours ? label_colour(static_cast<long long>(std::fmod(label, 0x1p63L)))
                                    : glm::dvec3(drawn.at(static_cast<double>(label))),
                all);
    }
  }
}

}  // namespace

void label_controls(Context& context, Layer& layer, size_t index, const Survey& survey, std::string& search) {
  Controls& ui = context.ui;
  const Controls::Scope scope(ui, "Labels");
  label_table_row(context, layer, index);
  label_rows(ui, layer, survey.labels(), search);
  ui.segments("Style",
              Controls::choices_of(names_of(LabelStyle{}),
                                   {"On slices, fill each label.", "On slices, draw only each label's border."}),
              layer.label_style, ImGui::GetContentRegionAvail().x - px(76 + 100));
  ImGui::SameLine(0, px(12));
  ui.toggle("Smooth", layer.smooth_labels, "In 3D, give the labels smooth surfaces in place of their voxels' steps.");
}

}  // namespace splinecast::ui
