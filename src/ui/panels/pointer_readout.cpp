#include "base/text.h"
#include "ui/panels/pane_space.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

// In the corner of the slice that the pointer is in.
void pointer_readout(const Document& document, const ViewState& view, const Measurements& measurements) {
  if (!view.pointed) return;
  const std::vector<Layer>& layers = document.scene.layers;
  const glm::dvec3 at = *view.pointed;
  // To a tenth of a voxel or better.
  const int decimals =
      std::clamp(static_cast<int>(std::ceil(1 - 1e-6 - std::log10(document.volume().finest_spacing()))), 0, 15);
  std::vector<std::string> lines{with_unit(fmt::format("{1:.{0}f},  {2:.{0}f},  {3:.{0}f}", decimals, at.x, at.y, at.z),
                                           length_symbol(document.volume()))};
  for (const auto& [layer, reading, text] : measurements.pointed_readings()) {
    if (layer < layers.size() && !text.empty())
      lines.push_back(layers.size() > 1 ? layer_title(layers[layer], document.volume(layer)) + ":  " + text : text);
  }
  for (size_t i = 0; i < view.panes.size(); ++i) {
    const Rect rect = PaneSpace(view, i).rect();
    if (!rect.contains(pointer())) continue;
    // A mosaic's slices are too small to hold it.
    glm::vec2 corner = (view.has_3d_view() ? rect : view.rect).at({0, 1}) + glm::vec2(px(6), -px(6));
    for (auto line = lines.rbegin(); line != lines.rend(); ++line, corner.y -= px(22))
      Painter().tag(corner, {0, 1}, printable(*line));
  }
}

}  // namespace splinecast::ui
