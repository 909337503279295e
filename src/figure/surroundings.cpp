#include "figure/surroundings.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "data/meaning.h"
#include "figure/legend.h"
#include "scene/appearance.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

constexpr double most_points_across = 400;
// Of full brightness: the most that air has, and how far the subject's edge rises above the air.
constexpr float brightest_air = 0.35f, edge_rise = 0.12f;

// How bright the whole slice is, at points about a voxel apart, however little of it the pane shows.
class SliceBrightness {
 public:
  SliceBrightness(const Scene& scene, const LayerVolumes& volumes, size_t ground)
      : scene_(scene), axes_(view_axes(scene.camera)) {
    std::array<glm::dvec3, 8> corners = box_corners(*volumes[ground], *volumes[0]);
    for (glm::dvec3& corner : corners)
      corner = (corner - scene.camera.target) * glm::dmat3(axes_.right, -axes_.up, axes_.forward);
    const Bounds bounds = bounds_of(corners);
    const glm::dvec2 extent = bounds.high - bounds.low;
    const double voxel = volumes[ground]->in_memory().finest_spacing() *
                         glm::length(world_from_other_world(*volumes[0], *volumes[ground])[0]);
    pitch_ = std::max(voxel, std::max(extent.x, extent.y) / most_points_across);
    // With a border that lies outside the box.
    low_ = glm::dvec2(bounds.low) - pitch_ / 2;
    size = glm::ivec2(glm::ceil(extent / pitch_)) + 2;
    values.assign(static_cast<size_t>(size.x) * size.y, NAN);
    for (size_t i = ground; i < volumes.size(); ++i) {
      if (scene.layers[i].visible && volumes[i]->has_voxels)
        add_layer(flat_transfer(scene, i), volumes[i]->in_memory(), *volumes[0], i == ground);
    }
  }

  // From world units right of and below the camera's target.
  glm::dvec2 place_of(glm::dvec2 offset) const { return (offset - low_) / pitch_; }

  glm::ivec2 size{0};
  std::vector<float> values;  // NaN where nothing is drawn

 private:
  void add_layer(const Transfer& transfer, const Volume& volume, const Volume& first, bool is_ground) {
    const glm::dmat4 voxel_from_world = glm::inverse(volume.world_from_voxel) * world_from_other_world(volume, first);
    const VoxelView voxels = volume.view();
    // Tissue is no air, however dark the window makes it. In CT, nor is a lung.
    const bool is_hounsfield = volume.quantity == Quantity::ct && volume.statistics.min < -900;
    const double most_air = is_hounsfield ? -920 : volume.statistics.mean;
    for (int i = 0; i < size.x * size.y; ++i) {
      const glm::dvec2 offset = low_ + pitch_ * glm::dvec2(i % size.x, i / size.x);
      const glm::dvec3 point = scene_.camera.target + axes_.right * offset.x - axes_.up * offset.y;
      const glm::dvec3 voxel = glm::floor(voxel_from_world * glm::dvec4(point, 1) + 0.5);
      const bool is_inside = voxel == glm::clamp(voxel, glm::dvec3(0), glm::dvec3(volume.dims - 1));
      const double value = is_inside ? voxels.at(voxel) : NAN;
      if (std::isnan(value)) continue;
      const glm::vec4 rgba = transfer.at(value);
      if (rgba.a > (is_ground ? 0 : 0.05f))
        values[i] = is_ground && value <= most_air ? std::max({rgba.r, rgba.g, rgba.b}) : 1;
    }
  }

  const Scene& scene_;
  ViewAxes axes_;
  glm::dvec2 low_{0};
  double pitch_ = 1;
};

// For each point, from 1 in the air to 0 in the subject.
std::vector<float> share_of_air(const SliceBrightness& slice) {
  const std::vector<float>& values = slice.values;
  const int width = slice.size.x, count = static_cast<int>(values.size());
  // The points that are drawn and lie furthest along each diagonal.
  std::vector<int> reached;
  for (const glm::ivec2 way : {glm::ivec2(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
    const auto progress = [&](int i) {
      return std::isnan(values[i]) ? INT_MIN : way.x * (i % width) + way.y * (i / width);
    };
    int corner = 0;
    for (int i = 0; i < count; ++i) corner = progress(i) > progress(corner) ? i : corner;
    if (values[corner] <= brightest_air) reached.push_back(corner);
  }
  if (reached.empty()) return {};
  const float air = values[std::ranges::min(reached, {}, [&](int i) { return values[i]; })];

  std::vector<float> shares(count);
  while (!reached.empty()) {
    const int i = reached.back();
    reached.pop_back();
    if (i < 0 || i >= count || shares[i] > 0) continue;
    shares[i] = std::isnan(values[i]) ? 1 : 1 - glm::smoothstep(air + edge_rise / 2, air + 2 * edge_rise, values[i]);
    if (values[i] <= air + edge_rise) reached.insert(reached.end(), {i - 1, i + 1, i - width, i + width});
  }
  // Or the box's own edge would stay as a dark line, where it is aslant or between the points.
  for (int i = width + 1; i < count - width - 1; ++i) {
    for (const int step : {1, width - 1, width, width + 1}) {
      for (const int other : {i - step, i + step}) {
        if (std::isnan(values[other]) && !std::isnan(values[i])) shares[other] = std::max(shares[other], shares[i]);
      }
    }
  }
  return shares;
}

}  // namespace

std::optional<Patch> cover_of_surroundings(const Pane& pane, const LayerVolumes& volumes) {
  const Scene& scene = pane.scene;
  if (scene.mode != Mode::slice || ink_on(scene.background).r > 0.5) return std::nullopt;
  size_t ground = 0;
  while (ground < volumes.size() && !(scene.layers[ground].visible && volumes[ground]->has_voxels)) ++ground;
  if (ground == volumes.size() || volumes[ground]->periodic) return std::nullopt;
  const Layer& layer = scene.layers[ground];
  if (!layer.grey_slices && !(is_categorical(volumes[ground]->quantity) && layer.smooth_labels)) return std::nullopt;

  const SliceBrightness slice(scene, volumes, ground);
  const std::vector<float> shares = share_of_air(slice);
  if (shares.empty()) return std::nullopt;
  Patch cover = plain_patch(pane.origin, pane.size, {scene.background, 0});
  const double pixel_length = view_height(scene.camera) / pane.size.y;
  for (int i = 0; i < pane.size.x * pane.size.y; ++i) {
    const glm::dvec2 pixel = glm::dvec2(i % pane.size.x, i / pane.size.x) + 0.5 - glm::dvec2(pane.size) / 2.0;
    const glm::dvec2 place = slice.place_of(pixel * pixel_length);
    if (!(place.x >= 0 && place.y >= 0 && place.x < slice.size.x - 1 && place.y < slice.size.y - 1)) continue;
    const float* near = &shares[static_cast<int>(place.y) * slice.size.x + static_cast<int>(place.x)];
    const glm::vec2 t = glm::fract(place);
    const float share =
        glm::mix(glm::mix(near[0], near[1], t.x), glm::mix(near[slice.size.x], near[slice.size.x + 1], t.x), t.y);
    cover.image.pixels[size_t{4} * i + 3] = static_cast<uint8_t>(std::lround(255 * share));
  }
  return cover;
}

}  // namespace splinecast
