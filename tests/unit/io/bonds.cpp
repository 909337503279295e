#include "data/bonds.h"

#include <gtest/gtest.h>

#include <glm/glm.hpp>
#include <random>

namespace splinecast {
namespace {

using Counts = std::vector<int>;

Counts bond_counts(const std::vector<Atom>& atoms, const Lattice& lattice = {}) {
  Counts counts(atoms.size());
  for (const HalfBond& bond : find_bonds(atoms, lattice)) ++counts[bond.atom];
  return counts;
}

// Positions are in cubic cells.
Counts counts_in_crystal(std::vector<Atom> atoms, double side, const glm::dmat3& edges = glm::dmat3(1)) {
  for (Atom& atom : atoms) atom.position *= side;
  return bond_counts(atoms, {edges * side, glm::bvec3(true)});
}

TEST(Bonds, JoinMoleculesAndLeaveOutHydrogenBonds) {
  EXPECT_EQ(bond_counts({{8, {0, 0, 0}}, {1, {0.96, 0, 0}}, {1, {-0.24, 0.93, 0}}, {8, {2.75, 0, 0}}}),
            Counts({2, 1, 1, 0}));
  EXPECT_EQ(bond_counts({{6, {0, 0, 0}}, {6, {1.51, 0, 0}}, {6, {0.755, 1.308, 0}}}), Counts({2, 2, 2}));
  EXPECT_EQ(bond_counts({{79, {0, 0, 0}}, {79, {2.47, 0, 0}}}), Counts({1, 1}));
  std::vector<Atom> ferrocene{{26, {0, 0, 0}}};
  for (int i = 0; i < 10; ++i)
    ferrocene.push_back({6, {1.21 * std::cos(0.2 * M_PI * i), 1.21 * std::sin(0.2 * M_PI * i), i % 2 ? 1.65 : -1.65}});
  EXPECT_EQ(bond_counts(ferrocene), Counts({10, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3}));
}

TEST(Bonds, GiveCrystalsTheirCoordination) {
  const glm::dmat3 face_centred(0, 0.5, 0.5, 0.5, 0, 0.5, 0.5, 0.5, 0);
  const glm::dvec3 corner(0), quarter(0.25), middle(0.5);
  EXPECT_EQ(counts_in_crystal({{6, corner}, {6, quarter}}, 3.567, face_centred), Counts({4, 4}));
  EXPECT_EQ(counts_in_crystal({{32, corner}, {32, quarter}}, 5.658, face_centred), Counts({4, 4}));
  EXPECT_EQ(counts_in_crystal({{31, corner}, {33, quarter}}, 5.653, face_centred), Counts({4, 4}));
  EXPECT_EQ(counts_in_crystal({{11, corner}, {17, middle}}, 5.64, face_centred), Counts({6, 6}));
  EXPECT_EQ(counts_in_crystal({{12, corner}, {8, middle}}, 4.21, face_centred), Counts({6, 6}));
  EXPECT_EQ(counts_in_crystal({{20, corner}, {9, quarter}, {9, -quarter}}, 5.46, face_centred), Counts({8, 4, 4}));
  EXPECT_EQ(counts_in_crystal({{29, corner}}, 3.615, face_centred), Counts({0}));
  EXPECT_EQ(counts_in_crystal({{26, corner}, {26, middle}}, 2.867), Counts({0, 0}));
  EXPECT_EQ(
      counts_in_crystal({{38, corner}, {22, middle}, {8, {0, .5, .5}}, {8, {.5, 0, .5}}, {8, {.5, .5, 0}}}, 3.905),
      Counts({0, 6, 2, 2, 2}));
}

TEST(Bonds, CrossOnlyPeriodicWalls) {
  const std::vector<Atom> atom{{6, {7, -3, 0.2}}};
  EXPECT_EQ(bond_counts(atom, {glm::dmat3(1.5), {true, false, false}}), Counts({2}));
  EXPECT_EQ(bond_counts(atom, {glm::dmat3(1.5), {true, false, true}}), Counts({4}));
  EXPECT_EQ(bond_counts(atom, {glm::dmat3(1.5)}), Counts({0}));
}

TEST(Bonds, AreThoseThatTryingEveryPairFinds) {
  const glm::dmat3 edges(14, 0, 0, 6, 11, 0, -4, 3, 9);
  std::mt19937 random(1);
  std::uniform_real_distribution share(-0.5, 1.0);
  std::vector<Atom> atoms(60, {6});
  for (Atom& atom : atoms) atom.position = edges * glm::dvec3(share(random), share(random), share(random));
  Counts expected(atoms.size());
  for (size_t pair = 0; pair < atoms.size() * atoms.size(); ++pair) {
    const glm::dvec3 offset = atoms[pair % atoms.size()].position - atoms[pair / atoms.size()].position;
    const double distance = glm::length(offset - edges * glm::round(glm::inverse(edges) * offset));
    expected[pair / atoms.size()] += distance > 0.4 && distance < 2 * 0.73 + 0.45;
  }
  EXPECT_GT(std::ranges::max(expected), 2);
  EXPECT_EQ(bond_counts(atoms, {edges, glm::bvec3(true)}), expected);
}

// The largest atom sets how far around each one is searched.
TEST(Bonds, SurviveALargeAtomInDenseMatter) {
  std::vector<Atom> atoms{{55, {0, 0, 0}}};
  for (int i = 0; i < 7 * 7 * 7; ++i) atoms.push_back({6, 1.5 * glm::dvec3(i % 7, i / 7 % 7, i / 49)});
  EXPECT_EQ(bond_counts(atoms, {glm::dmat3(10.5), glm::bvec3(true)}).back(), 6);
}

TEST(Bonds, AreNotSoughtInAHeapOfAtoms) {
  std::vector<Atom> heap(3000, {6});
  heap.push_back({6, {1.5, 0, 0}});
  EXPECT_TRUE(find_bonds(heap).empty());
}

}  // namespace
}  // namespace splinecast
