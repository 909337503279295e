// Fills the cells of the studio's coarse grid whose centres lie in this brick. See core/studio.h.
#include "core/knots.h"
#include "core/shading.h"
#include "core/volume.h"

// Optical depth per cell, base 2. With no limit, interpolation would swell what is opaque by a whole cell.
#define DENSEST 3.0f

FUNCTION float depth_per_cell(RESOURCES, vec3 voxel) {
  vec4 field = volume_at(PASS, into_box(params.volume.size, map_point(params.volume.from_voxel, voxel)));
  if (is_hole(field.w)) return 0.0f;
  if (MODE == MODE_ISO) {
    // Matter is whatever lies across a level from the surroundings.
    for (int i = 0; i < params.level_count; ++i) {
      float level = extras[params.level_start + i].x;
      if ((field.w >= level) != (params.outside_value >= level)) return DENSEST;
    }
    return 0.0f;
  }
  float depth = absorption(params.medium, colour_at(PASS, params.medium, field.w)).w * params.coarse_scale.w;
  if (GRADIENT_OPACITY != 0) {
    depth *= min(facing(params.volume, field, splat3(0.0f)).y * params.volume.full_opacity_gradient, 1.0f);
  }
  return min(depth, DENSEST);
}

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 size = params.coarse_size;
  if (id.x >= size.x || id.y >= size.y || id.z >= size.z) return;
  vec3 scale = xyz(params.coarse_scale);
  vec3 centre = xyz(params.whole_low) + (to_vec3(id) - splat3(0.5f)) * scale;
  if (smallest(centre - xyz(params.low)) < 0.0f || largest(centre - xyz(params.high)) >= 0.0f) return;
  float sum = 0.0f;
  // The corners of a tetrahedron.
  for (int i = 0; i < 4; ++i) {
    vec3 corner = vec3(float(i & 1), float(i >> 1), float((i ^ (i >> 1)) & 1)) - splat3(0.5f);
    sum += depth_per_cell(PASS, centre + corner * scale * 0.5f);
  }
  // A cut fades over two cells, so that an oblique one has no stairs.
  for (int i = 0; i < params.clip_count; ++i) {
    vec4 plane = extras[params.clip_start + i];
    sum *= clamp(0.25f + 0.5f * (plane.w - dot(xyz(plane), centre)) / length(xyz(plane) * scale), 0.0f, 1.0f);
  }
  coarse[(id.z * size.y + id.y) * size.x + id.x] = 0.25f * sum;
}
