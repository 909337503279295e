// The raycasters that Splinecast is compared with. Both take every step until the ray is opaque, and look up each
// sample's colour and opacity in a table.
//
// FILTER_LINEAR is plain trilinear, as in VTK: the texture unit's filter, and central differences where a sample
// absorbs. FILTER_CUBIC is naive tricubic: 64 reads of the texture for each sample.
#include "core/sampler.h"
#include "core/shading.h"

FUNCTION float filtered_at(RESOURCES, vec3 p) {
  return filtered_3d(grid, p + splat3(0.5f), splat3(1.0f) / to_vec3(xyz(params.size))).x;
}

FUNCTION float difference_at(RESOURCES, vec3 p, vec3 away) {
  return filtered_at(PASS, p + away) - filtered_at(PASS, p - away);
}

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.picture_size.x || id.y >= params.picture_size.y) return;
  Ray ray = map_ray(params.view.voxel_from_view, view_ray(params.view, ivec4(0, 0, 0, 0), id.x, id.y));
  vec2 span = cross_box(ray, splat3(0.0f), xyz(params.high));
  vec4 sum = splat4(0.0f);
  uint samples = 0u;
  for (float t = max(span.x, 0.0f) + 1.0f; t < span.y && sum.w < OPAQUE; t += 1.0f) {
    vec3 p = point_at(ray, t);
#if FILTER == FILTER_LINEAR
    vec4 field = join(splat3(0.0f), filtered_at(PASS, p));
#else
    vec4 field = sample_field(PASS, xyz(params.size), to_ivec3(floor(p)), p - floor(p));
#endif
    vec2 place = vec2(field.w * params.table_place.x + params.table_place.y, 0.5f);
    vec4 rgba = filtered_2d(table, place, vec2(params.table_place.z, 1.0f));
    ++samples;
    if (rgba.w <= 0.0f) continue;
    vec3 gradient = FILTER != FILTER_LINEAR ? xyz(field)
                                            : vec3(difference_at(PASS, p, vec3(1.0f, 0.0f, 0.0f)),
                                                   difference_at(PASS, p, vec3(0.0f, 1.0f, 0.0f)),
                                                   difference_at(PASS, p, vec3(0.0f, 0.0f, 1.0f)));
    vec3 normal = gradient * xyz(params.per_step);
    float cosine = absolute(dot(gradient, ray.direction)) * inverse_sqrt(dot(normal, normal) + 1e-30f);
    sum += join(headlight(xyz(rgba), min(cosine, 1.0f)), 1.0f) * ((1.0f - sum.w) * rgba.w);
  }
  if (COUNTS != 0) atomic_add_to(counts, id.x & (COUNTERS - 1), samples);
  store_pixel(picture, id.x, id.y, join(xyz(sum), 1.0f));
}
