#include "document/defaults.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "data/meaning.h"
#include "document/layer_defaults.h"
#include "document/presets.h"
#include "document/sky.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

// Moves the camera along its view, from between two slices onto one.
Camera onto_slice(Camera camera, const Volume& volume) {
  const glm::dvec3 voxel = glm::inverse(volume.world_from_voxel) * glm::dvec4(camera.target, 1);
  const glm::dvec3 forward = view_axes(camera).forward;
  const glm::dvec3 shift = forward * glm::dot(volume.world(glm::floor(voxel + 0.501)) - camera.target, forward);
  camera.eye += shift;
  camera.target += shift;
  return camera;
}

// What the settings leave out of the camera comes from the default view.
Camera chosen_camera(const Settings& settings, const Scene& scene, const std::vector<const Survey*>& surveys,
                     double aspect) {
  const Volume& volume = surveys[0]->volume;
  OtherGrids others;
  for (size_t i = 1; i < surveys.size(); ++i) {
    if (scene.layers[i].visible) others.push_back(&surveys[i]->volume);
  }
  const auto is_given = [&](const char* key) { return settings.scene.contains(key); };
  const Camera& given = scene.camera;
  const bool is_free = !is_given("eye") && !is_given("up");
  const bool faces_slices = scene.mode == Mode::slice && is_free && !is_given("fov");
  Camera camera = default_camera(volume, aspect, scene.repeat, others);
  if (faces_slices) {
    camera = onto_slice(facing_slices(volume, aspect, scene.repeat, others), volume);
    if (volume.space != Space::none) camera = by_convention(camera, volume.space, false);
  } else if (scene.first().blend == Blend::add && volume.space == Space::none && !slab_normal(volume) && is_free) {
    // A microscope's stack is seen from the objective, a little aslant.
    camera = slice_camera(volume, 2, volume.centre(), aspect);
    const ViewAxes axes = view_axes(camera);
    camera = framed({.eye = 0.25 * axes.right - 0.35 * axes.up - axes.forward, .up = axes.up}, volume, aspect,
                    scene.repeat, others);
  }
  if (has_automatic_transfer(settings.layers[0]) && !(scene.first().cell && volume.cell) && !faces_slices &&
      std::ranges::none_of(std::array{"eye", "target", "up", "fov"}, is_given)) {
    camera = opening_camera(scene, surveys, camera, aspect);
  } else if (!faces_slices) {
    camera.fov = given.fov;
    if (is_given("up") && !is_given("eye") && !has_usable_up({camera.eye, camera.target, given.up}))
      camera.eye = camera.target + camera.up * glm::distance(camera.eye, camera.target);
    if (is_given("up")) camera.up = given.up;
    if (has_usable_up(camera)) camera = framed(camera, volume, aspect, scene.repeat, others);
  }
  if (!faces_slices || is_given("ortho")) camera.ortho = given.ortho;
  if (is_given("target")) {
    camera.eye += given.target - camera.target;
    camera.target = given.target;
  }
  if (is_given("eye")) camera.eye = given.eye;
  return is_given("up") ? camera : with_usable_up(camera);
}

}  // namespace

Scene make_scene(const Settings& settings, const std::vector<const Survey*>& surveys, double aspect) {
  Setup setup;
  setup.scene.particles = default_particles(*surveys[0]);
  Scene scene = applied(settings, setup).scene;
  if (!settings.scene.contains("crosshair")) scene.crosshair = scene.probe.value_or(surveys[0]->volume.centre());
  if (scene.slice_zoom != 1 && !scene.slice_centre) scene.slice_centre = scene.crosshair;
  if (scene.shading == Shading::path && !settings.scene.contains("refine")) scene.refine = usual_paths;
  if (auto& sky = scene.lighting.sky; sky && !sky->file.empty()) sky = load_sky(sky->file);
  choose_layers(scene, settings, surveys);
  scene.camera = chosen_camera(settings, scene, surveys, aspect);
  validate(scene);
  if (scene.mode == Mode::slice && scene.radiological)
    scene.camera = by_convention(scene.camera, surveys[0]->volume.space, true);
  if (!settings.scene.contains("orientation"))
    scene.annotations.orientation = scene.mode == Mode::slice && !settings.scene.contains("eye");
  if (!settings.scene.contains("time-stamp"))
    scene.annotations.time_stamp = typed_switch(text_of(settings.scene, "play")).value_or(false);
  return scene;
}

FieldOptions field_options(const Settings& settings, const Volume& volume, Use use) {
  Setup setup;
  setup.scene.first().edges = default_edges(volume.periodic);
  setup = applied(settings, setup);
  Layer& layer = setup.scene.first();
  layer.edges = with_walls_as(use == Use::resampling ? Edge::reflect : Edge::natural, layer.edges);
  const bool guesses = use != Use::simulation || layer.source.options.quantity;
  const auto filter = named_filter(settings.layers[0]);
  layer.filter = filter ? *filter : guesses ? automatic_filter(volume) : Filter::cubic;
  return setup.field();
}

}  // namespace splinecast
