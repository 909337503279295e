// From the path tracer's film to the picture. `rays` gets the radiance with the share of the pixel that is covered, and
// `planes` the depth.
#include "core/ray.h"
#include "core/scattering.h"

// What the denoiser compares.
STRUCT(Texel) {
  vec4 colour;     // w is the share that is covered
  float variance;  // of the mean luminance
  float shade;
};

FUNCTION Texel texel_of(RESOURCES, int x, int y) {
  int at = FILM_WORDS * (clamp(y, 0, params.tile.w - 1) * params.tile.z + clamp(x, 0, params.tile.z - 1));
  vec4 mean = film[at];
  vec4 sums = film[at + 1];
  float each = 1.0f / float(params.last_path);
  float brightness = luminance(xyz(mean));
  Texel texel;
  texel.colour = join(xyz(mean), mean.w * each);
  // A few paths say little about their own spread.
  texel.variance = (max(sums.x * each - brightness * brightness, 0.0f) + 0.5f * texel.colour.w * each) * each;
  texel.shade = sums.z * each;
  return texel;
}

// A mean over the neighbours that differ by no more than noise would explain. It fades as the noise does, and is gone
// at 4096 paths.
FUNCTION vec4 denoised(RESOURCES, int x, int y) {
  Texel own = texel_of(PASS, x, y);
  float paths = float(params.last_path);
  float strength = min(2.0f - log2(paths) / 6.0f, 1.0f);
  if (params.denoises == 0 || strength <= 0.0f || !in_area(params.busy, x, y)) return own.colour;
  float falloff = min(0.06f * sqrt(sqrt(paths)), 0.4f);
  float shade_tolerance = 1.0f / (0.001f + 0.3f / paths);
  vec4 sum = own.colour;
  float total = 1.0f;
  for (int i = 0; i < 25; ++i) {
    int dx = i % 5 - 2;
    int dy = i / 5 - 2;
    Texel other = texel_of(PASS, x + dx, y + dy);
    float brighter = luminance(xyz(other.colour - own.colour));
    float covered = other.colour.w - own.colour.w;
    float shaded = other.shade - own.shade;
    float apart = 0.3f * brighter * brighter / (own.variance + other.variance + 1e-12f) +
                  (shaded * shaded + 0.25f * covered * covered) * shade_tolerance + falloff * float(dx * dx + dy * dy);
    float weight = i == 12 ? 0.0f : strength * fast_exp2(-min(apart, 100.0f));
    sum += other.colour * weight;
    total += weight;
  }
  return sum * (1.0f / total);
}

// A soft toe and shoulder, then sRGB's gamma. Mid-grey stays where it is, and white takes about 5 times the light that
// a white surface in full light gives.
FUNCTION float filmic(float light) {
  float shown = min(light * (light + 0.05f) / (light * (0.92f * light + 0.6f) + 0.085f), 1.0f);
  return shown < 0.0031308f ? 12.92f * shown : 1.055f * pow(shown, 1.0f / 2.4f) - 0.055f;
}

FUNCTION vec3 on_screen(RESOURCES, vec3 light) {
  light = min(light, splat3(1e6f));
  return params.is_filmic != 0 ? vec3(filmic(light.x), filmic(light.y), filmic(light.z)) : light;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.tile.z || id.y >= params.tile.w) return;
  int pixel = id.y * params.tile.z + id.x;
  vec4 gathered = denoised(PASS, id.x, id.y);
  vec3 light = xyz(gathered) * params.exposure;
  float covered = gathered.w;
  float depth = film[FILM_WORDS * pixel + 1].y / max(film[FILM_WORDS * pixel].w, 1.0f);
  vec3 backdrop = params.shows_sky != 0 ? splat3(0.0f) : xyz(params.background) * params.background.w;
  rays[pixel] = join(light + backdrop * (1.0f - covered), covered);
  planes[pixel] = bits_of(depth * covered);

  // The backdrop keeps its colour: the picture lies between that over black and that over white.
  vec3 matter = on_screen(PASS, light * (1.0f / max(covered, 1e-6f)));
  vec4 colour = join(mix(on_screen(PASS, light), matter * covered + splat3(1.0f - covered), backdrop), 1.0f);
  if (params.background.w == 0.0f) colour = join(matter, covered);

  // Particles are drawn over the film.
  uint solid_bits = params.has_solids != 0 ? planes[plane_index(params.tile, PLANE_SOLID_DEPTH, pixel)] : NO_SOLID;
  if (solid_bits != NO_SOLID) {
    vec3 solid = unpack_colour(planes[plane_index(params.tile, PLANE_SOLID_COLOUR, pixel)]);
    colour = join(mix(xyz(colour), solid, from_bits(solid_bits) < depth ? 1.0f : 1.0f - covered), 1.0f);
  }
  store_pixel(picture, params.area.x + id.x, params.area.y + id.y, min(colour, splat4(1.0f)));
}
