#include "spline/block_spline.h"

#include <bit>

namespace splinecast {

BlockSpline::BlockSpline(const BlockSampler& sampler)
    : sampler_(&sampler), geometry_(sampler.geometry()), cache_(sampler.cache()) {
  if (sampler.filter() == Filter::quintic || sampler.precision() != Precision::float32)
    fail("with quintic splines or doubles, particles need the whole volume in memory: raise --host-memory");
  geometry_.codings = {sampler.shared_coding()};
}

Block BlockSpline::make_block(glm::ivec3 place) const {
  const glm::ivec3 first_cell = place * block_cells - 1;
  const Region region = sampler_->surroundings({first_cell, glm::min(first_cell + block_cells, geometry_.dims)});
  const Volume part = sampler_->part_of(region);
  const SplineGrid grid =
      make_spline_grid({part.view(), part.statistics, geometry_.coding()}, part.dims, filter(), geometry_.edges);
  const uint32_t kept_bits = grid.has_holes ? ~0U : ~1U;
  return block_from(glm::ivec3(block_taps), [&](glm::ivec3 tap) {
    const glm::ivec3 at = glm::min(first_cell - 1 + tap - region.low + grid_padding, grid.size - 1);
    const float coefficient = grid.coefficients[(static_cast<size_t>(at.z) * grid.size.y + at.y) * grid.size.x + at.x];
    return std::bit_cast<float>(std::bit_cast<uint32_t>(coefficient) & kept_bits);
  });
}

const float* BlockSpline::Cursor::first_tap(glm::ivec3 cell) {
  // A block takes several times as long to make as to read.
  constexpr double cost = 8;
  if (const glm::ivec3 place = (cell + 1) / block_cells; place != place_) {
    const BlockCache::Key key{spline_, {place.z, place.y, place.x}};
    while (!(block_ = spline_->cache_->find_or_make(key, cost, [&] { return spline_->make_block(place); })))
      spline_->cache_->wait_for(key);
    place_ = place;
  }
  const glm::ivec3 tap = (cell + 1) % block_cells;
  return &block_->as<float>()[block_->index(tap.x, tap.y, tap.z)];
}

}  // namespace splinecast
