#include "render/brick_plan.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "spline/device_grid.h"

namespace splinecast {
namespace {

// The prefilter forgets a cut within 12 samples, to a float's rounding, and the filter reaches 2 more.
constexpr int halo = 14;
// Within this, a float holds a position to 1/2000 of a voxel.
constexpr int longest_brick = 4096;
constexpr size_t largest_brick_voxels = size_t{1} << 29;
// A block's bounds and its distance, with two more as scratch, over its 64 cells, in bytes.
constexpr double block_bytes_per_voxel = 20.0 / 64;

// Cuts the longest side until a brick is within the limits. False if none is.
bool cut_to_limits(BrickPlan& plan, Fetch fetch, const BrickLimits& limits) {
  const glm::ivec3 count = plan.region.count();
  while (true) {
    const glm::ivec3 core = (count + plan.cuts - 1) / plan.cuts;
    const glm::ivec3 size = glm::mix(core + 2 * halo, core, glm::equal(core, plan.dims)) + glm::ivec3(2 * grid_padding);
    const int axis = size.z >= std::max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
    if (size[axis] <= longest_brick && (limits.one_brick || voxel_count(size) <= largest_brick_voxels) &&
        within_limits(limits.device, size, fetch)) {
      return true;
    }
    if (limits.one_brick || core[axis] < halo) return false;
    ++plan.cuts[axis];
  }
}

// The volume's samples, from and to, under sample `i` of the reduced grid.
glm::ivec2 covered(int i, int reduced, int full) {
  const int64_t wrapped = (i % reduced + reduced) % reduced;
  return {(2 * wrapped * full + reduced) / (2 * int64_t{reduced}),
          (2 * (wrapped + 1) * full + reduced) / (2 * int64_t{reduced})};
}

}  // namespace

std::vector<BrickLayout> BrickPlan::bricks(Edges edges) const {
  std::vector<BrickLayout> all;
  const glm::i64vec3 count(region.count());
  for (int i = 0; i < cuts.x * cuts.y * cuts.z; ++i) {
    const glm::i64vec3 at(i % cuts.x, i / cuts.x % cuts.y, i / cuts.x / cuts.y);
    const SampleRange core{region.low + glm::ivec3(count * at / glm::i64vec3(cuts)),
                           region.low + glm::ivec3(count * (at + int64_t{1}) / glm::i64vec3(cuts))};
    BrickLayout brick{core, core, edges};
    for (int axis = 0; axis < 3; ++axis) {
      if (core.count()[axis] == dims[axis]) continue;
      const bool wraps = edges[axis] == Edge::periodic;
      brick.source.low[axis] = wraps ? core.low[axis] - halo : std::max(core.low[axis] - halo, 0);
      brick.source.high[axis] = wraps ? core.high[axis] + halo : std::min(core.high[axis] + halo, dims[axis]);
      if (wraps) brick.edges[axis] = Edge::mirror;
    }
    all.push_back(brick);
  }
  return all;
}

size_t BrickPlan::bytes(Edges edges, Fetch fetch) const {
  size_t sum = 0;
  for (const BrickLayout& brick : bricks(edges)) {
    const glm::ivec3 size = brick.source.count() + 2 * grid_padding;
    sum +=
        grid_bytes(size, fetch) + static_cast<size_t>(block_bytes_per_voxel * static_cast<double>(voxel_count(size)));
  }
  return sum;
}

bool BrickPlan::serves(const BrickPlan& wanted) const {
  return reduction == wanted.reduction && cuts == wanted.cuts &&
         glm::all(glm::lessThanEqual(region.low, wanted.region.low)) &&
         glm::all(glm::greaterThanEqual(region.high, wanted.region.high));
}

BrickPlan plan_bricks(glm::ivec3 dims, const Crop& crop, Edges edges, Fetch fetch, const BrickLimits& limits) {
  for (int reduction = 1;; reduction += 1 + reduction / 8) {
    const glm::ivec3 reduced = (dims - 1) / reduction + 1;
    const glm::ivec3 low = glm::min(glm::ivec3(crop.low * glm::dvec3(reduced)), reduced - 1);
    const SampleRange cropped{low,
                              glm::clamp(glm::ivec3(glm::ceil(crop.high * glm::dvec3(reduced))), low + 1, reduced)};
    for (const SampleRange& region : {SampleRange{glm::ivec3(0), reduced}, cropped}) {
      BrickPlan plan{reduction, reduced, region};
      if (cut_to_limits(plan, fetch, limits) && plan.bytes(edges, fetch) <= limits.memory) return plan;
    }
    if (reduced == glm::ivec3(1)) fail("{} bytes of device memory hold no volume; raise --max-memory", limits.memory);
  }
}

SampleRows brick_samples(const SampleRows& whole, glm::ivec3 dims, glm::ivec3 reduced_dims, const SampleRange& range,
                         bool labels) {
  const glm::ivec3 count = range.count();
  if (count == dims && range.low == glm::ivec3(0)) return whole;
  const auto under = [=](int i, int axis) {
    const glm::ivec2 ends = covered(range.low[axis] + i, reduced_dims[axis], dims[axis]);
    return labels ? glm::ivec2(0, 1) + (ends[0] + (ends[1] - ends[0]) / 2) : ends;
  };
  std::vector<glm::ivec2> columns(count.x);
  for (int x = 0; x < count.x; ++x) columns[x] = under(x, 0);

  SampleRows part = whole;
  part.read = [=](size_t row, std::span<float> samples) {
    const glm::ivec2 ys = under(static_cast<int>(row % count.y), 1);
    const glm::ivec2 zs = under(static_cast<int>(row / count.y), 2);
    std::vector<float> line(dims.x);
    std::vector<glm::dvec2> sums(count.x, glm::dvec2(0));  // of the samples, and of 1 for each
    for (int z = zs[0]; z < zs[1]; ++z) {
      for (int y = ys[0]; y < ys[1]; ++y) {
        whole.read(static_cast<size_t>(z) * dims.y + y, line);
        for (int i = 0; i < count.x; ++i) {
          for (int x = columns[i][0]; x < columns[i][1]; ++x) {
            if (!std::isnan(line[x])) sums[i] += glm::dvec2(line[x], 1);
          }
        }
      }
    }
    std::ranges::transform(sums, samples.begin(), [](glm::dvec2 sum) { return sum.y > 0 ? sum.x / sum.y : NAN; });
  };
  return part;
}

}  // namespace splinecast
