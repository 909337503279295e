// From a lattice to triangles. The lattice alone decides how they join, so rounding can never open the surface.
#pragma once

#include "analysis/solid.h"
#include "data/mesh.h"

namespace splinecast {

// Adds the surface to `mesh`. Each vertex lies where its edge leaves the spline's solid or meets a cut. `lattice` has
// been cut by `cuts`, which are in voxels and leave none of its outermost points.
void march_cubes(const Solid& solid, const Lattice& lattice, const Cuts& cuts, Mesh& mesh, const Progress& progress);

}  // namespace splinecast
