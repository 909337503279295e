// From what the rays gathered, the solids and the background to the picture. `area` is where rays were marched.
#include "core/heat.h"
#include "core/ray.h"
#include "core/studio.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.tile.z || id.y >= params.tile.w) return;
  int pixel = id.y * params.tile.z + id.x;
  vec4 gathered = in_area(params.area, id.x, id.y) ? rays[pixel] : splat4(0.0f);
  uint solid_bits = params.has_solids != 0 ? planes[plane_index(params.tile, PLANE_SOLID_DEPTH, pixel)] : NO_SOLID;
  Ray ray = view_ray(params.view, params.tile, id.x, id.y);

  // (colour * opacity, opacity), built up front to back.
  vec4 colour = gathered;
  if (MODE == MODE_SAMPLES) {
    colour = join(heat(gathered.x), 1.0f);
  } else if (SHADING == SHADING_STUDIO && colour.w > 1e-3f) {
    colour = join(xyz(colour) * studio_medium_light(PASS, ray, from_bits(planes[pixel]) / colour.w), colour.w);
  }

  if (solid_bits != NO_SOLID && colour.w < 1.0f) {
    vec3 solid = unpack_colour(planes[plane_index(params.tile, PLANE_SOLID_COLOUR, pixel)]);
    if (SHADING == SHADING_STUDIO) solid *= studio_light(PASS, ray, from_bits(solid_bits));
    colour += join(solid, 1.0f) * (1.0f - colour.w);
  }
  colour += join(xyz(params.background), 1.0f) * (params.background.w * (1.0f - colour.w));
  colour = min(colour, splat4(colour.w));

  if (params.history_weight > 0.0f) {
    if (params.history_weight < 1.0f) colour = mix(history[pixel], colour, params.history_weight);
    history[pixel] = colour;
  }
  store_pixel(picture, params.in_picture.x + id.x, params.in_picture.y + id.y,
              join(xyz(colour) * (1.0f / max(colour.w, 1e-6f)), colour.w));
}
