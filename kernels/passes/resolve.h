// From what the rays gathered, the solids and the background to the picture. `area` is where rays were marched.
#include "core/heat.h"
#include "core/knots.h"
#include "core/ray.h"
#include "core/studio.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.tile.z || id.y >= params.tile.w) return;
  int pixel = id.y * params.tile.z + id.x;
  vec4 gathered = in_area(params.area, id.x, id.y) ? rays[pixel] : splat4(0.0f);
  uint solid_bits = params.has_solids != 0 ? layers[layer_index(params.tile, LAYER_SOLID_DEPTH, pixel)] : NO_SOLID;
  Ray ray = view_ray(params.view, params.tile, id.x, id.y);

  // (colour * opacity, opacity), built up front to back.
  vec4 colour = gathered;
  if (MODE == MODE_SAMPLES) {
    colour = join(heat(gathered.x), 1.0f);
  } else if (MODE == MODE_COMPOSITE || MODE == MODE_ISO) {
    if (SHADING == SHADING_STUDIO && colour.w > 1e-3f) {
      colour = join(xyz(colour) * studio_light(PASS, ray, from_bits(layers[pixel]) / colour.w), colour.w);
    }
  } else if (gathered.y > 0.0f) {
    vec3 shown = xyz(colour_at(PASS, params.medium, gathered.x / gathered.y));
    if (gathered.w > 0.0f) {
      shown = mix(shown, xyz(colour_at(PASS, params.overlay_medium, gathered.z)), gathered.w * params.overlay_strength);
    }
    // A mean has no one depth, so solids show through it.
    bool hidden = solid_bits != NO_SOLID && (MODE == MODE_XRAY || from_bits(solid_bits) < from_bits(layers[pixel]));
    colour = hidden ? splat4(0.0f) : join(shown, 1.0f);
  } else {
    colour = splat4(0.0f);
  }

  if (solid_bits != NO_SOLID && colour.w < 1.0f) {
    vec3 solid = unpack_colour(layers[layer_index(params.tile, LAYER_SOLID_COLOUR, pixel)]);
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
