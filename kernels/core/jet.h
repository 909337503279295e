// The field with its first and second derivatives, for any filter and any number of components, from the slot `grid`.
// That is a plain buffer, in which the components' padded grids follow one another. What a caller does not use of a
// result costs nothing.
#include "core/basis.h"
#include "core/marks.h"

// Its columns, in xyz.
STRUCT(Matrix) { scalar4 by_x, by_y, by_z; };

STRUCT(Jet) {
  scalar4 field;  // the gradient, then the value
  Matrix hessian;
};

// What all components share at one point.
STRUCT(Stencil) {
  Basis x, y, z;
  address start, nearest;          // the first tap, and the tap of the nearest sample
  address row, plane, whole_grid;  // strides
};

// `size` is the volume's dims plus twice PADDING. The point is `cell` + t, with cell from -1 to n - 1.
FUNCTION Stencil stencil_at(int kind, ivec3 size, ivec3 cell, scalar3 t) {
  int wider = kind == FILTER_QUINTIC ? 1 : 0;
  Stencil s;
  s.x = basis_at(kind, t.x);
  s.y = basis_at(kind, t.y);
  s.z = basis_at(kind, t.z);
  s.row = size.x + 2 * wider;
  s.plane = s.row * (size.y + 2 * wider);
  s.whole_grid = s.plane * (size.z + 2 * wider);
  s.start = (cell.z + 1) * s.plane + (cell.y + 1) * s.row + cell.x + 1;
  s.nearest = s.start + (wider + (t.z < 0.5f ? 1 : 2)) * s.plane + (wider + (t.y < 0.5f ? 1 : 2)) * s.row + wider +
              (t.x < 0.5f ? 1 : 2);
  return s;
}

// Whole rows, summed over y and z with the weights of each derivative. x comes last, which suits a CPU's registers.
STRUCT(Sums) { Row value, y, z, yy, yz, zz; };

// They are NaN from the start where the point is missing.
FUNCTION Sums first_sums(bool missing) {
  scalar start = missing ? no_field().x : 0.0f;
  Sums sums;
  sums.value = row_of(scalar4(start, start, start, start), zero_row().high);
  sums.y = sums.z = sums.yy = sums.yz = sums.zz = sums.value;
  return sums;
}

// Per voxel.
FUNCTION Jet jet_of(int kind, Stencil s, Sums sums) {
  scalar xy = weighed(kind, sums.y, s.x.slope);
  scalar xz = weighed(kind, sums.z, s.x.slope);
  scalar yz = weighed(kind, sums.yz, s.x.value);
  Jet jet;
  jet.field = scalar4(weighed(kind, sums.value, s.x.slope), weighed(kind, sums.y, s.x.value),
                      weighed(kind, sums.z, s.x.value), weighed(kind, sums.value, s.x.value));
  jet.hessian.by_x = scalar4(weighed(kind, sums.value, s.x.curve), xy, xz, 0.0f);
  jet.hessian.by_y = scalar4(xy, weighed(kind, sums.yy, s.x.value), yz, 0.0f);
  jet.hessian.by_z = scalar4(xz, yz, weighed(kind, sums.zz, s.x.value), 0.0f);
  if (kind != FILTER_LOG_CUBIC) return jet;

  // The spline is of the field's logarithm, base 2.
  scalar ln2 = scalar_constant(0.69314718055994531);
  scalar value = exp2(jet.field.w);
  scalar4 rate = scalar4(jet.field.x, jet.field.y, jet.field.z, 0.0f) * ln2;
  jet.field = scalar4(rate.x, rate.y, rate.z, 1.0f) * value;
  jet.hessian.by_x = (jet.hessian.by_x * ln2 + rate * rate.x) * value;
  jet.hessian.by_y = (jet.hessian.by_y * ln2 + rate * rate.y) * value;
  jet.hessian.by_z = (jet.hessian.by_z * ln2 + rate * rate.z) * value;
  return jet;
}

FUNCTION scalar4 times(Matrix m, scalar4 v) { return m.by_x * v.x + m.by_y * v.y + m.by_z * v.z; }

