// Draws solids: first every depth, then with `paint` the colour of the nearest. Each takes two launches. In the first,
// a few lanes draw each solid that is small in the picture, and queue it otherwise. In the second, teams work through
// the queue. So no item has a long loop, even where an atom fills the picture.
#include "core/solid_in_view.h"

// The radius in steps. Nothing is so thin that it falls between the pixels.
FUNCTION float drawn_radius(View view, Solid solid) {
  float middle = solid.start.z + 0.5f * solid.span * solid.direction.z;
  float pixel_size = view.screen.z * (view.spread + view.perspective * middle);
  return solid.radius < 0.0f ? max(-solid.radius * pixel_size, 0.0f) : max(solid.radius, 0.6f * pixel_size);
}

// The least and greatest screen coordinates of a box in view space. What is beside the eye lies far off the screen.
FUNCTION vec4 screen_bounds(View view, vec3 low, vec3 high) {
  float nearest = 1.0f / max(view.spread + view.perspective * low.z, 1e-6f);
  float farthest = 1.0f / max(view.spread + view.perspective * high.z, 1e-6f);
  return vec4(min(low.x * nearest, low.x * farthest), min(low.y * nearest, low.y * farthest),
              max(high.x * nearest, high.x * farthest), max(high.y * nearest, high.y * farthest));
}

FUNCTION int first_pixel(float pixel, int start, int size) {
  return int(clamp(ceil(pixel) - float(start), 0.0f, float(size)));
}

// The pixels of the tile that it may cover: x and y from, x and y to.
FUNCTION ivec4 solid_area(View view, ivec4 tile, Solid solid) {
  vec3 reach = sqrt(max(splat3(1.0f) - solid.direction * solid.direction, splat3(0.0f))) * solid.radius;
  vec3 end = solid.start + solid.direction * solid.span;
  vec3 low = min(solid.start, end) - reach;
  vec3 high = max(solid.start, end) + reach;
  if (!(high.z > 0.0f)) return ivec4(0, 0, 0, 0);
  // The boxes of the two ends are tighter than their common one, but hold only for what is wholly before the eye.
  bool ahead = low.z > 0.0f;
  vec4 one = screen_bounds(view, ahead ? solid.start - reach : low, ahead ? solid.start + reach : high);
  vec4 other = screen_bounds(view, end - reach, end + reach);
  return ivec4(first_pixel((min(one.x, other.x) - view.screen.x) / view.screen.z, tile.x, tile.z),
               first_pixel((max(one.w, other.w) - view.screen.y) / view.screen.w, tile.y, tile.w),
               first_pixel((max(one.z, other.z) - view.screen.x) / view.screen.z, tile.x, tile.z),
               first_pixel((min(one.y, other.y) - view.screen.y) / view.screen.w, tile.y, tile.w));
}

// A light at the eye and one above its left shoulder, where the studio's is. The studio adds its own shade later.
FUNCTION vec3 lit_solid(RESOURCES, vec3 colour, vec3 normal, vec3 ahead) {
  vec3 key = vec3(-0.48f, 0.6f, -0.64f);
  float facing_eye = max(-dot(normal, ahead), 0.0f);
  float gloss = pow(max(dot(normal, normalize(key - ahead)), 1e-3f), 60.0f);
  float light = params.studio != 0 ? 0.44f + 0.48f * facing_eye
                                   : 0.22f + 0.46f * facing_eye + 0.38f * max(dot(normal, key), 0.0f);
  return colour * light + splat3(0.42f * gloss);
}

FUNCTION void draw_solid(RESOURCES, int index, int lane, int lanes) {
  Solid solid = solid_in_view(PASS, index);
  bool is_line = solid.radius < 0.0f;
  solid.radius = drawn_radius(params.view, solid);
  ivec4 tile = params.tile;
  ivec4 area = solid_area(params.view, tile, solid);
  int width = area.z - area.x;
  int pixels = width * (area.w - area.y);
  if (params.teams == 0 && pixels > lanes * MOST_TURNS) {
    // The large ones fill the queue from its end.
    int large = pixels > LARGE_AREA ? 1 : 0;
    if (lane != 0) return;
    int place = int(atomic_add_to(queued, large, 1u));
    queue[large != 0 ? params.count - 1 - place : place] = index;
    return;
  }

  for (int i = lane; i < pixels; i += lanes) {
    int x = area.x + i % width;
    int y = area.y + i / width;
    Ray ray = view_ray(params.view, tile, x, y);
    vec4 hit = enter_solid(solid, ray);
    if (!(hit.w > 0.0f)) continue;
    int depth_index = plane_index(tile, PLANE_SOLID_DEPTH, y * tile.z + x);
    float nearest = from_bits(planes[depth_index]);
    if (params.paint == 0) {
      if (hit.w < nearest) atomic_min_to(planes, depth_index, bits_of(hit.w));
    } else if (hit.w <= nearest * 1.000001f) {
      vec3 colour = unpack_colour(uint(solids[2 * index + 1].w));
      atomic_min_to(planes, plane_index(tile, PLANE_SOLID_COLOUR, y * tile.z + x),
                    pack_colour(is_line ? colour : lit_solid(PASS, colour, xyz(hit), ray.direction)));
    }
  }
}

// `draw_solid` is called in one place, so that it is compiled once.
FUNCTION void run(RESOURCES, ivec3 id) {
  bool from_queue = params.teams != 0;
  int lanes = from_queue ? TEAM : params.lanes;
  int team = id.x / lanes;
  int teams = from_queue ? params.teams : params.count;
  int middling = from_queue ? int(queued[0]) : params.count;
  int jobs = from_queue ? middling + int(queued[1]) * TEAMS_FOR_LARGE : params.count;
  if (team >= teams) return;
  for (int job = team; job < jobs; job += teams) {
    int part = max(job - middling, 0);
    int place = job < middling ? job : params.count - 1 - part / TEAMS_FOR_LARGE;
    draw_solid(PASS, from_queue ? queue[place] : job, id.x - team * lanes + part % TEAMS_FOR_LARGE * TEAM,
               job < middling ? lanes : TEAM * TEAMS_FOR_LARGE);
  }
}
