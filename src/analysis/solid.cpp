#include "analysis/solid.h"

#include "platform/parallel.h"
#include "scene/camera.h"

namespace splinecast {
namespace {

// Of voxels around a patch. What the prefilter carries from further away moves a surface by about 1e-4 voxels.
constexpr int patch_halo = 7;
constexpr int side = Lattice::side;

// A lattice that is solid within `reach` of its own points from each crossing of `coarse`.
Lattice surroundings_of(const Lattice& coarse, int fineness, int reach) {
  Lattice near(coarse.region, fineness);
  const auto mark = [&](glm::ivec3 low, glm::ivec3 high) {
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x / side * side; x <= high.x; x += side) {
          Lattice::Brick& brick = near.bricks[near.brick_of({x, y, z})];
          brick.expand();
          brick.rows[Lattice::row_number({x, y, z})] |= low_bits(high.x - x + 1) & ~low_bits(low.x - x);
        }
      }
    }
  };
  for (size_t brick = 0; brick < coarse.bricks.size(); ++brick) {
    coarse.for_each_crossed_row(brick, [&](const Lattice::CubeRow& row) {
      const auto [x, y, z] = row.crossings;
      for_each_bit(x | y | z, [&](int along) {
        const glm::ivec3 point = (row.start + glm::ivec3(along, 0, 0)) * fineness;
        mark(glm::max(point - reach, 0), glm::min(point + fineness + reach, near.points - 1));
      });
    });
  }
  return near;
}

}  // namespace

Solid::Solid(const Volume& volume, Filter filter, Edges edges, const glm::dmat4& its_world_from_voxel, Rule rule)
    : world_from_voxel(its_world_from_voxel),
      volume_(volume),
      sampler_(volume, filter, edges),
      rule_(std::move(rule)) {}

Solid::Part Solid::part_of(const Region& region) const {
  const bool is_within = region == Region{glm::max(region.low, 0), glm::min(region.high, volume_.dims)};
  Part part{.statistics = volume_.statistics};
  if (is_within && !volume_.is_streamed()) {
    part.view = volume_.view();
    part.view.data = part.view.address(region.low);
    part.view.dims = region.count();
  } else {
    part.held = sampler_.part_of(region);
    part.view = part.held.view();
    part.statistics = part.held.statistics;
  }
  if (!rule_.selects) return part;

  Block mask(part.view.dims, ScalarType::uint8);
  std::vector<double> values(mask.dims.x);
  double last = NAN;
  bool is_selected = false;
  for (size_t row = 0; row < part.view.rows(); ++row) {
    glm::ivec3 voxel = part.view.start_of(row);
    for (part.view.read(voxel, values); voxel.x < mask.dims.x; ++voxel.x) {
      const double value = values[voxel.x];
      if (value != last || std::abs(value) >= 0x1p53)
        is_selected = !std::isnan(value) && rule_.selects(part.view.exact_at(voxel));
      mask.as<uint8_t>()[row * mask.dims.x + voxel.x] = is_selected;
      last = value;
    }
  }
  part.held.voxels = std::move(mask);
  part.view = view_of(part.held.voxels);
  part.statistics = {.max = 1};
  return part;
}

// Of 64 values.
uint64_t Solid::solid_bits(const double* values) const {
  using Values [[gnu::vector_size(16), gnu::aligned(8)]] = double;
  using Bits [[gnu::vector_size(16)]] = uint64_t;
  const double sense = rule_.sense, level = sense * rule_.level;
  Bits bits{}, next{1, 2};
#pragma GCC unroll 32
  for (int i = 0; i < side; i += 2, next <<= 2)
    bits |= std::bit_cast<Bits>(sense * *reinterpret_cast<const Values*>(values + i) >= level) & next;
  return bits[0] | bits[1];
}

