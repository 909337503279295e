// How far each ray can go with the pages that are on the device. It sets the stretch that the next march takes, for
// the LAYERS rows of `layer_table`. A ray that is still alive, and cannot take even one step, reports what it needs.
// So only what rays reach is loaded, and a pool of any size will do.
#include "core/marks.h"
#include "core/page_reports.h"
#include "core/slice.h"
#include "core/stretch.h"

// Of page borders in one pass, which keeps its loops short.
#define MOST_CROSSINGS 128
#define GROUPS_AHEAD 10

// Where the ray comes within the slack of the next page or group, of `cells` a side, from t on.
FUNCTION float leave_page(Grid space, Walk walk, float t, int cells) {
  float slack = page_slack(space);
  vec3 ahead = point_at(walk.ray, t) + walk.side * (2.0f * slack);
  vec3 low = to_vec3(((page_place(space, ahead) * PAGE_CELLS) & -cells) - 1);
  vec3 high = low + splat3(float(cells));
  // A period ends a page early.
  vec3 wraps = min(xyz(space.period), splat3(1.0f));
  low = max(low, wraps - splat3(1.0f));
  high = min(high, xyz(space.period) + (splat3(1.0f) - wraps) * FAR);
  vec3 face = 0.5f * (low + high + walk.side * (high - low));
  float rest = smallest((face - in_first_period(space, ahead) + walk.side * slack) * walk.inverse);
  return max(t + rest, t * 1.000001f + 1e-4f);
}

// (where the stretch first lacks a page, or FAR; the status of that page; the most samples before that). Unless `rank`
// is RANK_USED, it goes on to the end, and reports all.
FUNCTION vec3 first_gap(RESOURCES, Stretch stretch, int x, int y, float best, int rank) {
  vec2 gap = vec2(FAR, float(PAGES_PRESENT));
  float samples = 1.0f;
  for (int row = 0; row < LAYERS; ++row) {
    LayerParams layer = layer_table[row];
    Stretch own = within_grid(stretch, layer.grid);
#if MODE == MODE_SLICE
    float t = slice_depth(PASS, view_ray(params.view, params.tile, x, y)) - stretch.depth;
    for (int i = 0; i < (OUTLINE != 0 ? 5 : 1) && t >= own.start - 2e-3f && t <= own.end + 2e-3f; ++i) {
      int away = params.outline_width * (i == 0 ? 0 : i % 2 * 2 - 1);
      vec3 p = slice_point(PASS, layer.grid, i < 3 ? x + away : x, i < 3 ? y : y + away);
      int status = pages_around(PASS, layer, p, best, rank).status;
      if (status > int(gap.y)) gap = vec2(stretch.start, float(status));
    }
#else
    Walk walk = walk_of(map_ray(layer.grid.from_voxel, stretch.ray));
    int crossings = 0;
    for (float t = own.start; t <= own.end && (t < gap.x || rank != RANK_USED);) {
      Around around = pages_around(PASS, layer, point_at(walk.ray, t), best, rank);
      bool enough = ++crossings > MOST_CROSSINGS / LAYERS && t > stretch.start + 1.0f;
      if ((around.status != PAGES_PRESENT || enough) && t < gap.x) gap = vec2(t, float(around.status));
      float next = leave_page(layer.grid, walk, t, around.cells);
      if (around.shown != 0) samples += min(next, own.end) - t;
      t = next;
    }
#endif
  }
  return vec3(gap.x, gap.y, samples);
}

// A ray that has just crossed a group of one value asks for the next few too. In a sparse store they cost nearly
// nothing, and each would otherwise take a round of its own.
FUNCTION void look_ahead(RESOURCES, Stretch stretch) {
  for (int row = 0; row < LAYERS; ++row) {
    Grid space = layer_table[row].grid;
    Ray ray = map_ray(space.from_voxel, stretch.ray);
    Page behind = page_at(PASS, space, page_place(space, point_at(ray, stretch.start - 1.0f)) * PAGE_CELLS);
    vec2 range = block_map[2 * behind.entry];
    if (behind.cells == PAGE_CELLS || range.x != range.y || int(block_map[2 * behind.entry + 1].y) != PAGE_KNOWN)
      continue;
    float stride = 0.7f * float(behind.cells) / largest(absolute(ray.direction));
    for (int i = 1; i <= GROUPS_AHEAD && stretch.start + float(i) * stride < stretch.end; ++i) {
      vec3 p = point_at(ray, stretch.start + float(i) * stride);
      int entry = page_at(PASS, space, page_place(space, p) * PAGE_CELLS).entry;
      if (int(block_map[2 * entry + 1].y) == PAGE_UNKNOWN) report(PASS, entry, RANK_PRESENT - 1 - GROUPS_AHEAD + i);
    }
  }
}

