#include "document/presets.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/text.h"
#include "data/meaning.h"
#include "document/look.h"
#include "scene/camera.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

// A ray's mean or minimum covers far less than the range of the values. Rays along the grid's axes show how much.
WindowLevel projected_range(const Survey& survey, Mode mode) {
  const Volume& volume = survey.volume;
  std::vector<double> shown;
  for (const glm::ivec3& through : scattered_voxels(volume, 600)) {
    for (int axis = 0; axis < 3; ++axis) {
      double sum = 0;
      double least = survey.values.high();
      glm::ivec3 voxel = through;
      for (voxel[axis] = 0; voxel[axis] < volume.dims[axis]; ++voxel[axis]) {
        const double value = std::fmin(std::fmax(survey.value_at(voxel), survey.values.low()), survey.values.high());
        sum += value;
        least = std::min(least, value);
      }
      shown.push_back(mode == Mode::xray ? sum / volume.dims[axis] : least);
    }
  }
  std::ranges::sort(shown);
  const bool inverted = volume.inverted;
  const double low = inverted ? shown[shown.size() * 5 / 1000] : survey.values.low();
  const double high = inverted ? survey.values.high() : shown[shown.size() * 995 / 1000];
  return {high - low, (low + high) / 2};
}

std::optional<int> axis_of_few_slices(const Volume& volume) {
  const auto normal = slab_normal(volume);
  for (int axis = 0; axis < 3 && normal; ++axis) {
    const bool across =
        std::abs(glm::dot(*normal, glm::dvec3(volume.world_from_voxel[axis]))) > 1e-6 * volume.spacing()[axis];
    if (across && volume.dims[axis] <= 8) return axis;
  }
  return std::nullopt;
}

WindowLevel middle_slice_range(const Survey& survey) {
  const int axis = *axis_of_few_slices(survey.volume);
  double low = INFINITY;
  double high = -INFINITY;
  for (glm::ivec3 voxel : scattered_voxels(survey.volume, 1 << 14)) {
    voxel[axis] = survey.volume.dims[axis] / 2;
    if (!std::isfinite(survey.value_at(voxel))) continue;
    low = std::min(low, survey.value_at(voxel));
    high = std::max(high, survey.value_at(voxel));
  }
  return {high - low, (low + high) / 2};
}

Transfer transfer_of(const Look& look, const Survey& survey, Mode mode) {
  Transfer transfer{projects(mode) ? look.ramp : look.medium, look.opacity_length, look.label_colours};
  const bool is_grey = look.is_scan();
  if (is_grey && mode == Mode::mip && survey.values.high() > transfer.knots[1].value)
    transfer.knots[1].value = survey.values.high();
  if (is_grey && (mode == Mode::xray || mode == Mode::minip)) {
    const WindowLevel range = projected_range(survey, mode);
    if (range.window > 0) return with_window_level(transfer, range);
  }
  if (is_grey && mode == Mode::slice && axis_of_few_slices(survey.volume)) {
    const WindowLevel range = middle_slice_range(survey);
    if (range.window > 0 && range.window < 0.25 * window_level(transfer).window)
      return with_window_level(transfer, range);
  }
  return transfer;
}

}  // namespace

std::string_view automatic_preset(const Survey& survey) { return name(preset_for(survey)); }

Filter picture_filter(const Volume& volume) {
  return volume.quantity == Quantity::mask ? Filter::cubic : automatic_filter(volume);
}

Mode default_mode(const Survey& survey) {
  if (!axis_of_few_slices(survey.volume)) return Mode::composite;
  // A middle slice with nothing in it would pass for a blank picture.
  if (middle_slice_range(survey).window > 0) return Mode::slice;
  return survey.volume.inverted ? Mode::minip : Mode::mip;
}

Transfer preset_transfer(std::string_view preset, const Survey& survey, Mode mode) {
  return transfer_of(look_of(parse_name<Preset>(trim(preset), "preset"), survey), survey, mode);
}

void apply_preset(Scene& scene, std::string_view preset, const Survey& survey) {
  const Look look = look_of(parse_name<Preset>(trim(preset), "preset"), survey);
  scene.transfer = transfer_of(look, survey, scene.mode);
  scene.iso = look.levels;
  scene.grey_slices = look.is_scan();
  if (look.preset == Preset::labels) {
    scene.filter = Filter::nearest;
  } else if (scene.filter == Filter::nearest) {
    scene.filter = picture_filter(survey.volume);
  }
}

std::vector<double> default_iso_levels(const Survey& survey) { return look_of(Preset::automatic, survey).levels; }

Camera opening_camera(const Survey& survey, double aspect, glm::ivec3 repeat) {
  const Volume& volume = survey.volume;
  Camera whole = default_camera(volume, aspect, repeat);
  if (const auto axis = axis_of_few_slices(volume); axis && volume.dims[*axis] % 2 == 0) {
    // Onto a slice, from between two.
    const glm::dvec3 half_step = volume.world_from_voxel[*axis] / 2.0;
    whole.eye += half_step;
    whole.target += half_step;
  }
  if (volume.periodic || repeat != glm::ivec3(1) || slab_normal(volume)) return whole;

  const Transfer transfer{look_of(Preset::automatic, survey).medium};
  const ViewAxes view = view_axes(whole);
  const double pad = glm::length(volume.spacing());
  // How far back the eye must be to see a point, and to keep it in sight when the view is turned a little.
  const auto distance_for = [&](glm::dvec3 point) {
    const glm::dvec3 offset = point - whole.target;
    const double across = glm::length(glm::cross(offset, whole.up)) / aspect;
    const double half = std::max(std::abs(glm::dot(offset, view.up)), across) + pad;
    return 1.15 * half / std::tan(glm::radians(whole.fov) / 2) - std::min(glm::dot(offset, view.forward), 0.0);
  };
  std::vector<double> distances;
  for (const glm::ivec3& voxel : scattered_voxels(volume, 1 << 16)) {
    if (const double value = survey.value_at(voxel); std::isfinite(value) && transfer.at(value).a > 0.02) {
      distances.push_back(distance_for(volume.world(voxel)));
    }
  }
  if (distances.size() < 100) return whole;
  std::ranges::sort(distances);
  double needed = distances[distances.size() - 4 - distances.size() / 1000];
  for (const Atom& atom : volume.atoms) needed = std::max(needed, 1.15 * distance_for(atom.position));
  const double distance = glm::distance(whole.eye, whole.target);
  Camera camera = whole;
  camera.eye = whole.target - view.forward * std::clamp(needed, 0.4 * distance, distance);
  return camera;
}

}  // namespace splinecast
