// Whether particles are traced on the CPU or on a GPU.
#pragma once

#include "dynamics/particle.h"
#include "spline/field.h"

namespace splinecast {

// A Field on the route that `options` name. Where they leave it open and the run is long, some of the particles are
// timed on the GPU and on the CPU, and the faster is taken: a GPU that emulates doubles can be far slower than the CPU.
// `threads` is a limit; 0 for one per core.
Field field_for_tracing(const GridView& grid, const FieldOptions& options, std::span<const Particle> particles,
                        const Dynamics& dynamics, long long steps, int threads);

}  // namespace splinecast
