#include "render/atom_shapes.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "data/elements.h"

namespace splinecast {
namespace {

constexpr double bond_radius = 0.12;
constexpr double stick_radius = 0.2;
constexpr double backbone_radius = 0.55;
constexpr int backbone_pieces = 4;  // in each half of the way from one residue to the next

// About half the covalent radius, by the element's row in the periodic table.
double ball_radius(int number) {
  return number == 1 ? 0.22 : number <= 10 ? 0.36 : number <= 18 ? 0.5 : number <= 36 ? 0.58 : 0.68;
}

glm::vec3 from_hex(uint32_t rgb) { return glm::vec3(rgb >> 16, (rgb >> 8) & 255, rgb & 255) / 255.0f; }

// It differs between neighbouring numbers.
glm::vec3 pastel(int number) {
  return 0.68f + 0.22f * glm::cos(2.4f * static_cast<float>(number) + glm::vec3(0, 2.1f, 4.2f));
}

glm::vec3 element_colour(int number) {
  constexpr std::pair<int, uint32_t> customary[] = {
      {1, 0xf2f2f2},  {5, 0xf5b0b0},  {6, 0x999999},  {7, 0x4668f0},  {8, 0xf03a2e},  {9, 0x96dc5a},  {11, 0xa868ee},
      {12, 0x86d92e}, {13, 0x9fb4cc}, {14, 0xe8c49a}, {15, 0xfa8c1e}, {16, 0xf5dc32}, {17, 0x3cd246}, {19, 0x8f48d0},
      {20, 0x4fb868}, {22, 0xb4c3d2}, {26, 0xdc6e37}, {29, 0xc8823c}, {30, 0x828cb9}, {34, 0xf5a623}, {35, 0xaa322d},
      {47, 0xc8c8d0}, {53, 0x961e9b}, {78, 0xd0d0e0}, {79, 0xfacd32}};
  for (const auto& [known, rgb] : customary) {
    if (known == number) return from_hex(rgb);
  }
  return pastel(number);
}

glm::vec3 chain_colour(int chain) {
  constexpr uint32_t first_chains[] = {0x4f9be6, 0xf29e38, 0x55bf78, 0xe5645c, 0xa784dc, 0xe8d44d, 0x4cc9c9, 0xe68fc3};
  return chain < std::ssize(first_chains) ? from_hex(first_chains[chain]) : pastel(chain);
}

}  // namespace

AtomShapes::AtomShapes(std::vector<Atom> atoms, const Lattice& lattice, const Layer& layer)
    : atoms_(std::move(atoms)), style_(layer.atom_style), draws_bonds_(layer.bonds) {
  for (int atom = 0; atom < std::ssize(atoms_); ++atom) {
    if (atoms_[atom].on_trace) trace_.push_back(atom);
  }
  if (style_ == AtomStyle::backbone && trace_.empty()) style_ = AtomStyle::ball_and_stick;
  if (style_ == AtomStyle::backbone || (draws_bonds_ && style_ != AtomStyle::spheres))
    bonds_ = find_bonds(atoms_, lattice);
}

std::span<const HalfBond> AtomShapes::bonds_of(int atom) const {
  return {std::ranges::lower_bound(bonds_, atom, {}, &HalfBond::atom),
          std::ranges::upper_bound(bonds_, atom, {}, &HalfBond::atom)};
}

// What is drawn beside a backbone: all that is in no chain, apart from hydrogen and water.
bool AtomShapes::is_ligand(int atom) const {
  const auto is_heavy = [&](const HalfBond& bond) {
    return atoms_[bond.partner].number > 1 && !is_metal(atoms_[bond.partner].number);
  };
  const int number = atoms_[atom].number;
  return atoms_[atom].chain < 0 && number > 1 && (number != 8 || std::ranges::any_of(bonds_of(atom), is_heavy));
}

// A Catmull-Rom spline through the trace.
std::vector<Shape> AtomShapes::backbone_of(int atom) const {
  const ptrdiff_t place = std::ranges::lower_bound(trace_, atom) - trace_.begin();
  // The next place on the trace, or the same one at an end or a gap.
  const auto next = [&](ptrdiff_t from, int way) {
    if (from + way < 0 || from + way >= std::ssize(trace_)) return from;
    const Atom &one = atoms_[trace_[from]], &other = atoms_[trace_[from + way]];
    return one.chain == other.chain && are_trace_neighbours(one, other) ? from + way : from;
  };
  const auto at = [&](ptrdiff_t where) { return atoms_[trace_[where]].position - atoms_[atom].position; };
  const glm::vec3 colour = chain_colour(atoms_[atom].chain);
  std::vector<Shape> shapes{{.radius = backbone_radius, .colour = colour}};
  for (const int way : {-1, 1}) {
    const ptrdiff_t to = next(place, way);
    if (to == place) continue;
    // These tangents are longer than the usual half, which makes a helix round.
    const glm::dvec3 end = at(to), leaving = 0.7 * (end - at(next(place, -way))), arriving = 0.7 * at(next(to, way));
    glm::dvec3 last(0);
    for (int piece = 1; piece <= backbone_pieces; ++piece) {
      const double t = 0.5 * piece / backbone_pieces;
      const glm::dvec3 point = t * (1 - t) * ((1 - t) * leaving - t * arriving) + t * t * (3 - 2 * t) * end;
      shapes.push_back({last, point - last, backbone_radius, colour});
      if (piece < backbone_pieces || way > 0) shapes.push_back({point, {}, backbone_radius, colour});
      last = point;
    }
  }
  return shapes;
}

std::vector<Shape> AtomShapes::of(int atom) const {
  const bool backbone = style_ == AtomStyle::backbone;
  if (backbone && atoms_[atom].on_trace) return backbone_of(atom);
  if (backbone && !is_ligand(atom)) return {};
  const int number = atoms_[atom].number;
  const glm::vec3 colour = element_colour(number);
  if (style_ == AtomStyle::spheres) return {{.radius = van_der_waals_radius(number), .colour = colour}};

  const bool sticks = style_ == AtomStyle::sticks;
  std::vector<Shape> shapes;
  for (const HalfBond& bond : draws_bonds_ ? bonds_of(atom) : std::span<const HalfBond>()) {
    if (!backbone || is_ligand(bond.partner))
      shapes.push_back({{}, bond.offset / 2.0, sticks || backbone ? stick_radius : bond_radius, colour});
  }
  shapes.push_back({.radius = sticks && !shapes.empty() ? stick_radius : ball_radius(number), .colour = colour});
  return shapes;
}

}  // namespace splinecast
