#include "core/jet.h"
#include "core/sampler.h"

// The exported grid is in C order, so the sampler's fastest axis is the user's z.

FUNCTION int wrap_cell(int cell, int count) {
  if (cell >= 0 && cell < count) return cell;
  return cell >= 0 ? cell % count : count - 1 - (-1 - cell) % count;
}

FUNCTION bool within_walls(bool periodic, int cell, float t, int count) {
  return periodic || (cell >= 0 && cell < count - 1) || (cell == -1 && t >= 0.5f) || (cell == count - 1 && t <= 0.5f);
}

// In the sampler's order of axes.
STRUCT(Point) {
  ivec3 size, cell;
  vec3 t;
  int inside;
};

FUNCTION Point locate_cell(ivec3 dims, ivec3 cell, vec3 fraction) {
  vec3 whole = floor(fraction);
  vec3 t = fraction - whole;
  ivec3 at = cell + to_ivec3(whole);
  at = ivec3(PERIODIC_X != 0 ? wrap_cell(at.x, dims.x) : at.x, PERIODIC_Y != 0 ? wrap_cell(at.y, dims.y) : at.y,
             PERIODIC_Z != 0 ? wrap_cell(at.z, dims.z) : at.z);
  bool inside = within_walls(PERIODIC_X != 0, at.x, t.x, dims.x) && within_walls(PERIODIC_Y != 0, at.y, t.y, dims.y) &&
                within_walls(PERIODIC_Z != 0, at.z, t.z, dims.z);
  Point point;
  point.inside = inside && !is_nan(t.x + t.y + t.z) ? 1 : 0;
  point.size = ivec3(dims.z, dims.y, dims.x) + 2 * PADDING;
  point.cell = point.inside != 0 ? ivec3(at.z, at.y, at.x) : ivec3(0, 0, 0);
  point.t = vec3(t.z, t.y, t.x);
  return point;
}

FUNCTION Point locate(ivec3 dims, vec3 index) { return locate_cell(dims, ivec3(0, 0, 0), index); }

FUNCTION vec4 in_users_order(Point point, vec4 v) { return point.inside != 0 ? vec4(v.z, v.y, v.x, v.w) : no_field(); }

#if FETCH == FETCH_BUFFER

FUNCTION Jet sample_component(USER_GRID Point point, int component) {
  Jet own = component_jet(PASS, FILTER, stencil_at(FILTER, point.size, point.cell, point.t), component);
  Jet jet;
  jet.field = in_users_order(point, own.field);
  jet.hessian.by_x = in_users_order(point, own.hessian.by_z);
  jet.hessian.by_y = in_users_order(point, own.hessian.by_y);
  jet.hessian.by_z = in_users_order(point, own.hessian.by_x);
  return jet;
}

// a * factor + b
FUNCTION Jet jet_onto(Jet a, float factor, Jet b) {
  b.field = a.field * factor + b.field;
  b.hessian.by_x = a.hessian.by_x * factor + b.hessian.by_x;
  b.hessian.by_y = a.hessian.by_y * factor + b.hessian.by_y;
  b.hessian.by_z = a.hessian.by_z * factor + b.hessian.by_z;
  return b;
}

// The sum of `count` components from `first` on, each times its share. `count` is 1 to 4.
FUNCTION Jet sample_weighted(USER_GRID Point point, int first, int count, vec4 shares) {
  Jet sum;
  sum.field = sum.hessian.by_x = sum.hessian.by_y = sum.hessian.by_z = splat4(0.0f);
  for (int c = 0; c < count; ++c)
    sum = jet_onto(sample_component(USER_PASS point, first + c), tap_of(row_of(shares, shares), c), sum);
  return sum;
}

#endif

FUNCTION vec4 sample_cell(USER_GRID ivec3 dims, ivec3 cell, vec3 fraction) {
  Point point = locate_cell(dims, cell, fraction);
#if FILTER == FILTER_QUINTIC
  return sample_component(USER_PASS point, 0).field;
#else
  return in_users_order(point, sample_field(PASS, point.size, point.cell, point.t));
#endif
}

FUNCTION vec4 sample(USER_GRID ivec3 dims, vec3 index) { return sample_cell(USER_PASS dims, ivec3(0, 0, 0), index); }
