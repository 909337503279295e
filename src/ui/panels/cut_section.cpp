#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/text.h"
#include "scene/box.h"
#include "scene/camera.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void crop_span(Controls& ui, Scene& scene, const Volume& volume, int axis) {
  double& low = scene.crop.low[axis];
  double& high = scene.crop.high[axis];
  const int count = volume.dims[axis] * scene.repeat[axis];
  const int first = std::min(static_cast<int>(std::lround(low * count)), count - 1);
  glm::ivec2 ends(first, std::max(static_cast<int>(std::lround(high * count)) - 1, first));
  if (!ui.span(fmt::format("Axis {}", axis + 1), ends, count,
               "The first and the last voxel that are kept along this axis of the grid, counted from 0. The Cut tool "
               "shows handles for them in the view."))
    return;
  low = static_cast<double>(ends.x) / count;
  high = (ends.y + 1.0) / count;
}

// False if the user removes it.
bool clip_plane_controls(Controls& ui, const Box& box, const std::string& label, glm::dvec4& plane) {
  const Controls::Scope scope(ui, label);
  ImGui::AlignTextToFramePadding();
  write(label);
  align_right(px(56) + ImGui::GetStyle().ItemSpacing.x + ImGui::GetFrameHeight());
  if (ui.button("Flip", "Keep the other side.", px(56))) plane = -plane;
  ImGui::SameLine();
  const bool removed = ui.icon_button("Remove", Icon::cross, "Remove this plane.");

  const glm::dvec3 middle = box.centre();
  glm::dvec3 normal = plane;
  if (ui.triple("Normal", normal, "Points to the side that is cut away.") && normal != glm::dvec3(0)) {
    const glm::dvec3 old = plane;
    const glm::dvec3 pivot = middle + old * (plane.w - glm::dot(old, middle)) / glm::dot(old, old);
    plane = {normal, glm::dot(normal, pivot)};
  }
  const double centre = glm::dot(glm::dvec3(plane), middle);
  const double reach = box.reach(plane);
  ui.slider("Offset", plane.w, range_for("clip", centre - reach, centre + reach),
            "Points p with normal · p up to this are kept.");
  return !removed;
}

void cutaway_rows(Controls& ui, Scene& scene, Tool& tool) {
  Controls::row("Corner");
  if (bool on = scene.cutaway.has_value();
      ui.toggle("Cut away", on, "Removes the corner between a point and the eye. It begins at the crosshair.")) {
    scene.cutaway = on ? std::optional(scene.crosshair) : std::nullopt;
    if (on) tool = Tool::cut;
  }
  if (scene.cutaway) ui.triple("At", *scene.cutaway, "The point where the cutaway's three faces meet.");
}

void spared_rows(Controls& ui, std::vector<Layer>& layers) {
  for (size_t i = 0; i < layers.size() && (layers.size() > 1 || !layers[0].cut); ++i) {
    const Controls::Scope scope(ui, fmt::format("Spare {}", i));
    Controls::row(i == 0 ? "Spare" : "");
    bool spared = !layers[i].cut;
    ui.toggle(shortened(printable(layers[i].name), px(190)), spared,
              "The cuts leave this layer whole, so that it stands out of the others.");
    layers[i].cut = !spared;
  }
}

}  // namespace

void cut_section(Controls& ui, Scene& scene, const Volume& volume, Tool& tool) {
  const Box box(scene, volume);
  const bool cut = scene.crop != Crop() || !scene.clips.empty() || scene.cutaway;
  if (!ui.section("Crop and clip", "Cut the volume open with a box, with planes, or at a corner.", false,
                  cut ? "in use" : ""))
    return;
  const Controls::Scope scope(ui, "Cut");
  for (int axis = 0; axis < 3; ++axis) crop_span(ui, scene, volume, axis);
  for (size_t i = 0; i < scene.clips.size(); ++i) {
    if (clip_plane_controls(ui, box, fmt::format("Plane {}", i + 1), scene.clips[i])) continue;
    scene.clips.erase(scene.clips.begin() + static_cast<ptrdiff_t>(i));
    break;
  }
  cutaway_rows(ui, scene, tool);
  spared_rows(ui, scene.layers);
  const float width = Controls::share_of_row(2);
  if (ui.button("Add clip plane", "Cut away the half that faces you, and show the plane's handles.", width)) {
    const glm::dvec3 normal = -view_axes(scene.camera).forward;
    scene.clips.emplace_back(normal, glm::dot(normal, box.centre(scene.crop)));
    tool = Tool::cut;
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(!cut);
  if (ui.button("Show all", "Undo every cut.", width)) {
    scene.crop = {};
    scene.clips.clear();
    scene.cutaway.reset();
  }
  ImGui::EndDisabled();
}

}  // namespace splinecast::ui
