// The spheres and cylinders that stand for atoms, in each style. Lengths are in angstrom.
#pragma once

#include "data/bonds.h"
#include "scene/layer.h"

namespace splinecast {

struct Shape {
  glm::dvec3 start{0};
  glm::dvec3 axis{0};  // 0 for a sphere
  double radius = 0;
  glm::vec3 colour{0};
};

// Each atom has its ball, and its halves of the bonds or of the backbone. So whichever atoms are drawn, and in
// whichever cells, the halves meet where both atoms are there.
class AtomShapes {
 public:
  AtomShapes(std::vector<Atom> atoms, const Lattice& lattice, const Layer& layer);

  // Measured from the atom's position.
  std::vector<Shape> of(int atom) const;

 private:
  std::span<const HalfBond> bonds_of(int atom) const;
  bool is_ligand(int atom) const;
  std::vector<Shape> backbone_of(int atom) const;

  std::vector<Atom> atoms_;
  AtomStyle style_;
  bool draws_bonds_;
  std::vector<HalfBond> bonds_;
  std::vector<int> trace_;  // the atoms that are on it
};

}  // namespace splinecast
