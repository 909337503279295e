// Lays one layer of a flat mode over those before it: from its `values` to `rays`, as (colour * opacity, opacity).
#include "core/knots.h"
#include "core/ray.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  vec4 gathered = values[pixel];
  vec4 under = params.resume != 0 ? rays[pixel] : splat4(0.0f);
  vec4 own = splat4(0.0f);
  float depth = 0.0f;
  if (gathered.y > 0.0f) {
    own = colour_at(PASS, params.layer.medium, gathered.x / gathered.y);
    depth = gathered.z / gathered.y;
    // A mean has no one depth, so solids show through it.
    uint solid = params.has_solids != 0 ? planes[plane_index(params.tile, PLANE_SOLID_DEPTH, pixel)] : NO_SOLID;
    if (solid != NO_SOLID && (MODE == MODE_XRAY || from_bits(solid) < depth)) own.w = 0.0f;
  }
  vec4 over = join(xyz(own), 1.0f) * own.w;
  vec4 both = params.layer.adds != 0 ? join(xyz(under + over), max(under.w, own.w)) : over + under * (1.0f - own.w);
  if (under.w > 0.0f) depth = from_bits(planes[pixel]) / under.w;
  rays[pixel] = both;
  planes[pixel] = bits_of(depth * both.w);
}
