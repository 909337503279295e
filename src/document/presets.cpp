#include "document/presets.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "data/meaning.h"
#include "scene/camera.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

// A ray's mean or minimum covers far less than the range of the values. Rays along the grid's axes show how much.
WindowLevel projected_range(const Survey& survey, Mode mode) {
  const Volume& volume = survey.held;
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
  for (glm::ivec3 voxel : scattered_voxels(survey.held, 1 << 14)) {
    voxel[axis] = survey.held.dims[axis] / 2;
    if (!std::isfinite(survey.value_at(voxel))) continue;
    low = std::min(low, survey.value_at(voxel));
    high = std::max(high, survey.value_at(voxel));
  }
  return {high - low, (low + high) / 2};
}

double extinction_at(const Transfer& transfer, double value) {
  return std::isfinite(value) ? -std::log1p(-std::min(transfer.at(value).a, 0.999)) : 0;
}

}  // namespace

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

double see_through_length(const Transfer& transfer, const Survey& survey) {
  constexpr double most_depth = 0.9;
  const auto& values = survey.values.values();
  double sum = 0;
  for (const double value : values) sum += extinction_at(transfer, value);
  return sum / static_cast<double>(values.size()) * survey.size / 2 / most_depth;
}

double length_for_depth(const Transfer& transfer, const Survey& survey, double depth) {
  const Volume& volume = survey.held;
  const double most = std::ranges::max(transfer.knots, {}, [](const Knot& knot) { return knot.rgba.a; }).rgba.a;
  std::vector<glm::ivec3> seen = scattered_voxels(volume, 1 << 15);
  std::erase_if(seen, [&](glm::ivec3 voxel) { return !(extinction_at(transfer, survey.value_at(voxel)) > most / 4); });
  // What is too small to be found is taken to be a few voxels wide.
  std::vector<double> sums{3 * volume.finest_spacing() * most};
  for (size_t i = 0; i < seen.size(); i += seen.size() / 100 + 1) {
    for (int axis = 0; axis < 3; ++axis) {
      double sum = 0;
      glm::ivec3 voxel = seen[i];
      for (voxel[axis] = 0; voxel[axis] < volume.dims[axis]; ++voxel[axis])
        sum += extinction_at(transfer, survey.value_at(voxel));
      sums.push_back(sum * volume.spacing()[axis]);
    }
  }
  std::ranges::sort(sums);
  return sums[sums.size() / 2] / depth;
}

Camera opening_camera(const Scene& scene, const std::vector<const Survey*>& surveys, Camera whole, double aspect) {
  const Volume& first = surveys[0]->volume;
  if (first.periodic || scene.repeat != glm::ivec3(1) || slab_normal(first)) return whole;

  const ViewAxes view = view_axes(whole);
  double needed = 0;
  for (size_t i = 0; i < surveys.size(); ++i) {
    const Layer& layer = scene.layers[i];
    if (!layer.visible) continue;
    const Volume& volume = surveys[i]->held;
    const glm::dmat4 world_from_own = world_from_other_world(first, volume);
    const double radius =
        (layer.atom_style == AtomStyle::spheres ? 1.9e-10 : 0.7e-10) / metres_per(volume.unit).value_or(1e-10);
    const double pad = (volume.has_voxels ? glm::length(volume.spacing()) : radius) * glm::length(world_from_own[0]);
    // How far back the eye must be to see a point, and to keep it in sight when the view is turned a little.
    const auto distance_for = [&](glm::dvec3 point) {
      const glm::dvec3 offset = glm::dvec3(world_from_own * glm::dvec4(point, 1)) - whole.target;
      const double across = glm::length(glm::cross(offset, whole.up)) / aspect;
      const double half = std::max(std::abs(glm::dot(offset, view.up)), across) + pad;
      return 1.15 * half / std::tan(glm::radians(whole.fov) / 2) - std::min(glm::dot(offset, view.forward), 0.0);
    };
    for (const Atom& atom : volume.atoms)
      needed = std::max(needed, (volume.has_voxels ? 1.15 : 1) * distance_for(atom.position));
    if (!volume.has_voxels) continue;

    const Transfer transfer{look_of(Preset::automatic, *surveys[i]).medium};
    // A molecule's surfaces may lie outside all that the preset shows.
    double outermost = INFINITY;
    for (const double level : layer.iso)
      outermost = volume.atoms.empty() ? outermost : std::min(outermost, std::abs(level));
    std::vector<double> distances;
    for (const glm::ivec3& voxel : scattered_voxels(volume, 1 << 16)) {
      const double value = surveys[i]->value_at(voxel);
      if (extinction_at(transfer, value) > 0.02 || std::abs(value) > outermost)
        distances.push_back(distance_for(volume.world(voxel)));
    }
    if (distances.size() < 100 && i == 0) return whole;
    std::ranges::sort(distances);
    const size_t strays = distances.size() < 100 ? 0 : 3 + distances.size() / 1000;
    if (!distances.empty()) needed = std::max(needed, distances[distances.size() - 1 - strays]);
  }
  const double distance = glm::distance(whole.eye, whole.target);
  whole.eye =
      whole.target -
      view.forward * std::clamp(needed, (surveys.size() == 1 && first.has_voxels ? 0.4 : 0.25) * distance, distance);
  return whole;
}

}  // namespace splinecast
