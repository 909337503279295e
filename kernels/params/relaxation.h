// For relaxing probes. Vectors lie along the world's axes, with 0 in w. Lengths are in the grid's finest spacing, from
// its first sample, and forces are in tolerances.
#include "params/points.h"

STRUCT(Fire) {
  scalar4 velocity;
  scalar dt, steering;
  scalar curvature;  // of the field, as the last steps have met it
  scalar memory;     // the share of that which is left after a step
};

STRUCT(Probe) {
  real3 offset;         // from its anchor
  scalar4 stride;       // the last step
  scalar4 field_force;  // before that step
  Fire fire;
  scalar pull;  // times the gradient, this is the field's force
  int stop;     // how many of its anchors it has finished
  int taken;    // steps at this one
  int unused;
  ivec4 padding;
};

// One anchor of one probe.
STRUCT(Stop) {
  real3 place;    // the anchor, and afterwards the probe's offset from it
  scalar4 field;  // there: the gradient and the value, in codes
  int converged, taken;
  int unused_a, unused_b;
};

STRUCT(Tether) {
  scalar4 springs;
  scalar bond, bond_length;
  scalar unused_a, unused_b;
};

STRUCT(RelaxParams) {
  Placement placement;
  scalar4 by_x, by_y, by_z;  // take a gradient per voxel to the world's axes
  Tether tether;
  ivec4 size;       // of the padded grid
  int first, end;   // this launch's probes
  int stops;        // of each
  int most_steps;   // at one stop
  int evaluations;  // of the field, for each probe in this launch
  int unused_a, unused_b, unused_c;
};
