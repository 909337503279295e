#include "document/edits.h"

#include "data/frame_choice.h"
#include "document/presets.h"

namespace splinecast {
namespace {

void refit_preset(Document& document) {
  Scene& scene = document.scene;
  if (scene.transfer == document.preset_as_chosen) scene.transfer = document.preset_as_chosen = fitted_preset(document);
}

}  // namespace

Transfer fitted_preset(const Document& document) {
  const Scene& scene = document.scene;
  const Transfer transfer = preset_transfer(document.preset, document.survey(), scene.mode);
  const bool holds_overlay = !scene.overlay.source.input.empty() && scene.overlay.mode == OverlayMode::blend;
  return holds_overlay ? see_through(transfer, document.survey()) : transfer;
}

void choose_preset(Document& document, std::string_view preset) {
  apply_preset(document.scene, preset, document.survey());
  document.preset = preset;
  document.scene.transfer = document.preset_as_chosen = fitted_preset(document);
}

void choose_mode(Document& document, Mode mode) {
  Scene& scene = document.scene;
  scene.mode = mode;
  refit_preset(document);
  if (mode == Mode::iso && scene.iso.empty()) scene.iso = default_iso_levels(document.survey());
}

void add_overlay(Document& document, const Volumes& volumes) {
  document.set_volumes(volumes);
  Overlay& overlay = document.scene.overlay;
  overlay = default_overlay(document.survey(), *volumes.overlay.survey);
  overlay.source = volumes.overlay.source;
  choose_overlay_mode(document, overlay.mode);
}

void choose_overlay_mode(Document& document, OverlayMode mode) {
  Scene& scene = document.scene;
  scene.overlay.mode = mode;
  choose_mode(document, mode == OverlayMode::colour ? Mode::iso : scene.mode);
  if (mode == OverlayMode::blend) scene.transfer = see_through(scene.transfer, document.survey());
  scene.overlay.transfer = overlay_transfer(document.survey(), *document.volumes().overlay.survey, mode, scene.iso);
}

void remove_overlay(Document& document) {
  document.scene.overlay = {};
  refit_preset(document);
}

void change_sources(Document& document, const Volumes& volumes) {
  const Volumes before = document.volumes();
  Scene& scene = document.scene;
  document.set_volumes(volumes);
  scene.source = volumes.main.source;
  scene.overlay.source = volumes.overlay.source;
  if (document.volume().quantity != before.main.volume->quantity) {
    if (scene.transfer == document.preset_as_chosen) choose_preset(document, "auto");
    scene.filter = picture_filter(document.volume());
  }
  refit_preset(document);
  if (!volumes.overlay || !before.overlay) return;
  const Volume& now = *volumes.overlay.volume;
  const Volume& old = *before.overlay.volume;
  if (now.quantity != old.quantity || place_of(now, now.frame).x != place_of(old, old.frame).x)
    add_overlay(document, volumes);
}

glm::ivec2 chosen_place(const ReadOptions& options, const GridInfo& grid) {
  return place_of(grid, chosen_frames(grid, options).front());
}

glm::ivec2 place_counts(const GridInfo& grid) {
  const int times = grid.count(FrameAxis::Kind::time);
  return {grid.frames() / times, times};
}

void choose_place(ReadOptions& options, const GridInfo& grid, glm::ivec2 place) {
  const bool has_both = place_counts(grid).x > 1 && place_counts(grid).y > 1;
  options.frame = has_both ? 0 : place.x + place.y;
  options.channel = has_both ? std::to_string(place.x) : "";
  options.time = has_both ? std::optional(place.y) : std::nullopt;
}

void step_frame(ReadOptions& options, const GridInfo& grid, int by) {
  const int axis = played_axis(grid);
  const int count = place_counts(grid)[axis];
  glm::ivec2 place = chosen_place(options, grid);
  place[axis] = (place[axis] + count + by) % count;
  choose_place(options, grid, place);
}

}  // namespace splinecast
