// Traces paths `first_path` to `last_path` of each pixel, one after another, into `film`. A turn of the loop moves a
// path on by a bounded amount, so items stay in step, and can stop after any turn: when the launch has had its share of
// time, or a page is missing. A later launch resumes them.
#include "core/flight.h"
#include "core/lights.h"
#include "core/solid_tree.h"

#define AIMS (LIGHTS > 0 || SKY_MAP != 0)
// A path that has scattered so often, in matter that absorbs nothing, has lost all direction. It takes the mean light.
#define MOST_BOUNCES 4096

STRUCT(Path) {
  Flight flight;
  vec3 through;  // the share of the light along the flight that reaches the eye
  vec3 gathered;
  float density;  // of the direction in which it was last scattered
  int bounces;
  // A flight to a light comes between two others.
  int to_light;
  vec3 offered;  // what it brings if it meets nothing
  vec3 onward;   // the direction of the next
};

FUNCTION void save_path(RESOURCES, int at, Path path) {
  Flight flight = path.flight;
  film[at] = join(flight.ray.origin, flight.t);
  film[at + 1] = join(flight.ray.direction, flight.end);
  film[at + 2] = join(path.through, path.density);
  film[at + 3] = join(path.gathered, flight.depth);
  film[at + 4] = join(path.offered, flight.value);
  film[at + 5] = join(path.onward, float(2 * (16 * path.bounces + flight.row + 1) + path.to_light));
  // Floats hold whole numbers of 16 bits safely, which cannot be said of any bits.
  film[at + 6] = vec4(float(flight.random >> 16), float(flight.random & 65535u), float(flight.hit >> 16),
                      float(flight.hit & 65535));
}

FUNCTION Path saved_path(RESOURCES, int at) {
  Path path;
  vec4 halves = film[at + 6];
  int counters = int(film[at + 5].w);
  path.flight.ray.origin = xyz(film[at]);
  path.flight.t = film[at].w;
  path.flight.ray.direction = xyz(film[at + 1]);
  path.flight.end = film[at + 1].w;
  path.through = xyz(film[at + 2]);
  path.density = film[at + 2].w;
  path.gathered = xyz(film[at + 3]);
  path.flight.depth = film[at + 3].w;
  path.offered = xyz(film[at + 4]);
  path.flight.value = film[at + 4].w;
  path.onward = xyz(film[at + 5]);
  path.to_light = counters & 1;
  path.flight.row = ((counters >> 1) & 15) - 1;
  path.bounces = counters >> 5;
  path.flight.random = uint(halves.x) * 65536u + uint(halves.y);
  path.flight.hit = int(halves.z) * 65536 + int(halves.w);
  return path;
}

// The lens is in focus at the camera's target.
FUNCTION Path new_path(RESOURCES, int x, int y, uint pixel, int number) {
  View view = params.view;
  vec2 within = even_pair(pixel, number, EVEN_PIXEL) - vec2(0.5f, 0.5f);
  view.screen += vec4(within.x * view.screen.z, within.y * view.screen.w, 0.0f, 0.0f);
  Ray ray = view_ray(view, params.tile, x, y);
  if (params.aperture > 0.0f) {
    vec2 u = even_pair(pixel, number, EVEN_LENS);
    vec3 lens = vec3(fast_cos(2.0f * PI * u.y - PI), fast_sin(2.0f * PI * u.y - PI), 0.0f) *
                (0.5f * params.aperture * fast_sqrt(u.x));
    ray.origin += lens * view.slice_depth;
    ray.direction = normalize(ray.direction - lens * ray.direction.z);
  }
  Path path;
  path.flight.ray = map_ray(view.voxel_from_view, ray);
  path.flight.random = hashed(pixel, uint(number));
  path.flight.depth = random_depth(path.flight.random);
  path.flight.row = -1;
  path.flight.t = path.flight.end = path.flight.value = 0.0f;
  path.flight.hit = NO_HIT;
  path.through = splat3(1.0f);
  path.gathered = path.offered = path.onward = splat3(0.0f);
  path.density = 1.0f;
  path.bounces = path.to_light = 0;
  return path;
}

