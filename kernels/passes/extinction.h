// Adds one layer to the cells of the studio's coarse grid whose centres lie in it. See core/studio.h. With PAGED, a
// cell waits until it has its pages, and is then noted in `filled`.
#include "core/page_reports.h"
#include "core/shading.h"
#include "core/volume.h"

// Optical depth per cell, base 2. With no limit, interpolation would swell what is opaque by a whole cell.
#define DENSEST 3.0f

// Corner i of a tetrahedron in the cell, in the layer's own indices.
FUNCTION vec3 corner_of(RESOURCES, vec3 centre, int i) {
  vec3 corner = vec3(float(i & 1), float(i >> 1), float((i ^ (i >> 1)) & 1)) - splat3(0.5f);
  Grid space = params.layer.grid;
  return into_grid(space, map_point(space.from_voxel, centre + corner * xyz(params.coarse_scale) * 0.5f));
}

FUNCTION float depth_per_cell(RESOURCES, vec3 p) {
  Grid space = params.layer.grid;
  Medium medium = params.layer.medium;
  vec4 field = field_at(PASS, space, FILTER, p);
  if (is_hole(field.w)) return 0.0f;
  if (MODE == MODE_ISO) {
    // Matter is whatever lies across an opaque level from the surroundings. A translucent one is a skin that stops its
    // share of the light. It fades over two cells each way, since a sharper one would show the grid.
    float reach = 2.0f * facing(space, field, splat3(0.0f)).y * params.coarse_scale.w;
    float skins = 0.0f;
    for (int i = 0; i < medium.knot_count; ++i) {
      float level = knot_value(PASS, medium, i);
      float opacity = knot_colour(PASS, medium, i).w;
      float off = absolute(field.w - level) * space.value_scale;
      if (opacity >= 1.0f && (field.w >= level) != (space.outside_value >= level)) return DENSEST;
      if (opacity < 1.0f && off < reach) skins -= 0.5f * fast_log2(1.0f - opacity) * (1.0f - off / reach);
    }
    return min(skins, DENSEST);
  }
  float depth = absorption(medium, colour_at(PASS, medium, field.w)).w * params.coarse_scale.w;
  if (GRADIENT_OPACITY != 0) depth *= min(facing(space, field, splat3(0.0f)).y * space.full_opacity_gradient, 1.0f);
  return min(depth, DENSEST);
}

// A cut fades over two cells, so that an oblique one has no stairs.
FUNCTION float share_within(RESOURCES, int number, vec3 centre) {
  vec4 plane = extras[params.clip_start + number];
  float cells = (plane.w - dot(xyz(plane), centre)) / length(xyz(plane) * xyz(params.coarse_scale));
  return clamp(0.25f + 0.5f * cells, 0.0f, 1.0f);
}

FUNCTION float share_kept(RESOURCES, vec3 centre) {
  float share = params.has_cutaway != 0 ? 0.0f : 1.0f;
  for (int i = 0; i < 3 * params.has_cutaway; ++i)
    share = max(share, share_within(PASS, params.clip_count + i, centre));
  for (int i = 0; i < params.clip_count; ++i) share *= share_within(PASS, i, centre);
  return share;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 size = params.coarse_size;
  if (id.x >= size.x || id.y >= size.y || id.z >= size.z) return;
  vec3 scale = xyz(params.coarse_scale);
  vec3 centre = xyz(params.whole_low) + (to_vec3(id) - splat3(0.5f)) * scale;
  Grid space = params.layer.grid;
  vec3 own = map_point(space.from_voxel, centre);
  if (smallest(own - xyz(space.low)) < 0.0f || largest(own - xyz(space.high)) >= 0.0f) return;
  int cell = (id.z * size.y + id.y) * size.x + id.x;
#if PAGED
  if (filled[cell] != 0u) return;
  int status = PAGES_PRESENT;
  for (int i = 0; i < 4; ++i)
    status = max(status, pages_around(PASS, params.layer, corner_of(PASS, centre, i), 0.0f, RANK_USED).status);
  if (status == PAGES_MISSING) {
    for (int i = 0; i < 4; ++i) pages_around(PASS, params.layer, corner_of(PASS, centre, i), 0.0f, cell);
    reports[REPORT_UNFINISHED] = 1u;
  }
  if (status != PAGES_PRESENT) return;
  filled[cell] = 1u;
#endif
  float sum = 0.0f;
  for (int i = 0; i < 4; ++i) sum += depth_per_cell(PASS, corner_of(PASS, centre, i));
  if (space.spared == 0) sum *= share_kept(PASS, centre);
  coarse[cell] = min(coarse[cell] + 0.25f * sum, DENSEST);
}
