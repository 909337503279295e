// One item for each probe. `busy` counts those that need another launch.
#include "core/jet.h"
#include "core/mixture.h"
#include "core/relaxation.h"

void run(RESOURCES, ivec3 id) {
  int i = params.first + id.x;
  if (i >= params.end) return;
  Probe probe = probes[i];
  probe = relax_probe(PASS, FILTER, probe, i);
  probes[i] = probe;
  if (probe.stop < params.stops) atomic_add_to(busy, 0, 1u);
}