STRUCT(Collision) {
  Scatterer scatterer;
  vec3 emitted;
  float shade;  // a rough picture of it, which guides the denoiser
};

// `u` decides between surface and medium.
FUNCTION Collision collision_of(RESOURCES, Flight flight, float u) {
  Collision found;
  found.emitted = found.scatterer.normal = splat3(0.0f);
  found.scatterer.ahead = flight.ray.direction;
  found.scatterer.coat = 0.0f;
  vec3 normal = -flight.ray.direction;
  float solidity = 1.0f;
  bool glows = false;
  if (SOLIDS != 0 && flight.hit >= LAYERS) {
    found.scatterer.albedo = unpack_colour(uint(extras[flight.hit - LAYERS + 1].w));
    vec4 entry = enter_solid(solid_at(PASS, flight.hit - LAYERS), flight.ray);
    if (entry.w > 0.0f) normal = normalize(xyz(entry));
  } else {
    LayerParams layer = LAYER_IN(flight.hit);
    bool medium = MEDIA == LAYERS || (MEDIA > 0 && flight.hit < MEDIA);
    int kind = medium ? lighting_filter(filter_of(layer)) : surface_filter(filter_of(layer));
    vec3 place = point_at(flight.ray, flight.end);
    found.scatterer.albedo = xyz(medium ? colour_at(PASS, layer.medium, flight.value)
                                        : level_colour(PASS, layer.medium, kind, flight.value));
    if (PAINTS != 0 && !medium && layer.painter >= 0)
      found.scatterer.albedo = painted(PASS, layer.painter, place, found.scatterer.albedo);
    glows = GLOWS != 0 && layer.adds != 0;
    if (SURFACES != 0) {
      vec4 field = field_at(PASS, layer.grid, kind, into_grid(layer.grid, map_point(layer.grid.from_voxel, place)));
      float steepness = is_hole(field.w) ? 0.0f : facing(layer.grid, field, normal).y;
      if (steepness > 0.0f) normal = map_direction(layer.grid.metric, xyz(field)) * (1.0f / steepness);
      if (medium) solidity = params.surface * min(steepness * layer.grid.full_light_gradient, 1.0f);
    }
  }
  found.shade = luminance(found.scatterer.albedo) * absolute(dot(normal, flight.ray.direction));
  bool reflects = SURFACES != 0 && u < solidity;
  // A fluorescent layer gives off its colour. Where it is a surface, it takes half of that from the lights.
  if (glows) found.emitted = found.scatterer.albedo * (reflects ? 0.5f : 1.0f);
  if (reflects) found.scatterer = as_surface(found.scatterer, normal);
  if (glows) found.scatterer.albedo *= reflects ? 0.5f : 0.0f;
  return found;
}