// `to_world` takes a gradient per voxel to one per world unit.
FUNCTION Jet jet_in_world(Matrix to_world, Jet jet) {
  scalar4 gradient = times(to_world, jet.field);
  jet.field = scalar4(gradient.x, gradient.y, gradient.z, jet.field.w);
  Matrix turned;
  turned.by_x = times(to_world, jet.hessian.by_x);
  turned.by_y = times(to_world, jet.hessian.by_y);
  turned.by_z = times(to_world, jet.hessian.by_z);
  jet.hessian.by_x = times(turned, scalar4(to_world.by_x.x, to_world.by_y.x, to_world.by_z.x, 0.0f));
  jet.hessian.by_y = times(turned, scalar4(to_world.by_x.y, to_world.by_y.y, to_world.by_z.y, 0.0f));
  jet.hessian.by_z = times(turned, scalar4(to_world.by_x.z, to_world.by_y.z, to_world.by_z.z, 0.0f));
  return jet;
}

#if FETCH == FETCH_BUFFER

// The rows of one plane of taps.
STRUCT(Sheet) { Row rows[6]; };

FUNCTION Row read_row(RESOURCES, int kind, address at) {
  return row_of(load4(grid, at), load4(grid, kind == FILTER_QUINTIC ? at + 2 : at));
}

FUNCTION Sheet no_sheet() {
  Sheet sheet;
  sheet.rows[0] = sheet.rows[1] = sheet.rows[2] = sheet.rows[3] = sheet.rows[4] = sheet.rows[5] = zero_row();
  return sheet;
}

FUNCTION Sheet read_sheet(RESOURCES, int kind, Stencil s, int component, int k) {
  address at = component * s.whole_grid + s.start + k * s.plane;
  Sheet sheet = no_sheet();
#define READ_ROW(j) sheet.rows[j] = read_row(PASS, kind, at + (j) * s.row)
  EACH_TAP(READ_ROW)
  return sheet;
}

// a * factor + b
FUNCTION Sheet sheet_onto(int kind, Sheet a, scalar factor, Sheet b) {
#define ROW_ONTO(j) b.rows[j] = scaled_onto(a.rows[j], factor, b.rows[j])
  EACH_TAP(ROW_ONTO)
  return b;
}

FUNCTION Basis add_row(Basis plane, Row taps, Basis y, int j) {
  plane.value = scaled_onto(taps, tap_of(y.value, j), plane.value);
  plane.slope = scaled_onto(taps, tap_of(y.slope, j), plane.slope);
  plane.curve = scaled_onto(taps, tap_of(y.curve, j), plane.curve);
  return plane;
}

FUNCTION Sums add_sheet(int kind, Sums sums, Stencil s, Sheet sheet, int k) {
  Basis plane;
  plane.value = plane.slope = plane.curve = zero_row();
#define ADD_ROW(j) plane = add_row(plane, sheet.rows[j], s.y, j)
  EACH_TAP(ADD_ROW)
  sums.value = scaled_onto(plane.value, tap_of(s.z.value, k), sums.value);
  sums.y = scaled_onto(plane.slope, tap_of(s.z.value, k), sums.y);
  sums.z = scaled_onto(plane.value, tap_of(s.z.slope, k), sums.z);
  sums.yy = scaled_onto(plane.curve, tap_of(s.z.value, k), sums.yy);
  sums.yz = scaled_onto(plane.slope, tap_of(s.z.slope, k), sums.yz);
  sums.zz = scaled_onto(plane.value, tap_of(s.z.curve, k), sums.zz);
  return sums;
}

FUNCTION bool is_missing_from(RESOURCES, Stencil s, int component) {
  return HOLES != 0 && has_mark(grid[component * s.whole_grid + s.nearest]);
}

FUNCTION Jet component_jet(RESOURCES, int kind, Stencil s, int component) {
  Sums sums = first_sums(is_missing_from(PASS, s, component));
#define ADD_SHEET(k) sums = add_sheet(kind, sums, s, read_sheet(PASS, kind, s, component, k), k)
  EACH_TAP(ADD_SHEET)
  return jet_of(kind, s, sums);
}

#endif
