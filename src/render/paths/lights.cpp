#include "render/paths/lights.h"

#include <glm/ext/matrix_transform.hpp>

#include "render/view.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

struct AreaLight {
  glm::dvec3 towards;  // to the right, up, and back to the eye
  double sine;         // of the angle that its radius takes, from the middle of the scene
  glm::dvec3 light;    // what it makes a white surface there give, if that faces it
};

// The key light is where that of `--shading studio` is.
std::vector<AreaLight> rig_of(Lights lights) {
  switch (lights) {
    case Lights::studio:
      return {{{-0.48, 0.6, 0.64}, 0.2, {1.25, 1.17, 1.05}},
              {{0.8, 0.0, 0.6}, 0.35, {0.13, 0.15, 0.19}},
              {{0.72, 0.4, -0.62}, 0.2, {0.75, 0.85, 1.05}}};
    case Lights::side:
      return {{{-0.9, 0.35, 0.25}, 0.3, {1.6, 1.52, 1.4}}};
    case Lights::back:
      return {{{-0.75, 0.3, -0.6}, 0.2, {1.8, 1.5, 1.1}},
              {{0.75, 0.3, -0.6}, 0.2, {1.1, 1.4, 1.8}},
              {{0, 0.4, 0.9}, 0.4, glm::dvec3(0.25)}};
    default:
      return {};
  }
}

// The sky's zenith is the world's axis that is nearest to the camera's up, so that it stays as the camera turns.
glm::dmat4 sky_from_world(glm::dvec3 up, double degrees) {
  const int axis = largest_axis(glm::abs(up));
  const glm::dvec3 zenith = glm::dmat3(1)[axis] * (up[axis] < 0 ? -1.0 : 1.0), ahead = glm::dmat3(1)[(axis + 1) % 3];
  return glm::rotate(glm::dmat4(1), glm::radians(-degrees), {0, 0, 1}) *
         glm::dmat4(glm::transpose(glm::dmat3(ahead, glm::cross(zenith, ahead), zenith)));
}

double total(glm::dvec3 light) { return light.r + light.g + light.b; }

}  // namespace

int place_lights(const Scene& scene, glm::dvec3 centre, double radius, language::PathParams& params) {
  const Lighting& lighting = scene.lighting;
  const std::vector<AreaLight> rig = rig_of(lighting.lights);
  const bool has_map = params.sky_width > 0;
  const glm::dvec3 sky = has_map        ? glm::dvec3(params.mean_light)
                         : lighting.sky ? lighting.sky->colour
                                        : glm::dvec3(rig.empty() ? 1 : 0.14);
  params.sky_from_path = language::rows_of(sky_from_world(scene.camera.up, lighting.sky_turn));
  params.shows_sky = lighting.sky && lighting.shows_sky && !scene.transparent;

  // Nothing is gained by aiming at a sky of one colour.
  double all = has_map ? 2 * total(sky) : 0;
  const double of_sky = all;
  for (const AreaLight& light : rig) all += total(light.light);
  params.sky = {sky, has_map ? of_sky / all : 0};
  params.mean_light = {sky, 0};
  const ViewAxes axes = view_axes(scene.camera);
  const double distance = 4 * radius;
  for (size_t i = 0; i < rig.size(); ++i) {
    const AreaLight& light = rig[i];
    const glm::dvec3 direction = glm::normalize(glm::dmat3(axes.right, axes.up, -axes.forward) * light.towards);
    params.light_places[i] = {centre + direction * distance, distance * light.sine};
    params.light_powers[i] = {light.light / (light.sine * light.sine), total(light.light) / all};
    params.mean_light += glm::vec4(light.light / 4.0, 0);
  }
  return static_cast<int>(rig.size());
}

}  // namespace splinecast
