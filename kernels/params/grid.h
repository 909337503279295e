#pragma once

// For the passes that build a grid, or the blocks over it.
STRUCT(GridParams) {
  ivec4 size;  // of the padded grid
  ivec4 items;
  int axis, edge, first_plane, first_block;
};