Lattice Solid::lattice(const Region& voxels, const Progress& progress) const {
  Lattice made(voxels, 1);
  // A row of bricks at a time, so that memory is read in long runs.
  parallel_parts(made.bricks.size() / made.counts.x, progress, [&](size_t number, const Progress& /*step*/) {
    const size_t first = number * made.counts.x;
    const glm::ivec3 low = voxels.low + place_in(made.counts, first) * side;
    const glm::ivec3 high = glm::min(low + glm::ivec3(made.points.x, side, side), voxels.high), last = volume_.dims - 1;
    const Region read{glm::clamp(low, glm::ivec3(0), last), glm::clamp(high - 1, glm::ivec3(0), last) + 1};
    const Part part = part_of(read);
    std::vector<double> values(static_cast<size_t>(made.counts.x) * side);
    const auto known = std::span(values).subspan(read.low.x - low.x, read.count().x);
    const auto bricks = std::span(made.bricks).subspan(first, made.counts.x);
    for (Lattice::Brick& brick : bricks) brick.expand();
    for (int row = 0; row < Lattice::brick_rows; ++row) {
      const glm::ivec3 voxel =
          glm::clamp(low + glm::ivec3(0, row % side, row / side), read.low, read.high - 1) - read.low;
      part.statistics.missing > 0 ? part.view.read(voxel, known) : part.view.read_unmasked(voxel, known);
      std::fill(values.data(), known.data(), known.front());
      std::fill(known.data() + known.size(), values.data() + values.size(), known.back());
      for (size_t i = 0; i < bricks.size(); ++i) bricks[i].rows[row] = solid_bits(&values[i * side]);
    }
    for (Lattice::Brick& brick : bricks) brick.compact();
  });
  return made;
}

Lattice Solid::resampled(const Lattice& coarse, int fineness, const Progress& progress) const {
  Lattice made = surroundings_of(coarse, fineness, 2);
  parallel_parts(made.bricks.size(), progress, [&](size_t number, const Progress& /*step*/) {
    Lattice::Brick& brick = made.bricks[number];
    const glm::ivec3 low = place_in(made.counts, number) * side;
    if (brick.rows.empty()) {
      brick.fill = coarse.is_solid(low / fineness) ? ~uint64_t{0} : 0;
      return;
    }
    std::vector<glm::dvec3> voxels;
    made.for_each_row(number, [&](glm::ivec3 start) {
      for_each_bit(brick.rows[Lattice::row_number(start)],
                   [&](int x) { voxels.push_back(made.voxel_of(start + glm::ivec3(x, 0, 0))); });
    });
    const Bounds bounds = bounds_of(voxels);
    Patch near = patch(bounds.low, bounds.high);
    near.sample(voxels.size(), [&](size_t i) { return voxels[i]; });
    size_t next = 0;
    made.for_each_row(number, [&](glm::ivec3 start) {
      uint64_t& row = brick.rows[Lattice::row_number(start)];
      const uint64_t sampled = std::exchange(row, 0);
      for (int x = 0; x < std::min(side, made.points.x - start.x); ++x) {
        const bool is_solid = (sampled >> x & 1) != 0 ? near.margin(next++) >= 0
                                                      : coarse.is_solid((start + glm::ivec3(x, 0, 0)) / fineness);
        row |= uint64_t{is_solid} << x;
      }
    });
  });
  return made;
}

Solid::Patch Solid::patch(glm::dvec3 low, glm::dvec3 high) const {
  const glm::ivec3 last = volume_.dims - 1;
  const Region region = sampler_.surroundings({glm::clamp(glm::ivec3(glm::floor(low)), glm::ivec3(0), last),
                                               glm::clamp(glm::ivec3(glm::floor(high)), glm::ivec3(0), last) + 1},
                                              patch_halo);
  const Part part = part_of(region);
  GridView grid{{}, {region.count(), world_from_voxel, sampler_.geometry().edges}};
  grid.add(part.view, part.statistics, linear_coding(part.view, part.statistics, sampler_.filter()));
  return {*this, region.low, grid};
}

}  // namespace splinecast
