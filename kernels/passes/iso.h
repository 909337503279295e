// The first iso-surface of one layer on one stretch of each ray, as a solid.
#include "core/stretch.h"
#include "core/surface.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = params.area.y + id.y;
  if (!in_area(params.area, x, y)) return;
  int pixel = y * params.tile.z + x;
  int depth_index = plane_index(params.tile, PLANE_SOLID_DEPTH, pixel);
  Stretch stretch = within_grid(stretch_of(PASS, x, y), params.layer.grid);
  float end = min(stretch.end, from_bits(planes[depth_index]) - stretch.depth);
  Walk walk = walk_of(map_ray(params.layer.grid.from_voxel, stretch.ray));

  Crossing hit = next_crossing(PASS, params.layer, surface_filter(FILTER), walk, stretch.start, end);
  COUNT_SAMPLES(pixel, hit.cells);
  if (hit.t == FAR) return;
  vec3 colour = xyz(level_colour(PASS, params.layer.medium, FILTER, hit.level));
  planes[depth_index] = bits_of(max(stretch.depth + hit.t, 0.0f));
  planes[plane_index(params.tile, PLANE_SOLID_COLOUR, pixel)] =
      pack_colour(lit_surface(PASS, params.layer.grid, surface_filter(FILTER), walk.ray, hit.t, colour));
}
