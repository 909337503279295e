// A layer's field from the slot `grid`, at a point in its own indices, at most a quarter of a voxel outside its box.
// With POOLED the slot holds several grids, with PAGED pages of them, and with WRAPS a point may lie in another period.
#pragma once

#include "core/choices.h"
#include "core/labels.h"
#include "core/pages.h"
#include "core/sampler.h"

// `nearest` has no gradient, so the trilinear one lights it.
FUNCTION int lighting_filter(int kind) { return kind == FILTER_NEAREST ? FILTER_LINEAR : kind; }

FUNCTION bool is_hole(float value) { return HOLES != 0 && is_nan(value); }

FUNCTION float wrapped(float corner, float period) {
  return period > 0.0f ? corner - period * floor((corner + 0.5f) / period) : corner;
}

// Where the cell with this corner lies in the slot.
FUNCTION ivec3 stored_cell(Grid space, vec3 corner) {
  if (WRAPS != 0) {
    corner =
        vec3(wrapped(corner.x, space.period.x), wrapped(corner.y, space.period.y), wrapped(corner.z, space.period.z));
  }
  return to_ivec3(corner) + ivec3(0, 0, POOLED != 0 && PAGED == 0 ? space.pool.w : 0);
}

FUNCTION Taps taps_at(RESOURCES, Grid space, vec3 corner) {
  ivec3 cell = stored_cell(space, corner);
#if PAGED
  Page page = page_at(PASS, space, cell);
  if (page.slot < 0) {
    vec2 range = block_map[2 * page.entry];
    float stand_in = range.x > range.y ? with_mark(0.0f, true) : range.x;
#define STAND_IN_ROW(j, k) splat4(stand_in)
    Taps taps;
    LOAD_TAPS(taps, STAND_IN_ROW);
    return taps;
  }
  cell = slot_origin(xyz(space.pool), page.slot) + ((cell + 1) & (PAGE_CELLS - 1)) - 1;
#endif
  return load_taps(PASS, xyz(space.pool), cell);
}

FUNCTION vec4 field_at(RESOURCES, Grid space, int kind, vec3 p) {
  vec3 corner = floor(p);
  if (kind == FILTER_SMOOTH_LABELS) {
    Taps taps = taps_at(PASS, space, corner);
    return HOLES != 0 && is_missing(taps, p - corner) ? no_field() : label_field(taps, p - corner);
  }
#if PAGED
  return field_of(kind, sample_taps(PASS, kind, taps_at(PASS, space, corner), p - corner));
#elif defined(SCATTERED)
  return sample_scattered(PASS, kind, xyz(space.pool), stored_cell(space, corner), p - corner);
#else
  return field_of(kind, sample_as(PASS, kind, xyz(space.pool), stored_cell(space, corner), p - corner));
#endif
}

// As a field whose gradient is normal to the rim of the missing data.
FUNCTION vec4 missing_around(RESOURCES, Grid space, vec3 p) {
  vec3 corner = floor(p);
  return join(region_gradient(marks_of_taps(taps_at(PASS, space, corner)), p - corner), 0.0f);
}

// Follows a ray for FILTER. With KEEP_TAPS it holds a cell's taps until the ray leaves that cell.
#if KEEP_TAPS
STRUCT(Cursor) {
  Taps taps;
  vec3 corner;
  vec4 field;
};

FUNCTION Cursor moved_to(RESOURCES, Grid space, Cursor cursor, vec3 p) {
  vec3 corner = floor(p);
  if (corner.x != cursor.corner.x || corner.y != cursor.corner.y || corner.z != cursor.corner.z) {
    cursor.taps = taps_at(PASS, space, corner);
  }
  cursor.corner = corner;
  cursor.field = field_of(FILTER, sample_taps(PASS, FILTER, cursor.taps, p - corner));
  return cursor;
}
#else
STRUCT(Cursor) {
  vec3 corner;
  vec4 field;
};

FUNCTION Cursor moved_to(RESOURCES, Grid space, Cursor cursor, vec3 p) {
  cursor.field = field_at(PASS, space, FILTER, p);
  return cursor;
}
#endif

FUNCTION Cursor new_cursor() {
  Cursor cursor;
  cursor.corner = splat3(-FAR);
  return cursor;
}