// At the end of a flight that met something. The path ends once nothing goes `through`.
FUNCTION Path bounced(RESOURCES, Path path, int film_at, uint pixel, int number) {
  uint choice = next_state(path.flight.random);
  uint aim = next_state(choice);
  uint turn = next_state(aim);
  path.flight.random = next_state(turn);
  vec2 odds = unit_pair(scrambled(choice));
  Collision found = collision_of(PASS, path.flight, odds.x);
  Scatterer at = found.scatterer;
  bool first = path.bounces++ == 0;
  if (first) {
    film[film_at] += vec4(0.0f, 0.0f, 0.0f, 1.0f);
    film[film_at + 1] += vec4(0.0f, path.flight.end, found.shade, 0.0f);
  }
  path.gathered += path.through * found.emitted;
  path.flight.ray.origin = point_at(path.flight.ray, path.flight.end) + at.normal * (0.02f + 2e-6f * path.flight.end);

  path.onward = path.flight.ray.direction =
      scattered(at, params.anisotropy, first ? even_pair(pixel, number, EVEN_BOUNCE) : unit_pair(scrambled(turn)));
  if (AIMS) {
    vec2 u = first ? even_pair(pixel, number, EVEN_LIGHT) : unit_pair(scrambled(aim));
    Arrival light = light_aimed_at(PASS, path.flight.ray.origin, u, unit_float(scrambled(path.flight.random)));
    vec4 share = scattering(at, params.anisotropy, light.direction);
    path.offered = path.through * xyz(share) * light.radiance * (1.0f / (light.density + share.w));
    path.to_light = largest(path.offered) > 0.0f ? 1 : 0;
    if (path.to_light != 0) path.flight.ray.direction = light.direction;
  }
  vec4 share = scattering(at, params.anisotropy, path.onward);
  path.density = share.w;
  path.through *= is_surface(at) ? xyz(share) * (1.0f / share.w) : at.albedo;
  if (path.bounces == MOST_BOUNCES) path.gathered += path.through * xyz(params.mean_light);

  // Russian roulette.
  float survival = path.bounces == MOST_BOUNCES ? 0.0f : min(largest(path.through), 1.0f);
  path.through *= odds.y < survival ? 1.0f / survival : 0.0f;
  return path;
}

// Of the layer that was hit, and of the one that paints it.
FUNCTION int pages_at_hit(RESOURCES, Flight flight, int turn) {
  if (PAGED == 0 || flight.hit == NO_HIT || flight.hit >= LAYERS) return PAGES_PRESENT;
  vec3 place = point_at(flight.ray, flight.end);
  LayerParams layer = LAYER_IN(flight.hit);
  int status = pages_for(PASS, layer, map_point(layer.grid.from_voxel, place), turn);
  if (PAINTS == 0 || layer.painter < 0) return status;
  LayerParams painter = layer_table[layer.painter];
  return max(status, pages_for(PASS, painter, map_point(painter.grid.from_voxel, place), turn));
}

