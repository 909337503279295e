#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "platform/large_vector.h"

namespace splinecast {

// The patient directions that +x, +y and +z point to.
enum class Space { none, ras, las, lps };
SPLINECAST_NAMES(Space, "none", "RAS", "LAS", "LPS")

// What the file says that its values are.
enum class Quantity { unknown, ct, mri, density_map, electron_density, potential, orbital, labels };
SPLINECAST_NAMES(Quantity, "unknown", "ct", "mri", "density-map", "electron-density", "potential", "orbital", "labels")

struct Atom {
  int number = 0;          // atomic; 0 where unknown
  glm::dvec3 position{0};  // world
};

struct Cell {
  glm::dvec3 origin{0};  // world
  glm::dmat3 edges{1};   // columns a, b and c, world
};

// Of the finite samples; all 0 where there are none.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  size_t non_finite = 0;
};

// One frame of a scalar grid. Sample i sits at index i, and the box runs from -0.5 to n - 0.5.
struct Volume {
  std::string name;  // for titles and messages
  std::string format;
  std::string stored_type;

  glm::ivec3 dims{0};
  glm::dmat4 world_from_voxel{1};
  std::string unit = "unspecified";  // "mm", "um", "angstrom", "bohr", "voxel" and so on
  Space space = Space::none;
  bool periodic = false;

  int frames = 1;
  int frame = 0;
  LargeVector<float> samples;  // after scaling, first axis fastest
  Statistics statistics;
  Quantity quantity = Quantity::unknown;
  std::string value_unit;

  std::vector<Atom> atoms;
  std::optional<Cell> cell;
  std::vector<std::string> warnings;  // what the reader assumed or changed

  size_t index(int x, int y, int z) const { return (static_cast<size_t>(z) * dims.y + y) * dims.x + x; }
  glm::dvec3 world(glm::dvec3 voxel) const { return world_from_voxel * glm::dvec4(voxel, 1); }
  glm::dvec3 centre() const { return world((glm::dvec3(dims) - 1.0) / 2.0); }
  glm::dvec3 spacing() const;  // world units per step along each axis
  double finest_spacing() const;
};

inline size_t voxel_count(glm::ivec3 dims) { return static_cast<size_t>(dims.x) * dims.y * dims.z; }

// As JSON holds a matrix. Adding 0 turns -0 into 0.
inline std::array<std::array<double, 4>, 4> rows_of(const glm::dmat4& matrix) {
  std::array<std::array<double, 4>, 4> rows{};
  for (int i = 0; i < 16; ++i) rows[i / 4][i % 4] = matrix[i % 4][i / 4] + 0.0;
  return rows;
}

// Every maker of a Volume ends with this: it refuses a singular or non-finite matrix and fills in the statistics.
void finish(Volume& volume);

// Empty for a unit that is no length.
std::optional<double> metres_per(std::string_view unit);
// Converts between two volumes' units and spaces. What either leaves unspecified is taken to be the same.
glm::dmat4 world_from_other_world(const Volume& volume, const Volume& other);
glm::dmat3 ras_from(Space space);

}  // namespace splinecast
