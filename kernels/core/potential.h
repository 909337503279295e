// The potential that a particle feels on a device: vec4(gradient per voxel, value). Without JETS there is one
// component, and a cell's taps are held in registers while the particle stays in it.
#pragma once

#include "core/jet.h"
#include "core/mixture.h"
#include "core/sampler.h"

FUNCTION Taps held_taps(RESOURCES, ivec3 size, ivec3 cell) {
#if JETS || FETCH == FETCH_HARDWARE
  return zero_taps();
#else
  return load_taps(PASS, size, cell);
#endif
}

FUNCTION vec4 potential_at(RESOURCES, int kind, ivec3 size, Taps held, ivec3 cell, vec3 t, address particle) {
#if JETS
  return mixed_jet(PASS, kind, stencil_at(kind, size, cell, t), particle).field;
#elif FETCH == FETCH_HARDWARE
  return field_of(kind, sample_as(PASS, kind, size, cell, t));
#else
  return field_of(kind, sample_taps(PASS, kind, held, t));
#endif
}
