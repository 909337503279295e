#include "document/defaults.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "base/text.h"
#include "base/words.h"
#include "data/meaning.h"
#include "document/presets.h"
#include "document/text_file.h"
#include "scene/camera.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

std::string text_or(const Settings& settings, std::string_view key, const char* otherwise) {
  const auto given = settings.find(key);
  return given == settings.end() ? otherwise : given->second;
}

bool has_automatic_transfer(const Settings& settings) {
  return find_name(preset_names(), text_or(settings, "transfer", "auto")) == size_t{0};
}

// Empty for `auto`.
std::optional<Filter> named_filter(const Settings& settings, std::string_view key) {
  const auto filter = parse_name<Filter>(trim(text_or(settings, key, "auto")), "filter");
  return filter == Filter::automatic ? std::nullopt : std::optional(filter);
}

// What the settings leave out of the camera comes from the default view.
Camera chosen_camera(const Settings& settings, const Scene& scene, const Survey& survey, double aspect) {
  const Volume& volume = survey.volume;
  const Camera& given = scene.camera;
  Camera camera = default_camera(volume, aspect, scene.repeat);
  camera.fov = given.fov;
  if (settings.contains("up") && !settings.contains("eye") && !has_usable_up({camera.eye, camera.target, given.up})) {
    camera.eye = camera.target + camera.up * glm::distance(camera.eye, camera.target);
  }
  if (settings.contains("up")) camera.up = given.up;
  if (has_usable_up(camera)) camera = framed(camera, volume, aspect, scene.repeat);
  const auto is_given = [&](const char* key) { return settings.contains(key); };
  if (has_automatic_transfer(settings) && !(scene.cell && volume.cell) &&
      std::ranges::none_of(std::array{"eye", "target", "up", "fov"}, is_given)) {
    camera = opening_camera(survey, aspect, scene.repeat);
  }
  camera.ortho = given.ortho;
  if (settings.contains("target")) {
    camera.eye += given.target - camera.target;
    camera.target = given.target;
  }
  if (settings.contains("eye")) camera.eye = given.eye;
  return settings.contains("up") ? camera : with_usable_up(camera);
}

void choose_overlay(Scene& scene, const Settings& settings, const Survey& main, const Survey& overlay) {
  const std::string text = text_or(settings, "overlay-transfer", "auto");
  const TransferForm form = transfer_form(text);
  Transfer transfer = scene.overlay.transfer;
  Filter filter = picture_filter(overlay.volume);
  if (form == TransferForm::file) transfer = read_transfer(text);
  if (form == TransferForm::preset) {
    const auto preset = find_name(preset_names(), text).value_or(0);
    const bool labels = (preset == 0 ? automatic_preset(overlay) : preset_names()[preset]) == "labels";
    if (labels) filter = Filter::nearest;
    if (preset == 0) {
      transfer = overlay_transfer(main, overlay, scene.overlay.mode, scene.iso);
    } else {
      transfer = preset_transfer(text, overlay, Mode::composite);
      transfer.opacity_length *= glm::length(world_from_other_world(main.volume, overlay.volume)[0]);
    }
  }
  if (settings.contains("overlay-opacity-length")) transfer.opacity_length = scene.overlay.transfer.opacity_length;
  if (settings.contains("overlay-label-colours")) transfer.label_colours = scene.overlay.transfer.label_colours;
  scene.overlay.transfer = transfer;
  scene.overlay.filter = named_filter(settings, "overlay-filter").value_or(filter);
}

void choose_mode(Scene& scene, const Settings& settings, const Survey& main, const Survey* overlay) {
  const bool automatic = has_automatic_transfer(settings);
  const bool mode_is_open = !settings.contains("mode");
  if (mode_is_open && !scene.iso.empty()) scene.mode = Mode::iso;
  if (overlay && !settings.contains("overlay-mode") && (scene.mode == Mode::iso || (automatic && mode_is_open))) {
    scene.overlay.mode = default_overlay(main, *overlay).mode;
  }
  if (!mode_is_open || !scene.iso.empty()) return;
  if (automatic && !settings.contains("eye")) scene.mode = default_mode(main);
  if (overlay && scene.overlay.mode == OverlayMode::colour) scene.mode = Mode::iso;
}

}  // namespace

Scene make_scene(const Settings& settings, const Volume& volume, const Volume* overlay, double aspect) {
  const std::optional<Survey> second = overlay ? std::optional<Survey>(std::in_place, *overlay) : std::nullopt;
  return make_scene(settings, Survey(volume), second ? &*second : nullptr, aspect);
}

Scene make_scene(const Settings& settings, const Survey& survey, const Survey* overlay, double aspect) {
  const Volume& volume = survey.volume;
  Scene scene = applied(settings, {{.edges = default_edges(volume.periodic)}}).scene;
  scene.particles = default_particles(survey);
  scene.crosshair = scene.probe.value_or(volume.centre());
  // Around a molecule, a cell is only the box of the calculation.
  scene.cell = !volume.cell || std::ranges::count(scene.edges, Edge::periodic) > 0;
  scene = applied(settings, {scene}).scene;
  if (scene.slice_zoom != 1 && !scene.slice_centre) scene.slice_centre = scene.crosshair;
  scene.camera = chosen_camera(settings, scene, survey, aspect);
  choose_mode(scene, settings, survey, overlay);

  scene.filter = picture_filter(volume);
  const Scene typed = scene;
  const std::string text = text_or(settings, "transfer", "auto");
  const TransferForm form = transfer_form(text);
  if (form == TransferForm::file) scene.transfer = read_transfer(text);
  if (form == TransferForm::preset) apply_preset(scene, text, survey);
  if (overlay && scene.overlay.mode == OverlayMode::blend && has_automatic_transfer(settings)) {
    scene.transfer = see_through(scene.transfer, survey);
  }
  if (settings.contains("opacity-length")) scene.transfer.opacity_length = typed.transfer.opacity_length;
  if (settings.contains("label-colours")) scene.transfer.label_colours = typed.transfer.label_colours;
  scene.filter = named_filter(settings, "filter").value_or(scene.filter);
  if (settings.contains("grey-slices")) scene.grey_slices = typed.grey_slices;
  if (!typed.iso.empty() || scene.mode != Mode::iso) scene.iso = typed.iso;
  if (scene.iso.empty() && scene.mode == Mode::iso) scene.iso = default_iso_levels(survey);

  if (overlay) choose_overlay(scene, settings, survey, *overlay);
  validate(scene);
  return scene;
}

FieldOptions field_options(const Settings& settings, const Volume& volume, Use use) {
  Setup setup = applied(settings, {{.edges = default_edges(volume.periodic)}});
  setup.scene.edges = with_walls_as(use == Use::resampling ? Edge::reflect : Edge::natural, setup.scene.edges);
  const bool guesses = use != Use::simulation || setup.scene.source.options.quantity;
  const auto filter = named_filter(settings, "filter");
  setup.scene.filter = filter ? *filter : guesses ? automatic_filter(volume) : Filter::cubic;
  return setup.field();
}

}  // namespace splinecast
