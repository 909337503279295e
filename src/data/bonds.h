// Bonds, judged from distances alone. Lengths are in angstrom.
#pragma once

#include <span>

#include "data/grid_info.h"

namespace splinecast {

struct Lattice {
  glm::dmat3 edges{1};  // columns
  glm::bvec3 periodic{false};
};

// A bond as one of its two atoms has it.
struct HalfBond {
  int atom = 0;
  int partner = 0;
  glm::dvec3 offset{0};  // to the partner, which may be a copy in another cell
};

// Both halves of every bond, sorted by `atom`. The time is in proportion to the number of atoms.
std::vector<HalfBond> find_bonds(std::span<const Atom> atoms, const Lattice& lattice = {});

// Whether two atoms of a backbone's trace are close enough to be in successive residues.
bool are_trace_neighbours(const Atom& one, const Atom& other);

}  // namespace splinecast
