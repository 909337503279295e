#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "data/meaning.h"
#include "document/edits.h"
#include "scene/appearance.h"
#include "scene/colour_map.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

constexpr size_t most_rows = 6;

std::string layer_note(const Scene& scene, size_t layer, const Volume& volume) {
  if (paints_surfaces(scene, layer)) return "colours a surface";
  if (!volume.has_voxels) return fmt::format("{} atoms", volume.atoms.size());
  if (draws_surfaces(scene, layer)) return scene.layers[layer].iso.size() == 1 ? "surface" : "surfaces";
  return is_categorical(volume.quantity) ? "labels" : "";
}

// A sample of the layer's colours.
void layer_swatch(Rect rect, const Scene& scene, size_t index, const Volume& volume) {
  const Layer& layer = scene.layers[index];
  const Painter paint;
  if (!volume.has_voxels) {
    paint.line(rect.at({0.2, 0.5}), rect.at({0.8, 0.5}), colours::dim, 2);
    paint.dot(rect.at({0.2, 0.5}), 4.5F, colours::dim);
    return paint.dot(rect.at({0.8, 0.5}), 4.5F, colours::red);
  }
  const bool surfaces = draws_surfaces(scene, index);
  const bool painted = surfaces && layer.colour_by;
  const Transfer transfer = painted ? paint_transfer(scene.layers[*layer.colour_by]) : medium_transfer(layer);
  std::vector<Knot> seen = surfaces && !painted ? surface_levels(layer) : transfer.knots;
  std::erase_if(seen, [](const Knot& knot) { return knot.rgba.a == 0; });
  if (seen.empty()) return paint.outline(rect, colours::faint);
  paint.ramp(rect, [&](double share) {
    if (transfer.label_colours) return label_colour(1 + static_cast<int>(4 * share));
    return glm::dvec3(
        seen[std::min(static_cast<size_t>(share * static_cast<double>(seen.size())), seen.size() - 1)].rgba);
  });
}

// The buttons act on the chosen layer.
void layer_heading(Context& context, Document& document, size_t& chosen) {
  Controls& ui = context.ui;
  ImGui::AlignTextToFramePadding();
  write("Layers", colours::text, Font::strong);
  align_right(px(70) + 3 * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x));
  const auto pressed = [&](const char* label, Icon icon, const char* tip, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    const bool result = ui.icon_button(label, icon, tip);
    ImGui::EndDisabled();
    ImGui::SameLine();
    return result;
  };
  const size_t count = document.scene.layers.size();
  size_t to = chosen;
  if (pressed("Up", Icon::up, "Move the chosen layer up. On slices, each layer lies over those listed before it.",
              chosen > 0))
    --to;
  if (pressed("Down", Icon::down, "Move the chosen layer down. You can also drag it.", chosen + 1 < count)) ++to;
  if (to != chosen) ui.attempt([&] { move_layer(document, chosen, to); });
  if (pressed("Remove", Icon::cross, "Take the chosen layer out of the scene. (Delete)", count > 1))
    ui.attempt([&] { remove_layer(document, chosen); });
  chosen = std::min(to, document.scene.layers.size() - 1);
  if (ui.button("Add…", "Add a volume or a molecule. You can also drop files on the window. (Ctrl+Shift+O)", px(70),
                true))
    context.file_request = request_for_layer();
}

// Returns the place that the row was dragged to, or else its own.
size_t layer_row(Controls& ui, Document& document, size_t index, size_t& chosen) {
  Layer& layer = document.scene.layers[index];
  const Controls::Scope scope(ui, std::to_string(index));
  const Rect row = RowList::next_row(index == chosen);
  if (ui.icon_button("Visible", layer.visible ? Icon::eye : Icon::shut_eye, "Show or hide this layer."))
    layer.visible = !layer.visible;
  ImGui::SameLine();
  ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), row.size().y});
  ui.describe("Row", printable(layer.source.input) + "\nClick for its controls, or drag to move it.");
  // On release, so that a field that was being typed in has been left by then.
  if (ImGui::IsItemDeactivated()) chosen = index;
  const double rows_away = std::floor((pointer().y - row.low.y) / row.size().y);
  const auto under = static_cast<size_t>(
      std::clamp(static_cast<double>(index) + rows_away, 0.0, static_cast<double>(document.scene.layers.size() - 1)));

  const Painter paint;
  const glm::vec2 start = last_item().at({0, 0.5});
  layer_swatch({start + glm::vec2(px(2), -px(5)), start + glm::vec2(px(24), px(5))}, document.scene, index,
               document.volume(index));
  const Rect note = paint.text(row.at({1, 0.5}) - glm::vec2(px(8), 0), {1, 0.5},
                               layer_note(document.scene, index, document.volume(index)), colours::dim, Font::small);
  paint.text(start + glm::vec2(px(32), 0), {0, 0.5}, shortened(printable(layer.name), note.low.x - start.x - px(40)),
             layer.visible     ? colours::text
             : index == chosen ? colours::dim
                               : colours::faint);
  if (ImGui::IsItemActive() && under != index) {
    const float edge = static_cast<float>(under) - static_cast<float>(index) + (under > index ? 1.0F : 0.0F);
    paint.line(row.at({0, edge}), row.at({1, edge}), colours::amber, 2);
  }
  return ImGui::IsItemDeactivated() ? under : index;
}

}  // namespace

void layer_list(Context& context, Document& document, size_t& chosen) {
  const Controls::Scope scope(context.ui, "Layers");
  layer_heading(context, document, chosen);
  const size_t count = document.scene.layers.size();
  const RowList rows("layers", std::min(count, most_rows));
  int& scrolled_to = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("scrolled to"));
  for (size_t i = 0; i < count; ++i) {
    if (const size_t to = layer_row(context.ui, document, i, chosen); to != i)
      context.ui.attempt([&] { move_layer(document, i, chosen = to); });
    if (i == chosen && std::exchange(scrolled_to, static_cast<int>(i)) != static_cast<int>(i) &&
        !ImGui::IsItemVisible())
      ImGui::SetScrollHereY();
  }
}

}  // namespace splinecast::ui
