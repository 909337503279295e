// For the passes that move particles. Lengths are in voxels along the grid's axes, and times in steps.
#pragma once

#include "params/real.h"

#define PARTICLE_MOVING 0
#define PARTICLE_LEFT 1     // stopped at a wall
#define PARTICLE_LOST 2     // stopped where the field is not finite, or flung too far to follow
#define PARTICLE_OUTSIDE 3  // never was in the box

STRUCT(ParticleState) {
  real3 t;  // the fraction within `cell`
  real3 velocity;
  real3 wrapped_off;  // whole periods, in voxels
  ivec4 cell;         // w: one of the PARTICLE_ values
  float pull;         // times the metric and the gradient, this is half a step's change of velocity
  float value;        // of the field, at the particle
  float longest_stride;
  float unused;
};

STRUCT(Motion) {
  vec4 metric_x, metric_y, metric_z;  // turns a gradient into a direction
  vec4 walls;  // xyz: 1 on an axis with walls, else 0; w: the velocity's share lost in half a step
  ivec4 size;  // of the padded grid
};

STRUCT(TraceParams) {
  Motion motion;
  int first, end;  // this launch's particles
  int steps;
  int unused;
};

STRUCT(SwarmParams) {
  Motion motion;
  vec4 speed_x, speed_y, speed_z;  // world velocity for one voxel a step
  int first, end;                  // this launch's items
  int steps;
  int count;       // of particles
  int trail;       // past positions kept for each
  int leave_mark;  // 1: the position before these steps joins the trail
  int tallies;     // partial sums of the energy
  int unused;
};
