#include "data/bonds.h"

#include <algorithm>
#include <bit>
#include <glm/glm.hpp>
#include <utility>

#include "data/elements.h"

namespace splinecast {
namespace {

constexpr double bond_tolerance = 0.45;  // beyond the sum of the covalent radii
constexpr double shortest_bond = 0.4;    // closer atoms are alternatives at one site
// No real matter is this dense. Such atoms get no bonds, which keeps the time linear.
constexpr size_t most_nearby_atoms = 30000;
constexpr size_t most_contacts = 48;

bool within_bond(const Atom& one, const Atom& other, glm::dvec3 offset) {
  const double longest = covalent_radius(one.number) + covalent_radius(other.number) + bond_tolerance;
  return glm::dot(offset, offset) < longest * longest;
}

// Sorts atoms into hashed bins that follow the lattice, each at least a bond across unless the cell is thinner.
class AtomBins {
 public:
  AtomBins(std::span<const Atom> atoms, const Lattice& lattice)
      : atoms_(atoms), lattice_(lattice), first_(std::bit_ceil(2 * atoms.size()), -1) {
    for (const Atom& atom : atoms) reach_ = std::max(reach_, 2 * covalent_radius(atom.number) + bond_tolerance);
    const glm::dmat3 share_from_world = glm::inverse(lattice.edges);
    glm::dvec3 per_cell(0);
    for (int axis = 0; axis < 3; ++axis) {
      const double thickness = 1 / glm::length(glm::transpose(share_from_world)[axis]);
      per_cell[axis] = thickness / reach_;
      if (!lattice.periodic[axis] || !(thickness > 2 * shortest_bond)) continue;
      per_cell[axis] = period_[axis] = static_cast<int>(std::clamp(per_cell[axis], 1.0, 1e6));
      searched_[axis] = static_cast<int>(std::ceil(reach_ / thickness));
    }
    for (const Atom& atom : atoms) {
      const glm::dvec3 share = share_from_world * atom.position;
      const glm::dvec3 cells = glm::mix(glm::dvec3(0), glm::floor(share), glm::greaterThan(period_, glm::ivec3(0)));
      glm::ivec3 bin(0);
      for (int axis = 0; axis < 3; ++axis) {
        const double place = std::floor((share[axis] - cells[axis]) * per_cell[axis]);
        bin[axis] = static_cast<int>(std::fmax(std::fmin(place, period_[axis] > 0 ? period_[axis] - 1 : 1e9), -1e9));
      }
      const int next = std::exchange(first_[slot(bin)], static_cast<int>(entries_.size()));
      entries_.push_back({atom.position - lattice.edges * cells, bin, next});
    }
  }

  // The atoms that are close enough to be bonded to this one.
  std::vector<HalfBond> contacts(int atom) const {
    std::vector<HalfBond> found;
    size_t seen = 0, touching = 0;
    const glm::ivec3 sides = 2 * searched_ + 1;
    for (int i = 0; i < sides.x * sides.y * sides.z; ++i) {
      glm::ivec3 bin =
          entries_[atom].bin - searched_ + glm::ivec3(i % sides.x, i / sides.x % sides.y, i / sides.x / sides.y);
      glm::dvec3 shift = -entries_[atom].position;
      for (int axis = 0; axis < 3; ++axis) {
        if (period_[axis] == 0) continue;
        const double cells = std::floor(1.0 * bin[axis] / period_[axis]);
        bin[axis] -= static_cast<int>(cells) * period_[axis];
        shift += lattice_.edges[axis] * cells;
      }
      for (int other = first_[slot(bin)]; other >= 0; other = entries_[other].next) {
        if (++seen > most_nearby_atoms || touching > most_contacts) return {};
        const glm::dvec3 offset = entries_[other].position + shift;
        const double squared = glm::dot(offset, offset);
        if (entries_[other].bin != bin || squared > reach_ * reach_ ||
            !within_bond(atoms_[atom], atoms_[other], offset))
          continue;
        ++touching;
        if (atoms_[other].number > 0 && squared > shortest_bond * shortest_bond) found.push_back({atom, other, offset});
      }
    }
    return found;
  }

 private:
  struct Entry {
    glm::dvec3 position;  // within the cell
    glm::ivec3 bin;
    int next;  // in the same slot, or -1
  };

  size_t slot(glm::uvec3 bin) const { return (bin.x + bin.y * 19349663 + bin.z * 83492791) & (first_.size() - 1); }

  std::span<const Atom> atoms_;
  Lattice lattice_;
  double reach_ = 0;
  glm::ivec3 period_{0};    // bins in a cell; 0 along an edge that is not periodic
  glm::ivec3 searched_{1};  // bins to each side
  std::vector<int> first_;
  std::vector<Entry> entries_;
};

// The radii of metals are large, so that they reach far more atoms than a chemist would join them to.
std::vector<HalfBond> bonds_of_metal(std::span<const Atom> atoms, const std::vector<HalfBond>& contacts) {
  std::vector<HalfBond> bonds = contacts;
  // Such as the silicon behind an oxygen of a silicate.
  std::erase_if(bonds, [&](const HalfBond& far) {
    return std::ranges::any_of(contacts, [&](const HalfBond& near) {
      return glm::length(near.offset) < 0.87 * glm::length(far.offset) &&
             within_bond(atoms[near.partner], atoms[far.partner], far.offset - near.offset);
    });
  });
  const auto is_metallic = [&](const HalfBond& bond) { return is_metal(atoms[bond.partner].number); };
  if (std::ranges::count_if(bonds, is_metallic) > 4) std::erase_if(bonds, is_metallic);
  // A large ion in a cage, as in a perovskite.
  if (bonds.size() > 8 && covalent_radius(atoms[bonds[0].atom].number) > 1.4) bonds.clear();
  return bonds;
}

}  // namespace

std::vector<HalfBond> find_bonds(std::span<const Atom> atoms, const Lattice& lattice) {
  const AtomBins bins(atoms, lattice);
  std::vector<HalfBond> offered;
  std::vector<size_t> starts{0};
  for (int atom = 0; atom < std::ssize(atoms); ++atom) {
    std::vector<HalfBond> own = atoms[atom].number > 0 ? bins.contacts(atom) : std::vector<HalfBond>();
    if (is_metal(atoms[atom].number)) own = bonds_of_metal(atoms, own);
    if (own.size() <= 12) offered.insert(offered.end(), own.begin(), own.end());
    starts.push_back(offered.size());
  }
  // Both atoms must have it.
  std::vector<HalfBond> bonds;
  std::ranges::copy_if(offered, std::back_inserter(bonds), [&](const HalfBond& bond) {
    const std::span others(offered.data() + starts[bond.partner], offered.data() + starts[bond.partner + 1]);
    return std::ranges::any_of(others, [&](const HalfBond& back) {
      return back.partner == bond.atom && glm::length(back.offset + bond.offset) < shortest_bond;
    });
  });
  return bonds;
}

bool are_trace_neighbours(const Atom& one, const Atom& other) {
  // Alpha carbons are 3.8 apart, and phosphorus atoms up to 7.5.
  return glm::distance(one.position, other.position) < (one.number == 6 || other.number == 6 ? 4.5 : 8.5);
}

}  // namespace splinecast
