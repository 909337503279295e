#include "render/pages/page_group.h"

#include <algorithm>

#include "spline/spline_grid.h"

namespace splinecast {
namespace {

// The prefilter forgets a cut within this many samples, to a float's rounding.
constexpr int prefilter_halo = 12;
// In cells. A step that ends in a page which is not loaded must be clear from its start.
constexpr int range_margin = 2;
constexpr glm::vec2 all_missing(3.4e38F, -3.4e38F);

// Where the group's taps and their halo lie. On a periodic axis this passes the walls.
Region samples_for(glm::ivec3 first_cell, glm::ivec3 dims, Edges edges) {
  const glm::ivec3 end_cell = glm::min(first_cell + PAGE_CELLS * GROUP_PAGES, dims);
  Region region{first_cell - 1 - prefilter_halo, end_cell + 2 + prefilter_halo};
  for (int axis = 0; axis < 3; ++axis) {
    if (edges[axis] == Edge::periodic) continue;
    region.low[axis] = std::max(region.low[axis], 0);
    region.high[axis] = std::min(region.high[axis], dims[axis]);
  }
  return region;
}

// As Pyramid::read_compact. A region that passes a wall is read in two parts, each in its own period.
Block read_wrapped(const GroupRequest& request, const Region& region, const Progress& progress) {
  const glm::ivec3 dims = request.grid->level.dims;
  const glm::ivec3 low = (region.low % dims + dims) % dims;
  for (int axis = 2; axis >= 0; --axis) {
    const int wall = region.low[axis] + dims[axis] - low[axis];
    if (wall >= region.high[axis]) continue;
    Region before = region, after = region;
    before.high[axis] = after.low[axis] = wall;
    Block whole;
    for (const Region& part : {before, after}) {
      const Block read = read_wrapped(request, part, progress);
      if (whole.bytes.empty()) whole = Block(region.count(), read.type, read.scale);
      const Region place{part.low - region.low, part.high - region.low};
      read.size() == 1 ? whole.fill(place, read) : whole.paste(read, place.low);
    }
    return whole;
  }
  return request.volume->read(*request.grid, {low, low + region.count()}, progress);
}

// The least and the greatest stored value.
template <typename T>
Block extremes_of(const Block& block) {
  constexpr size_t lanes = 64;  // a fixed count, for vector instructions
  const std::span<const T> values = block.as<T>();
  std::array<T, lanes> lows{}, highs{}, next{};
  lows.fill(values[0]);
  highs.fill(values[0]);
  for (size_t at = 0; at < values.size(); at += lanes) {
    std::copy_n(&values[std::min(at, values.size() - lanes)], lanes, next.begin());
    for (size_t i = 0; i < lanes; ++i) {
      lows[i] = next[i] < lows[i] ? next[i] : lows[i];
      highs[i] = next[i] > highs[i] ? next[i] : highs[i];
    }
  }
  Block extremes({2, 1, 1}, block.type, block.scale);
  std::ranges::copy(std::array{std::ranges::min(lows), std::ranges::max(highs)}, extremes.as<T>().begin());
  return extremes;
}

// Only the range and the missing count hold. Most groups are hidden, so for the usual types that is all that is found.
Statistics measure_range(const Block& block, const std::vector<Interval>& missing) {
  if (missing.empty() && block.size() >= 64) {
    if (block.type == ScalarType::uint8) return measure(view_of(extremes_of<uint8_t>(block), {}));
    if (block.type == ScalarType::uint16) return measure(view_of(extremes_of<uint16_t>(block), {}));
  }
  return measure(view_of(block, missing));
}

glm::vec2 widened(glm::vec2 range, float factor) {
  const float more = (range.y - range.x) * (factor - 1) / 2;
  return {range.x - more, range.y + more};
}

// How much wider than its samples' range a spline's can be: the cube of the Lebesgue constant.
float overshoot_of(Filter filter) { return is_prefiltered(filter) ? 3.72F : filter == Filter::catmull_rom ? 1.96F : 1; }

// The last bit of a number marks a missing sample, wherever any layer has such.
float unmarked(float number) { return std::bit_cast<float>(std::bit_cast<uint32_t>(number) & ~1U); }

// `first` is the page's first coefficient in `grid`. Past the grid's end, the last one is repeated.
Page cut_page(const SplineGrid& grid, glm::ivec3 first, Filter filter) {
  constexpr int side = PAGE_SIDE + 2 * range_margin + 1;  // a multiple of 4, for vector instructions
  std::array<float, side> row{}, lows{}, highs{};
  lows.fill(all_missing.x);
  highs.fill(all_missing.y);
  uint32_t any = 0, all = 1;
  Page page;
  page.coefficients.reserve(page_floats);
  for (int z = -range_margin; z < PAGE_SIDE + range_margin; ++z) {
    for (int y = -range_margin; y < PAGE_SIDE + range_margin; ++y) {
      const glm::ivec3 at = glm::clamp(first + glm::ivec3(0, y, z), glm::ivec3(0), grid.size - 1);
      const float* line = &grid.coefficients[(static_cast<size_t>(at.z) * grid.size.y + at.y) * grid.size.x];
      const int from = first.x - range_margin;
      if (from >= 0 && from + side <= grid.size.x) {
        std::copy_n(line + from, side, row.begin());
      } else {
        for (int x = 0; x < side; ++x) row[x] = line[std::clamp(from + x, 0, grid.size.x - 1)];
      }
      if (!grid.has_holes) std::ranges::transform(row, row.begin(), unmarked);
      for (int x = 0; x < side; ++x) {
        any |= std::bit_cast<uint32_t>(row[x]);
        all &= std::bit_cast<uint32_t>(row[x]);
        lows[x] = row[x] < lows[x] ? row[x] : lows[x];
        highs[x] = row[x] > highs[x] ? row[x] : highs[x];
      }
      if (std::min(y, z) >= 0 && std::max(y, z) < PAGE_SIDE)
        page.coefficients.insert(page.coefficients.end(), &row[range_margin], &row[range_margin + PAGE_SIDE]);
    }
  }
  // A B-spline lies within its coefficients.
  const glm::vec2 range(std::ranges::min(lows), std::ranges::max(highs));
  page.summary = {all != 0 ? all_missing : widened(range, filter == Filter::catmull_rom ? overshoot_of(filter) : 1),
                  (any & 1) != 0 ? PAGE_WITH_HOLES : PAGE_KNOWN};
  return page;
}

}  // namespace

size_t PageGroup::bytes() const {
  size_t sum = sizeof(PageGroup) + pages.size() * sizeof(Page);
  for (const Page& page : pages) sum += page.coefficients.size() * sizeof(float);
  return sum;
}

PageGroup build_group(const GroupRequest& request, const Progress& progress) {
  const PagedVolume& paged = *request.volume;
  const Coding& coding = paged.coding();
  const glm::ivec3 dims = request.grid->level.dims;
  const Region region = samples_for(request.grid->first_cell(request.entry, 0), dims, paged.edges());
  const Block block = read_wrapped(request, region, progress);
  const Statistics statistics = measure_range(block, paged.volume().missing);
  if (statistics.missing == block.size()) return {{all_missing}};

  // Natural edges and filled holes extrapolate, so only the coefficients bound those.
  Edges edges = paged.edges();
  const bool bounded =
      statistics.missing == 0 && (statistics.min == statistics.max || std::ranges::count(edges, Edge::natural) == 0);
  const glm::vec2 bound =
      widened({coding.sample(statistics.min), coding.sample(statistics.max)}, overshoot_of(paged.filter()));
  PageGroup group{{{unmarked(bound.x), unmarked(bound.y)}}};
  if (block.size() == 1) return group;
  if (bounded && (group.summary.is_even() || !(request.needs_pages || request.shows(bound)))) return group;

  SampleRows rows(view_of(block, paged.volume().missing), statistics, coding);
  if (const Statistics& whole = paged.volume().statistics; rows.fill_range) {
    rows.fill_range = {coding.sample(std::min(whole.min, statistics.min)),
                       coding.sample(std::max(whole.max, statistics.max))};
  }
  std::ranges::replace(edges, Edge::periodic, Edge::mirror);
  const SplineGrid grid = make_spline_grid(rows, region.count(), paged.filter(), edges);
  group.pages.resize(PAGES_IN_GROUP);
  for (int i = 0; i < PAGES_IN_GROUP; ++i) {
    const glm::ivec3 first_cell = request.grid->first_cell(request.entry, i);
    if (glm::any(glm::greaterThanEqual(first_cell, dims))) continue;
    Page& page = group.pages[i] = cut_page(grid, first_cell - 1 - region.low + grid_padding, paged.filter());
    glm::vec2& range = page.summary.range;
    if (bounded) range = glm::clamp(range, bound.x, bound.y);
    range = {unmarked(range.x), unmarked(range.y)};
    if (page.summary.is_even()) page.coefficients = std::vector<float>();
  }
  return group;
}

}  // namespace splinecast