// Morton order, so that rays which need the same pages are served together.
FUNCTION int turn_of(int x, int y) {
  int turn = 0;
  for (int bit = 0; bit < 14; ++bit) turn |= (((x >> bit) & 1) + 2 * ((y >> bit) & 1)) << (2 * bit);
  return turn;
}

// Magenta stripes, as a solid, where data could not be read.
FUNCTION void mark_gap(RESOURCES, int x, int y, int pixel, float depth) {
  float bright = (((params.tile.x + x + params.tile.y + y) >> 3) & 1) == 0 ? 0.9f : 0.35f;
  planes[plane_index(params.tile, PLANE_SOLID_DEPTH, pixel)] = bits_of(max(depth, 0.0f));
  planes[plane_index(params.tile, PLANE_SOLID_COLOUR, pixel)] = pack_colour(vec3(bright, 0.0f, bright));
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  int from_index = plane_index(params.tile, params.reach_plane, pixel);
  int to_index = plane_index(params.tile, params.reach_plane + 1, pixel);
  float done = params.resume != 0 ? from_bits(planes[from_index]) : 0.0f;
  planes[from_index] = bits_of(done);
  planes[to_index] = bits_of(done);
  if (params.resume == 0) planes[plane_index(params.tile, params.reach_plane + 2, pixel)] = bits_of(-1.0f);

  Stretch stretch = whole_stretch(PASS, x, y);
  stretch.start = max(stretch.start, done);
  vec4 gathered = rays[pixel];
  float best = no_field().x;
  if (MODE == MODE_COMPOSITE) {
    stretch = before_solid(PASS, stretch, pixel);
    if (CARRIED > 0) gathered.w = done > 0.0f ? from_bits(planes[plane_index(params.tile, CARRIED, pixel)]) : 0.0f;
    if (gathered.w >= OPAQUE) return;
  } else if (gathered.y > 0.0f) {
    best = gathered.x;
  }
  if (!(stretch.start < stretch.end + (MODE == MODE_SLICE ? 2e-3f : 0.0f))) return;

  // This pass ends at `last`, and this round at `to`. Both are whole steps, or FAR for the ray's own end.
  float last = floor(params.level_depth / view_ray(params.view, params.tile, x, y).direction.z - stretch.depth);
  if (last < stretch.end) reports[REPORT_BEYOND] = 1u;
  if (last <= stretch.start) return;
  if (last >= stretch.end) last = FAR;
  float to = floor(stretch.start) + params.last_step;
  to = to < stretch.end ? min(to, last) : last;
  stretch.end = min(stretch.end, to);
  vec3 gap = first_gap(PASS, stretch, x, y, best, RANK_USED);
  to = min(to, floor(gap.x));
  if (to < last) reports[REPORT_UNFINISHED] = 1u;

  if (to > stretch.start) {
    planes[to_index] = bits_of(to);
    if (~uint(gap.z) < reports[REPORT_SAMPLES]) atomic_min_to(reports, REPORT_SAMPLES, ~uint(gap.z));
  } else if (int(gap.y) == PAGES_UNREADABLE) {
    mark_gap(PASS, x, y, pixel, MODE == MODE_COMPOSITE ? stretch.depth + stretch.start : 0.0f);
    planes[from_index] = bits_of(FAR);
  } else {
    if (MODE != MODE_SLICE && params.is_draft != 0) look_ahead(PASS, stretch);
    if (MODE != MODE_SLICE) stretch.end = min(stretch.end, floor(stretch.start) + 1.0f);
    first_gap(PASS, stretch, x, y, best, turn_of(x, y));
  }
}
