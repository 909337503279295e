// Marks each block with 0 if anything can be seen in it, else with the longest distance that the map holds.
#include "core/blocks.h"
#include "core/transfer.h"

FUNCTION bool overlay_shows(RESOURCES, ivec3 block) {
  if (largest(xyz(params.overlay.period)) > 0.0f) return true;
  // Here the overlay's map starts from the brick's indices.
  Affine map = params.overlay.from_voxel;
  vec3 centre = map_point(map, block_centre(to_vec3(block)));
  vec3 half_side = splat3(0.5f * float(BLOCK) + 0.01f);
  vec3 reach = vec3(dot(absolute(xyz(map.x)), half_side), dot(absolute(xyz(map.y)), half_side),
                    dot(absolute(xyz(map.z)), half_side));
  vec3 high = box_high(params.overlay.size);
  if (smallest(centre + reach) < -0.51f || largest(centre - reach - high) > 0.01f) return false;
  ivec3 from = to_ivec3(block_of(into_box(params.overlay.size, centre - reach)));
  ivec3 count = to_ivec3(block_of(into_box(params.overlay.size, centre + reach))) - from + 1;
  if (largest(to_vec3(count)) > 8.0f) return true;
  for (int i = 0; i < count.x * count.y * count.z; ++i) {
    ivec3 other = from + ivec3(i % count.x, i / count.x % count.y, i / (count.x * count.y));
    vec2 range = value_range(OVERLAY_FILTER, overlay_bounds[block_index(params.overlay.blocks, other)], 0.0f);
    if (absorbs_within(PASS, params.overlay_medium, range.x, range.y)) return true;
  }
  return false;
}

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 blocks = params.volume.blocks;
  if (id.x >= blocks.x || id.y >= blocks.y || id.z >= blocks.z) return;
  int index = block_index(blocks, id);
  vec2 range = value_range(FILTER, bounds[index], params.quantum);
  bool shows = false;
  if (MODE == MODE_ISO) {
    for (int i = 0; i < params.level_count; ++i) {
      float level = extras[params.level_start + i].x;
      shows = shows || (range.x <= level && level <= range.y);
    }
  } else {
    shows = absorbs_within(PASS, params.medium, range.x, range.y) || (OVERLAY != 0 && overlay_shows(PASS, id));
  }
  block_map[index] = shows ? 0 : LONGEST_DISTANCE;
}
