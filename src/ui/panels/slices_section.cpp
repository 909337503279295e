#include "base/text.h"
#include "data/meaning.h"
#include "scene/camera.h"
#include "scene/transfer.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void window_rows(Controls& ui, Document& document, size_t index) {
  Layer& layer = document.scene.layers[index];
  const Volume& volume = document.volume(index);
  const Distribution& values = document.survey(index).values;
  const double reach = values.high() - values.low();
  std::vector<Choice> choices{{"default", "The file's own window, or else the preset's."},
                              {"all values", "From the least value to the greatest, without outliers."}};
  std::vector<std::optional<WindowLevel>> windows{document.presets[index].fitted.window,
                                                  WindowLevel{reach, values.low() + reach / 2}};
  for (size_t i = 0; i < std::size(named_windows) && volume.quantity == Quantity::ct; ++i) {
    choices.push_back({std::string(window_names[i]),
                       fmt::format("Width {}, level {}.", named_windows[i].window, named_windows[i].level)});
    windows.emplace_back(named_windows[i]);
  }
  const size_t shown = std::ranges::find(windows, layer.window) - windows.begin();
  if (const auto chosen =
          ui.list("Window", shown < windows.size() ? choices[shown].label : "custom", choices,
                  "The slices' grey scale. It leaves the 3D view as it is. Ctrl and a drag in a slice change it too."))
    layer.window = windows[*chosen];

  WindowLevel window = window_in_use(layer);
  bool changed = ui.slider("Width", window.window, {reach / 100, 2 * reach, true, reach * 1e-6, largest_value},
                           "The span of values from black to white.");
  changed |= ui.slider("Level", window.level, {values.low(), values.high(), false, -largest_value, largest_value},
                       "The value that is mid-grey.");
  if (changed && window.low() < window.high()) layer.window = window;
}

void mosaic_rows(Controls& ui, Mosaic& mosaic, const ViewState& view, Space space) {
  const bool patient = space != Space::none;
  if (ui.segments("Across",
                  {{patient ? "sagittal" : "x", "Slices across x."},
                   {patient ? "coronal" : "y", "Slices across y."},
                   {patient ? "axial" : "z", "Slices across z."}},
                  mosaic.axis))
    mosaic.range.reset();
  ui.slider("Count", mosaic.slices, range_for("mosaic-slices", 1, 48), help_for("mosaic-slices"));
  if (view.panes.empty() || view.has_3d_view()) return;
  const int axis = view.panes[0].slice_axis;
  glm::dvec2 range = mosaic.range.value_or(
      glm::dvec2(view.panes.front().scene.camera.target[axis], view.panes.back().scene.camera.target[axis]));
  Controls::row("From, to");
  bool changed = ui.number("#From", range.x, "The first slice's position.", Controls::share_of_row(2));
  ImGui::SameLine();
  changed |= ui.number("#To", range.y, "The last slice's position.");
  if (changed) mosaic.range = glm::clamp(range, -1e30, 1e30);
}

}  // namespace

void slices_section(Controls& ui, Document& document, const ViewState& view) {
  Scene& scene = document.scene;
  if (scene.layout == Layout::single && scene.mode != Mode::slice) return;
  const size_t layer = windowed_layer(document, view.layer);
  if (!ui.section("Slices", "Their grey scale, their orientation and their places.", true,
                  scene.layers.size() > 1 ? printable(scene.layers[layer].name) : ""))
    return;
  const Controls::Scope scope(ui, "Slices");
  const Volume& volume = document.volume();
  if (document.volume(layer).has_voxels && !is_categorical(document.volume(layer).quantity))
    window_rows(ui, document, layer);
  size_t convention = scene.radiological;
  if (ui.segments("Right is",
                  {{"on the right", "The neurological convention."}, {"on the left", "The radiological convention."}},
                  convention)) {
    scene.radiological = convention == 1;
    if (scene.mode == Mode::slice) scene.camera = by_convention(scene.camera, volume.space, scene.radiological);
  }
  if (scene.layout == Layout::single) return;
  if (scene.layout == Layout::mosaic) {
    mosaic_rows(ui, scene.mosaic, view, volume.space);
  } else {
    glm::dvec3 crosshair = scene.crosshair;
    if (ui.triple("Crosshair", crosshair, help_for("crosshair"))) move_crosshair(scene, view.panes, crosshair);
    Controls::row("");
    ui.toggle("Show the crosshair", scene.annotations.crosshair, "Draws it on the slices.");
  }
  double zoom = scene.slice_zoom;
  if (ui.slider("Zoom", zoom, range_for("slice-zoom", 0.5, 32, true),
                "Magnifies the slices about the crosshair. So do Ctrl with the wheel, and a right drag."))
    zoom_slices(scene, volume, zoom / scene.slice_zoom, scene.crosshair);
}

}  // namespace splinecast::ui
