// Where a pixel's ray meets the slice.
#pragma once

#include "core/ray.h"

FUNCTION float slice_depth(RESOURCES, Ray ray) { return params.view.slice_depth / ray.direction.z; }

// In the indices of `space`.
FUNCTION vec3 slice_point(RESOURCES, Grid space, int x, int y) {
  Ray ray = view_ray(params.view, params.tile, x, y);
  vec3 voxel = map_point(params.view.voxel_from_view, point_at(ray, slice_depth(PASS, ray)));
  return into_grid(space, map_point(space.from_voxel, voxel));
}
