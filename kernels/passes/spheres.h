// Draws spheres as solids: first every depth, then with PAINT the colour of the nearest. `lanes` items share a sphere.
// With PARTICLES a sphere is vec4(voxel, age). Otherwise it is vec4(voxel, radius in steps, or in pixels if negative)
// and a colour.
#include "core/shading.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  int index = id.x / params.lanes;
  if (index >= params.sphere_count) return;
  vec4 sphere = spheres[PARTICLES != 0 ? index : 2 * index];
  float radius = sphere.w;
  vec3 colour;
  if (PARTICLES != 0) {
    if (!(sphere.w >= 0.0f)) return;
    radius = params.particle_radius * (sphere.w > 0.0f ? 0.6f - 0.35f * sphere.w : 1.0f);
    colour = mix(vec3(1.0f, 0.95f, 0.35f), vec3(0.95f, 0.35f, 0.1f), sqrt(sphere.w));
  } else {
    colour = xyz(spheres[2 * index + 1]);
  }

  View view = params.view;
  vec3 centre = map_point(params.view_from_voxel, xyz(sphere));
  float scale = view.spread + view.perspective * centre.z;  // steps per screen unit at the centre's depth
  float pixel_size = view.screen.z * scale;
  radius = radius < 0.0f ? -radius * pixel_size : max(radius, 0.75f * pixel_size);
  // A particle that is about to hit the eye should not fill the picture.
  if (PARTICLES != 0) radius = min(radius, 24.0f * pixel_size);
  float nearest_scale = scale - view.perspective * radius;
  if (!(nearest_scale > 0.0f && centre.z + radius > 0.0f)) return;

  // The screen rectangle of the sphere's bounding cube.
  float farthest_scale = scale + view.perspective * radius;
  vec2 low = vec2(centre.x - radius, centre.y - radius);
  vec2 high = vec2(centre.x + radius, centre.y + radius);
  low = min(low / nearest_scale, low / farthest_scale);
  high = max(high / nearest_scale, high / farthest_scale);
  ivec4 tile = params.tile;
  int left = int(clamp(ceil((low.x - view.screen.x) / view.screen.z) - float(tile.x), 0.0f, float(tile.z)));
  int right = int(clamp(ceil((high.x - view.screen.x) / view.screen.z) - float(tile.x), 0.0f, float(tile.z)));
  int top = int(clamp(ceil((high.y - view.screen.y) / view.screen.w) - float(tile.y), 0.0f, float(tile.w)));
  int bottom = int(clamp(ceil((low.y - view.screen.y) / view.screen.w) - float(tile.y), 0.0f, float(tile.w)));

  int width = right - left;
  for (int i = id.x - index * params.lanes; i < width * (bottom - top); i += params.lanes) {
    int x = left + i % width;
    int y = top + i / width;
    Ray ray = view_ray(view, tile, x, y);
    float closest = dot(centre - ray.origin, ray.direction);
    vec3 miss = point_at(ray, closest) - centre;
    float inside = radius * radius - dot(miss, miss);
    if (inside <= 0.0f) continue;
    float depth = closest - sqrt(inside);
    if (depth < 0.0f) continue;
    int depth_index = plane_index(tile, PLANE_SOLID_DEPTH, y * tile.z + x);
    if (PAINT == 0) {
      atomic_min_to(planes, depth_index, bits_of(depth));
    } else if (depth <= from_bits(planes[depth_index]) * 1.000001f + 1e-3f * radius) {
      atomic_min_to(planes, plane_index(tile, PLANE_SOLID_COLOUR, y * tile.z + x),
                    pack_colour(headlight(colour, sphere.w < 0.0f ? EVEN_FACING : sqrt(inside) / radius)));
    }
  }
}