FUNCTION void run(RESOURCES, ivec3 id) {
  int x = params.area.x + id.x;
  int y = pixel_row(params.area, id.y);
  if (!in_area(params.area, x, y)) return;
  int film_at = FILM_WORDS * (y * params.tile.z + x);
  int item = (y - params.area.y) * (params.area.z - params.area.x) + id.x;
  int path_at = FILM_WORDS * params.tile.z * params.tile.w + PATH_WORDS * item;
  uint pixel = hashed(uint((params.tile.y + y) * 16384 + params.tile.x + x), uint(params.seed));
  if (params.resume == 0 && params.first_path == 0) film[film_at] = film[film_at + 1] = splat4(0.0f);
  int number = int(film[film_at + 1].w);
  if (number >= params.last_path) return;

  Path path = new_path(PASS, x, y, pixel, number);
  if (!in_area(params.busy, x, y)) {
    film[film_at] = join(params.shows_sky != 0 ? sky_in_view(PASS, path.flight.ray.direction) : splat3(0.0f), 0.0f);
    film[film_at + 1] = vec4(0.0f, 0.0f, 0.0f, float(params.last_path));
    return;
  }
  if (params.resume != 0) path = saved_path(PASS, path_at);

  Course course;
  int entered = 0;
  int status = PAGES_PRESENT;
  int turns = 0;
  while (turns < params.turns && number < params.last_path && status != PAGES_MISSING) {
    ++turns;
    if (path.flight.row < 0) {
      path.flight.end = FAR;
      path.flight.hit = NO_HIT;
      path.flight.t = 0.0f;
      path.flight.row = entered = 0;
      if (SOLIDS != 0) {
        SolidHit solid = first_solid(PASS, path.flight.ray);
        path.flight.end = solid.t;
        path.flight.hit = solid.word < 0 ? NO_HIT : LAYERS + solid.word;
        turns += solid.visits / 8;
      }
    }

    if (LAYERS > 0 && (LAYERS == 1 && PAGED == 0 || path.flight.row < LAYERS)) {
      LayerParams layer = LAYER_IN(path.flight.row);
      bool surfaces = MEDIA < LAYERS && (MEDIA == 0 || path.flight.row >= MEDIA);
      if (entered == 0) {
        course = course_of(PASS, path.flight);
        path.flight.t = max(path.flight.t, course.start);
        entered = 1;
      }
      // (majorant, leave) of a cube in which something may happen
      vec2 cube = vec2(0.0f, 0.0f);
      for (int i = 0; i < CUBES_A_TURN && cube.x == 0.0f; ++i) {
        if (CUTS != 0 && path.flight.t >= course.gap.x) path.flight.t = max(path.flight.t, course.gap.y);
        if (!(path.flight.t < course.stop)) break;
        status = pages_for(PASS, layer, point_at(course.walk.ray, path.flight.t), item);
        if (status != PAGES_PRESENT) break;
        cube = cube_ahead(PASS, layer, surfaces, course.walk, path.flight.t);
        cube.y = min(cube.y, CUTS != 0 && path.flight.t < course.gap.x ? min(course.stop, course.gap.x) : course.stop);
        float depth = cube.x * (cube.y - path.flight.t);
        if (surfaces ? cube.x > 0.0f : depth > path.flight.depth) break;
        path.flight.depth -= depth;
        path.flight.t = cube.y;
        cube.x = 0.0f;
      }
      if (cube.x > 0.0f && surfaces) {
        path.flight = searched(PASS, path.flight, layer, course.walk, cube.y);
        turns += 4;
      } else if (cube.x > 0.0f) {
        path.flight.t += quotient(path.flight.depth, cube.x);
        path.flight = tried(PASS, path.flight, layer, course.walk.ray, cube.x);
      }
      if (!(path.flight.t < min(course.stop, path.flight.end))) {
        bool blocked = path.to_light != 0 && path.flight.hit != NO_HIT;
        path.flight.row = blocked ? LAYERS : path.flight.row + 1;
        path.flight.t = 0.0f;
        entered = 0;
      }
    }

    if (path.flight.row == LAYERS && path.to_light == 0) status = pages_at_hit(PASS, path.flight, item);
    if (PAGED != 0 && status == PAGES_UNREADABLE) {
      // Magenta stripes, as in the other shadings.
      path.gathered += path.through * vec3(1.0f, 0.0f, 1.0f) * ((((x + y) >> 3) & 1) == 0 ? 0.9f : 0.2f);
      path.through = splat3(0.0f);
      status = PAGES_PRESENT;
    } else if (path.flight.row < LAYERS || status == PAGES_MISSING) {
      continue;
    } else if (AIMS && path.to_light != 0) {
      if (path.flight.hit == NO_HIT) path.gathered += path.offered;
      path.flight.ray.direction = path.onward;
    } else if (path.flight.hit == NO_HIT) {
      if (path.bounces > 0) path.gathered += path.through * light_met(PASS, path.flight.ray, path.density);
      if (path.bounces == 0 && params.shows_sky != 0) path.gathered = sky_in_view(PASS, path.flight.ray.direction);
      path.through = splat3(0.0f);
    } else {
      path = bounced(PASS, path, film_at, pixel, number);
      path.flight.row = -1;
      if (AIMS && path.to_light != 0) continue;
    }
    path.to_light = 0;
    path.flight.row = -1;
    if (largest(path.through) > 0.0f) continue;

    float brightness = luminance(path.gathered);
    vec4 mean = film[film_at];
    film[film_at] = join(xyz(mean) + (path.gathered - xyz(mean)) * (1.0f / float(++number)), mean.w);
    film[film_at + 1] += vec4(brightness * brightness, 0.0f, 0.0f, 1.0f);
    path = new_path(PASS, x, y, pixel, number);
  }

  atomic_add_to(counts, item & (COUNTERS - 1), uint(turns));
  if (number == params.last_path) return;
  save_path(PASS, path_at, path);
  atomic_add_to(counts, COUNT_UNFINISHED, 1u);
}
