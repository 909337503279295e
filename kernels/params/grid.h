#pragma once

// For the passes that build a grid, or the blocks over it.
STRUCT(GridParams) {
  ivec4 size;  // of the padded grid
  ivec4 items;
  int axis, edge, first_plane;
  float quanta_per_value;  // of fixed point
  int first_block, unused0, unused1, unused2;
};
