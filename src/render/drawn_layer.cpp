#include "render/drawn_layer.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>

#include "scene/appearance.h"
#include "scene/colour_map.h"

namespace splinecast {
namespace {

// Within a float's range, with room for differences.
double code_of(double value, const Coding& coding) { return std::clamp(coding.code(value), -1e30, 1e30); }

Transfer with_coded_knots(Transfer transfer, const Coding& coding) {
  for (Knot& knot : transfer.knots) knot.value = code_of(knot.value, coding);
  return transfer;
}

// The same function of the codes that the kernels see. Labels get a step each where knots would not do.
Transfer in_codes(const Transfer& transfer, const Layer& layer, const CodedVolume& coded) {
  const Coding& coding = coded.coding();
  const bool chosen = layer.only_label || !layer.hidden_labels.empty();
  if ((!coding.labels && !transfer.label_colours && !chosen) || coded.labels().empty())
    return with_coded_knots(transfer, coding);
  Transfer steps{.opacity_length = transfer.opacity_length};
  for (const Exact label : coded.labels()) {
    glm::dvec4 rgba = transfer.at(static_cast<double>(label));
    if (transfer.label_colours && label != 0)
      rgba = {label_colour(static_cast<long long>(std::fmod(label, 1e9L))), rgba.a};
    if (layer.only_label.value_or(label) != label || std::ranges::count(layer.hidden_labels, label) > 0)
      rgba = glm::dvec4(0);
    const double code = coding.code(label);
    if (!steps.knots.empty()) {
      const double border = std::midpoint(steps.knots.back().value, code);
      steps.knots.back().value = border;
      steps.knots.push_back({border, rgba});
    }
    steps.knots.push_back({code, rgba});
  }
  return steps;
}

language::Medium add_medium(const Scene& scene, LayerUse use, const CodedVolume& coded, double step,
                            TransferTables& tables) {
  const Layer& layer = scene.layers[use.layer];
  switch (use.role) {
    case LayerUse::Role::medium:
      return tables.add(in_codes(medium_transfer(layer), layer, coded), step);
    case LayerUse::Role::surfaces:
      return tables.add_knots(with_coded_knots({surface_levels(layer)}, coded.coding()));
    case LayerUse::Role::paint:
      return tables.add_knots(in_codes(paint_transfer(layer), layer, coded));
    default:
      return tables.add_knots(in_codes(flat_transfer(scene, use.layer), layer, coded));
  }
}

// An outlier may stretch the range of the values or that of the knots, but hardly both.
double typical_range(const Layer& layer, const CodedVolume& coded) {
  const auto code = [&](double value) { return code_of(value, coded.coding()); };
  const Statistics& values = coded.volume().statistics;
  const double range = std::max(code(values.max) - code(values.min), 1e-6 * std::abs(code(values.max)) + 1e-30);
  const double knots = code(layer.transfer.knots.back().value) - code(layer.transfer.knots.front().value);
  return knots > 0 ? std::min(range, knots) : range;
}

glm::dmat4 from_finest(const Level& level) {
  return glm::translate(glm::scale(glm::dmat4(1), 1.0 / level.scale), -level.offset);
}

int values_that_show(Mode mode, LayerUse::Role role, bool most_opaque) {
  if (role == LayerUse::Role::surfaces) return SHOWS_LEVELS;
  if (role == LayerUse::Role::medium || mode == Mode::slice || most_opaque) return SHOWS_OPAQUE;
  return mode == Mode::mip ? SHOWS_HIGHEST : mode == Mode::minip ? SHOWS_LOWEST : SHOWS_ALL;
}

}  // namespace

DrawnLayer::DrawnLayer(const Scene& scene, LayerUse its_use, const DeviceVolumes& volumes, const GridInfo& first,
                       double step, TransferTables& tables)
    : use(its_use),
      coded(volumes.layers[use.layer].get()),
      own_from_voxel_(voxel_from_other_voxel(coded->volume(), first)),
      own_per_step_(glm::dmat3(own_from_voxel_ * glm::inverse(first.world_from_voxel)) * step) {
  const Layer& layer = scene.layers[use.layer];
  const Volume& volume = coded->volume();
  const glm::dvec3 extent = glm::dvec3(first.dims) * glm::dvec3(scene.repeat);
  const Crop crop = layer.cut ? scene.crop : Crop();
  const VoxelBox cropped{crop.low * extent - 0.5, crop.high * extent - 0.5};
  const VoxelBox whole{glm::dvec3(-0.5), glm::dvec3(volume.dims) - 0.5};
  box = use.layer == 0 ? cropped : whole;
  // A crystal goes on as far as the first layer does.
  const VoxelBox needed = cropped.mapped(own_from_voxel_);
  for (int axis = 0; axis < 3; ++axis) {
    const bool beyond = needed.low[axis] < whole.low[axis] - 1e-3 || needed.high[axis] > whole.high[axis] + 1e-3;
    if (layer.edges[axis] != Edge::periodic || !beyond) continue;
    box.low[axis] = std::min(box.low[axis], needed.low[axis]);
    box.high[axis] = std::max(box.high[axis], needed.high[axis]);
    wraps_[axis] = true;
  }

  const bool labels = layer.filter == Filter::nearest;
  choices = {.filter = layer.filter,
             .smooth_labels = labels && layer.smooth_labels && use.role == LayerUse::Role::medium,
             .surfaces = use.role == LayerUse::Role::surfaces,
             .holes = coded->has_holes(),
             .wraps = glm::any(wraps_),
             .adds = layer.blend == Blend::add && use.role != LayerUse::Role::surfaces,
             .gradient_opacity = layer.gradient_opacity > 0,
             .outline = labels && layer.label_style == LabelStyle::outline && scene.mode == Mode::slice};
  choices.most_opaque = use.role == LayerUse::Role::flat && !choices.adds && !covers_flat_picture(scene, use.layer);

  value_range_ = coded->coding().labels || choices.smooth_labels ? 1 : typical_range(layer, *coded);
  params_.medium = add_medium(scene, use, *coded, step, tables);
  params_.filter_kind = choices.kind();
  params_.adds = choices.adds;
  params_.grid.spared = !layer.cut;
  params_.shows = values_that_show(scene.mode, use.role, choices.most_opaque);
  const auto painter = std::ranges::find_if(volumes.uses, [&](const LayerUse& other) {
    return other.role == LayerUse::Role::paint && layer.colour_by == other.layer;
  });
  params_.painter = painter == volumes.uses.end() ? -1 : static_cast<int>(painter - volumes.uses.begin());
  params_.grid.value_scale = static_cast<float>(1 / value_range_);
  if (choices.gradient_opacity) {
    params_.grid.full_opacity_gradient =
        static_cast<float>(coded->coding().scale * value_range_ / (layer.gradient_opacity * step));
  }
  // It is 6% of the range over a voxel. Steps of more than half a voxel are never made longer.
  params_.grid.calm_change = scene.step <= 0.5 ? static_cast<float>(0.06 * value_range_ * scene.step) : 0;
  // Within a label or a map there may be no normal, and its colour should still be read.
  params_.grid.flat_facing = use.layer > 0 || choices.smooth_labels ? 0.8f : 0.0f;
  // A crystal has no outside, and its commonest values are near its mean.
  const double corner = volume.in_memory().value(0);
  const bool corner_is_outside = !volume.periodic && !std::isnan(corner);
  params_.grid.outside_value =
      static_cast<float>(code_of(corner_is_outside ? corner : volume.statistics.mean, coded->coding()));
}

ShownTest DrawnLayer::shown_test(std::shared_ptr<const std::vector<glm::vec4>> knots) const {
  return [knots = std::move(knots), params = params_, filter = choices.filter](glm::vec2 range) {
    if (filter == Filter::log_cubic) range = glm::exp2(range);
    return is_shown(*knots, params, range);
  };
}

glm::dmat4 DrawnLayer::index_from_voxel(const Level& level) const { return from_finest(level) * own_from_voxel_; }

language::LayerParams DrawnLayer::params_for(const Level& level, const VoxelBox& core, glm::dvec3 shift) const {
  const glm::dmat4 index_from_own = glm::translate(from_finest(level), -shift);
  const glm::dmat3 index_per_step = glm::dmat3(index_from_own) * own_per_step_;
  const double longest_step =
      std::max({glm::length(index_per_step[0]), glm::length(index_per_step[1]), glm::length(index_per_step[2])});
  language::LayerParams params = params_;
  language::Grid& grid = params.grid;
  grid.from_voxel = language::rows_of(index_from_own * own_from_voxel_);
  grid.metric = language::rows_of(glm::dmat4(glm::transpose(index_per_step) / value_range_));
  grid.size = grid.pool = {level.dims + 2 * grid_padding, 0};
  grid.blocks = {blocks_of(level.dims), 0};
  const glm::vec3 period = glm::vec3(level.dims) * glm::vec3(wraps_);
  grid.period = {period, period.x + period.y + period.z};
  // A coarse level may end a little short of the box.
  const glm::dvec3 beyond = glm::dvec3(wraps_) * 1e30;
  const VoxelBox part = core.mapped(index_from_own).within({-0.5 - beyond, glm::dvec3(level.dims) - 0.5 + beyond});
  grid.low = {part.low, 0};
  grid.high = {part.high, 0};
  // The size of a label says nothing about the rounding of its border.
  grid.noise = choices.smooth_labels ? 0 : static_cast<float>(3e-6 * longest_step / value_range_);
  // The studio trusts a normal once the value changes by a twentieth of its range over a voxel.
  grid.full_light_gradient = static_cast<float>(20 / longest_step);
  grid.voxels_per_step = static_cast<float>(longest_step);
  return params;
}

}  // namespace splinecast
