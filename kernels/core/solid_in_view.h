// The slot `solids`, as the camera sees it.
#pragma once

#include "core/solid.h"

FUNCTION Solid solid_in_view(RESOURCES, int index) {
  vec4 first = solids[2 * index];
  vec3 axis = map_direction(params.view_from_voxel, xyz(solids[2 * index + 1]));
  Solid solid;
  solid.start = map_point(params.view_from_voxel, xyz(first));
  solid.span = length(axis);
  solid.direction = axis * reciprocal(solid.span);
  solid.radius = first.w;
  return solid;
}
