// Atoms and the cell's edges as kernels/passes/spheres.h reads them.
#pragma once

#include "data/volume.h"
#include "render/view.h"

namespace splinecast {

struct Sphere {
  glm::vec3 voxel;
  float radius;  // in steps, or in pixels if negative
  glm::vec4 colour;
};

// What the crop and the clip planes keep of the atoms of every repeat. `step` is in world units.
std::vector<Sphere> atom_spheres(const Volume& volume, const Scene& scene, double step);

// A line is a row of spheres, close enough to merge in a picture `height` pixels high.
std::vector<Sphere> cell_spheres(const Volume& volume, const Scene& scene, int height);

}  // namespace splinecast
