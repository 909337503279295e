// The main volume's brick, at a point in the brick's own indices, at most a quarter of a voxel outside its box.
#pragma once

#include "core/choices.h"
#include "core/fixed_point.h"

#if FETCH == FETCH_PACKED16
#define STORED_ROW float_row
#endif

#include "core/ray.h"
#include "core/sampler.h"

// Labels have no gradient, so the trilinear one lights them.
#define SMOOTH_FILTER (FILTER == FILTER_NEAREST ? FILTER_LINEAR : FILTER)

FUNCTION vec4 in_values(RESOURCES, vec4 spline) {
  return field_of(FILTER, FETCH == FETCH_PACKED16 ? spline * params.value_per_word : spline);
}

FUNCTION vec4 volume_as(RESOURCES, int kind, vec3 p) {
  vec3 corner = floor(p);
  return in_values(PASS, sample_as(PASS, kind, xyz(params.volume.size), to_ivec3(corner), p - corner));
}

FUNCTION vec4 volume_at(RESOURCES, vec3 p) { return volume_as(PASS, FILTER, p); }

// How much is missing around the point, smoothed. Its gradient is normal to the rim of the data.
FUNCTION vec4 missing_around(RESOURCES, vec3 p) {
  vec3 corner = floor(p);
  Taps marks = marks_of_taps(load_taps(PASS, xyz(params.volume.size), to_ivec3(corner)));
  return interpolate(FILTER_BSPLINE, marks, p - corner);
}

// Follows a ray. With KEEP_TAPS it holds a cell's taps until the ray leaves that cell.
#if KEEP_TAPS
STRUCT(Cursor) {
  Taps taps;
  vec3 corner;
  vec4 field;
};

FUNCTION Cursor moved_to(RESOURCES, Cursor cursor, vec3 p) {
  vec3 corner = floor(p);
  if (corner.x != cursor.corner.x || corner.y != cursor.corner.y || corner.z != cursor.corner.z) {
    cursor.taps = load_taps(PASS, xyz(params.volume.size), to_ivec3(corner));
  }
  cursor.corner = corner;
  cursor.field = in_values(PASS, sample_taps(PASS, FILTER, cursor.taps, p - corner));
  return cursor;
}
#else
STRUCT(Cursor) {
  vec3 corner;
  vec4 field;
};

FUNCTION Cursor moved_to(RESOURCES, Cursor cursor, vec3 p) {
  cursor.field = volume_at(PASS, p);
  return cursor;
}
#endif

FUNCTION Cursor new_cursor() {
  Cursor cursor;
  cursor.corner = splat3(-FAR);
  return cursor;
}

FUNCTION bool is_hole(float value) { return HOLES != 0 && is_nan(value); }
