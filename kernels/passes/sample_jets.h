// One item for each point. It gets one result where JETS mixes the components, and else one for each. A result is the
// gradient and the value, and with HESSIAN three columns more.
#include "core/jet.h"
#include "core/mixture.h"
#include "core/point_input.h"

FUNCTION void store(RESOURCES, int place, Jet per_voxel, bool inside) {
  Matrix to_world;
  to_world.by_x = params.world_gradient.by_x;
  to_world.by_y = params.world_gradient.by_y;
  to_world.by_z = params.world_gradient.by_z;
  Jet jet = jet_in_world(to_world, per_voxel);
  float scale = inside ? params.value_scale : no_field().x;
  results[HESSIAN != 0 ? 4 * place : place] = jet.field * scale + vec4(0.0f, 0.0f, 0.0f, params.value_offset);
  if (HESSIAN == 0) return;
  results[4 * place + 1] = jet.hessian.by_x * scale;
  results[4 * place + 2] = jet.hessian.by_y * scale;
  results[4 * place + 3] = jet.hessian.by_z * scale;
}

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  Location at = location_of(PASS, i);
  Stencil s = stencil_at(FILTER, xyz(params.size), at.inside ? at.cell : ivec3(0, 0, 0), at.t);
#if JETS
  store(PASS, i, mixed_jet(PASS, FILTER, s, i), at.inside);
#else
  for (int c = 0; c < COMPONENTS; ++c) store(PASS, i * COMPONENTS + c, component_jet(PASS, FILTER, s, c), at.inside);
#endif
}
