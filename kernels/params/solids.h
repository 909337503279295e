// What the passes over atoms, bonds and cell edges are told.
#pragma once

#include "params/frame.h"

STRUCT(SolidParams) {
  View view;
  Affine view_from_voxel;
  ivec4 tile;
  int count, lanes;  // `lanes` items share each solid
  int teams;         // of TEAM items, which share the queued solids; 0 in the launch that queues them
  int paint;

  // The studio's coarse grid.
  Affine coarse_from_view, view_from_coarse;
  ivec4 coarse_size;
  int studio, unused0, unused1, unused2;
};

// A solid that would take its lanes more turns than this is queued for a team, or for many if it is large.
#define MOST_TURNS 32
#define TEAM 64
#define LARGE_AREA 8192
#define TEAMS_FOR_LARGE 128
