// Telling the host which pages are used and which are missing. `marks` holds each entry's lowest rank so far, and
// `reports` lists it once.
#pragma once

#include "core/pages.h"
#include "core/shown.h"

#define PAGES_PRESENT 0
#define PAGES_MISSING 1
#define PAGES_UNREADABLE 2

#if PAGED

// In cells: more than the rounding of a point, however a kernel works it out.
FUNCTION float page_slack(Grid space) { return 0.004f + 1e-6f * largest(to_vec3(xyz(space.size))); }

FUNCTION ivec3 page_place(Grid space, vec3 p) {
  return (to_ivec3(floor(into_box(space.size, in_first_period(space, p)))) + 1) >> PAGE_BITS;
}

// In a projection, `best` is the ray's value so far, or NaN.
FUNCTION int page_status(RESOURCES, LayerParams layer, Page page, float best) {
  if (page.slot >= 0) return PAGES_PRESENT;
  int state = int(block_map[2 * page.entry + 1].y);
  if (state == PAGE_UNREADABLE && params.marks_gaps != 0) return PAGES_UNREADABLE;
  if (state == PAGE_UNKNOWN || state == PAGE_UNREADABLE) return PAGES_MISSING;
  vec2 range = block_map[2 * page.entry];
  if (range.x > range.y || (range.x == range.y && state == PAGE_KNOWN)) return PAGES_PRESENT;
  range = value_range(layer.filter_kind, range);
  if (layer.shows >= SHOWS_HIGHEST) {
    if (!is_nan(best) && (layer.shows == SHOWS_HIGHEST ? range.y <= best : range.x >= best)) return PAGES_PRESENT;
    // A stand-in would fill the holes.
    if (state == PAGE_WITH_HOLES) return PAGES_MISSING;
  }
  return is_shown(PASS, layer.medium, layer.shows, range.x, range.y) ? PAGES_MISSING : PAGES_PRESENT;
}

FUNCTION void report(RESOURCES, int entry, int rank) {
  if (marks[entry] <= uint(rank) || atomic_min_to(marks, entry, uint(rank)) != ~0u) return;
  int index = int(atomic_add_to(reports, REPORT_COUNT, 1u));
  if (index < params.most_reports) reports[REPORT_LIST + 2 * index] = uint(entry);
}

// Of the pages in which a sample may fall.
STRUCT(Around) {
  int status;  // the worst
  int cells;   // the fewest along a side
  int shown;   // 1 if a march may take samples there
};

// `rank` is a blocked item's turn, or RANK_USED, which reports only those that have a slot.
FUNCTION Around pages_around(RESOURCES, LayerParams layer, vec3 p, float best, int rank) {
  vec3 reach = splat3(2.0f * page_slack(layer.grid));
  ivec3 low = page_place(layer.grid, p - reach);
  ivec3 high = page_place(layer.grid, p + reach);
  int split = (low.x != high.x ? 1 : 0) + (low.y != high.y ? 2 : 0) + (low.z != high.z ? 4 : 0);
  Around around;
  around.status = PAGES_PRESENT;
  around.cells = PAGE_CELLS * GROUP_PAGES;
  around.shown = 0;
  // Every subset of the axes that are split, down to none.
  for (int corner = split; corner >= 0; corner = corner == 0 ? -1 : (corner - 1) & split) {
    ivec3 place = low + (high - low) * ivec3(corner & 1, (corner >> 1) & 1, corner >> 2);
    Page page = page_at(PASS, layer.grid, place * PAGE_CELLS);
    int status = page_status(PASS, layer, page, best);
    if (rank != RANK_USED || page.slot >= 0)
      report(PASS, page.entry, rank + (status == PAGES_MISSING ? 0 : RANK_PRESENT));
    around.status = max(around.status, status);
    around.cells = min(around.cells, page.cells);
    vec2 range = block_map[2 * page.entry];
    bool is_constant = page.slot < 0 && range.x == range.y;
    range = value_range(layer.filter_kind, range);
    if (page.slot >= 0 || (is_constant && is_shown(PASS, layer.medium, layer.shows, range.x, range.y)))
      around.shown = 1;
  }
  return around;
}

#endif
