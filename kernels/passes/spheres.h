// Draws particles as spheres: first every depth, then with PAINT the colour of the nearest. Each is vec4(voxel, age).
#include "core/shading.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.sphere_count) return;
  vec4 sphere = spheres[id.x];
  if (!(sphere.w >= 0.0f)) return;
  float radius = params.particle_radius * (sphere.w > 0.0f ? 0.6f - 0.35f * sphere.w : 1.0f);
  vec3 colour = mix(vec3(1.0f, 0.95f, 0.35f), vec3(0.95f, 0.35f, 0.1f), sqrt(sphere.w));

  View view = params.view;
  vec3 centre = map_point(params.view_from_voxel, xyz(sphere));
  float scale = view.spread + view.perspective * centre.z;  // steps per screen unit at the centre's depth
  float pixel_size = view.screen.z * scale;
  // A particle that is about to hit the eye should not fill the picture.
  radius = clamp(radius, 0.75f * pixel_size, 24.0f * pixel_size);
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
  for (int i = 0; i < width * (bottom - top); ++i) {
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
                    pack_colour(headlight(colour, sqrt(inside) / radius)));
    }
  }
}
