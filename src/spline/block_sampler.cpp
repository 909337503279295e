#include "spline/block_sampler.h"

#include <atomic>
#include <climits>

#include "platform/host_memory.h"
#include "platform/parallel.h"
#include "spline/cpu_sampler.h"
#include "spline/line_bundles.h"

namespace splinecast {
namespace {

constexpr int sampled_block_side = 64;

// Beyond this many voxels, what the prefilter carries is lost in rounding.
int halo_of(Filter filter, Precision precision) {
  const auto kind = static_cast<int>(filter);
  const int reach = precision == Precision::float64 ? line_bundles::Prefilter<double>().pole_of(kind, 0).reach
                                                    : line_bundles::Prefilter<float>().pole_of(kind, 0).reach;
  return reach + padding_of(filter);
}

}  // namespace

BlockSampler::BlockSampler(const Volume& volume, Filter filter, Edges edges, Precision precision)
    : volume_(volume),
      filter_(filter),
      precision_(precision),
      geometry_(volume, edges),
      halo_(is_prefiltered(filter) || may_have_holes(volume) ? halo_of(filter, precision) : 2 * grid_padding) {
  // What stands in for 0 must not change from one block to the next.
  if (filter == Filter::log_cubic && volume.preview) coding_ = coding_for(volume, filter);
}

// Within the first cell of a periodic grid.
glm::dvec3 BlockSampler::voxel_of(const Points& points, size_t i) const {
  const glm::dvec3 voxel = points.coordinates == Coordinates::world
                               ? geometry_.voxel_from_world * (points[i] - geometry_.origin)
                               : points[i];
  const glm::dvec3 dims(geometry_.dims);
  return voxel - (1.0 - geometry_.walls()) * dims * glm::floor(voxel / dims);
}

Region BlockSampler::surroundings(const Region& cells, int halo) const {
  const Region region{cells.low + 1 - halo, cells.high + halo};
  const glm::bvec3 walls(geometry_.walls());
  return {glm::mix(region.low, glm::max(region.low, 0), walls),
          glm::mix(region.high, glm::min(region.high, geometry_.dims), walls)};
}

Volume BlockSampler::part_of(const Region& region) const {
  Block voxels(region.count(), volume_.type, volume_.scale);
  const glm::ivec3 dims = volume_.dims;
  const auto cell_of = [&](glm::ivec3 voxel) { return glm::ivec3(glm::floor(glm::dvec3(voxel) / glm::dvec3(dims))); };
  const glm::ivec3 first = cell_of(region.low), cells = cell_of(region.high - 1) + 1 - first;
  for (size_t i = 0; i < voxel_count(cells); ++i) {
    const glm::ivec3 shift = (first + place_in(cells, i)) * dims;
    const Region piece{glm::max(region.low - shift, 0), glm::min(region.high - shift, dims)};
    voxels.paste(volume_.read(piece), piece.low + shift - region.low);
  }
  Volume part({.name = volume_.name, .world_from_voxel = volume_.world_from_voxel, .missing = volume_.missing},
              std::move(voxels));
  // The range of the whole decides the coding, and bounds what fills the holes.
  const Statistics& whole = volume_.statistics;
  if (volume_.preview || !volume_.is_streamed()) {
    const bool is_empty = part.statistics.missing == part.voxels.size();
    part.statistics.min = is_empty ? whole.min : std::min(part.statistics.min, whole.min);
    part.statistics.max = is_empty ? whole.max : std::max(part.statistics.max, whole.max);
  }
  return part;
}

Coding BlockSampler::shared_coding() const {
  if (coding_) return *coding_;
  const Volume middle = part_of(surroundings({geometry_.dims / 2, geometry_.dims / 2 + 1}));
  return linear_coding(middle.view(), middle.statistics, filter_);
}

size_t BlockSampler::sample_near(const Points& points, std::span<Place> places, const SampleSink& sink) const {
  Region cells{glm::ivec3(INT_MAX), glm::ivec3(INT_MIN)};
  for (const Place& place : places) {
    const glm::ivec3 cell = glm::floor(voxel_of(points, place.point));
    cells = {glm::min(cells.low, cell), glm::max(cells.high, cell + 1)};
  }
  const Region region = surroundings(cells);
  if (places.size() > 1 && places.size() * voxel_count(glm::ivec3(2 * halo_)) < voxel_count(region.count()) / 2) {
    size_t outside = 0;
    for (Place& place : places) outside += sample_near(points, {&place, 1}, sink);
    return outside;
  }
  const Volume part = part_of(region);
  const CpuSampler sampler(view_of(part, geometry_.edges, coding_ ? *coding_ : coding_for(part, filter_)), filter_,
                           precision_);
  std::vector<glm::dvec3> voxels;
  voxels.reserve(places.size());
  for (const Place& place : places) voxels.push_back(voxel_of(points, place.point) - glm::dvec3(region.low));
  std::vector<WideSample> samples(places.size());
  std::vector<glm::dmat3> hessians(sink.wants_hessians() ? places.size() : 0);
  const SampleSink near{.doubles = {.hessians = hessians.empty() ? nullptr : hessians.data()}, .wide = samples.data()};
  const size_t outside = sampler.sample(Points(voxels, Coordinates::index), near, 1);
  for (size_t i = 0; i < places.size(); ++i) {
    const double weight = points.weights != nullptr ? points.weights[places[i].point] : 1;
    sink.put(places[i].point, {samples[i].gradient * weight, samples[i].value * weight});
    if (!hessians.empty()) sink.put_hessian(places[i].point, hessians[i] * weight);
  }
  return outside;
}

size_t BlockSampler::sample(const Points& points, const SampleSink& sink, int threads, const Progress& progress) const {
  const glm::dvec3 dims(geometry_.dims);
  const glm::u64vec3 blocks = geometry_.dims / sampled_block_side + 1;
  std::vector<Place> places;
  for (size_t i = 0; i < points.count; ++i) {
    const glm::dvec3 voxel = voxel_of(points, i);
    // The part's own sampler judges those that are near a wall.
    if (glm::all(glm::greaterThan(voxel, glm::dvec3(-1))) && glm::all(glm::lessThanEqual(voxel, dims))) {
      const glm::u64vec3 block = glm::ivec3(voxel) / sampled_block_side;
      places.push_back({(block.z * blocks.y + block.y) * blocks.x + block.x, i});
    } else {
      sink.put_missing(i);
    }
  }
  std::ranges::sort(places, {}, &Place::block);
  std::vector<std::span<Place>> groups;
  for (auto first = places.begin(); first != places.end(); first += std::ssize(groups.back()))
    groups.emplace_back(first, std::ranges::upper_bound(first, places.end(), first->block, {}, &Place::block));

  std::atomic<size_t> outside = points.count - places.size();
  // A block with its halo, as doubles and as a spline.
  const size_t bytes_for_a_block = 16 * voxel_count(glm::ivec3(sampled_block_side + 2 * halo_));
  const size_t room = std::max<size_t>(host_memory_bytes() / 4 / bytes_for_a_block, 1);
  parallel_parts(
      groups.size(), progress,
      [&](size_t i, const Progress& /*step*/) { outside += sample_near(points, groups[i], sink); },
      static_cast<int>(std::min<size_t>(threads > 0 ? threads : usable_cores(), room)));
  return outside;
}

}  // namespace splinecast
