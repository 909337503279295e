// For the passes that sample a buffer of points.
#pragma once

#include "params/real.h"

// How points are written: three numbers each, or for POINTS_LOCATED a cell and a fraction of three floats each.
#define POINTS_FLOAT 0
#define POINTS_DOUBLE 1
#define POINTS_LOCATED 2

// As a point's place among the bins.
#define NOT_BINNED (-1)

// Takes a position to the grid.
STRUCT(Placement) {
  real3 origin;                  // of sample (0, 0, 0)
  real3 by_x, by_y, by_z;        // voxels per unit of position
  real3 period, inverse_period;  // voxels; 0 on an axis with walls
  real3 low, high;               // the box, in voxels
  real3 walls;                   // 1 on an axis with walls, else 0
};

// Takes a gradient per voxel to one per world unit.
STRUCT(Covector) { vec4 by_x, by_y, by_z; };

STRUCT(PointParams) {
  Placement placement;
  Covector world_gradient;
  ivec4 size;                       // of the padded grid
  ivec4 bin_shift;                  // a bin is 2^this cells along each axis
  ivec4 bin_counts;                 // along each axis
  int first, end;                   // this launch's items
  int bin_capacity;                 // points
  float nearby;                     // points this close in each coordinate share their taps
  int first_binned;                 // the point whose place is listed first
  float value_scale, value_offset;  // from codes to results
  int unused;
};
