#pragma once

#include "params/frame.h"

STRUCT(BaselineParams) {
  View view;
  ivec4 picture_size;
  ivec4 size;        // of the texture
  vec4 high;         // the last sample's index
  vec4 per_step;     // the voxels of a step along each axis
  vec4 table_place;  // x times a texel's value, plus y, is its place in the table; z is 1 over the table's width
};
