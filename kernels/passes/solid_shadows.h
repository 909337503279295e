// Fills the cells of the studio's coarse grid whose centres lie in an atom or a bond. See core/studio.h.
#include "core/solid_in_view.h"

// Optical depth per cell, base 2.
#define SOLID_EXTINCTION 3.0f

FUNCTION void run(RESOURCES, ivec3 id) {
  int index = id.x / params.lanes;
  if (index >= params.count) return;
  Solid solid = solid_in_view(PASS, index);
  if (solid.radius < 0.0f) return;

  // Cell i has its centre at i + 0.5. The border stays empty.
  Affine map = params.coarse_from_view;
  vec3 reach = vec3(length(xyz(map.x)), length(xyz(map.y)), length(xyz(map.z))) * solid.radius;
  vec3 start = map_point(map, solid.start) - splat3(0.5f);
  vec3 end = start + map_direction(map, solid.direction * solid.span);
  ivec4 size = params.coarse_size;
  vec3 last = to_vec3(xyz(size)) - splat3(1.0f);
  ivec3 low = to_ivec3(clamp(ceil(min(start, end) - reach), splat3(1.0f), last));
  ivec3 sides = to_ivec3(clamp(ceil(max(start, end) + reach), splat3(1.0f), last)) - low;
  for (int i = id.x - index * params.lanes; i < sides.x * sides.y * sides.z; i += params.lanes) {
    ivec3 cell = low + ivec3(i % sides.x, i / sides.x % sides.y, i / sides.x / sides.y);
    vec3 from = map_point(params.view_from_coarse, to_vec3(cell) + splat3(0.5f)) - solid.start;
    if (length(from - solid.direction * clamp(dot(from, solid.direction), 0.0f, solid.span)) < solid.radius)
      coarse[(cell.z * size.y + cell.y) * size.x + cell.x] = SOLID_EXTINCTION;
  }
}
