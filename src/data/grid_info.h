// All that a file's header says about a grid. It needs none of the voxels.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/progress.h"
#include "data/block.h"

namespace splinecast {

// What a sample of a level that is built here keeps of those that it covers. Missing ones are left out.
enum class Reduction { mean, commonest, maximum, minimum };

// The patient directions that +x, +y and +z point to.
enum class Space { none, ras, las, lps };
SPLINECAST_NAMES(Space, "none", "RAS", "LAS", "LPS")

// What world coordinates are measured from, in the order of NIfTI's form codes.
enum class Reference { unknown, scanner, aligned, talairach, mni, other_template };

// What the values are.
enum class Quantity { unknown, ct, mri, density_map, electron_density, potential, orbital, labels, mask, statistic };
SPLINECAST_NAMES(Quantity, "unknown", "ct", "mri", "density-map", "electron-density", "potential", "orbital", "labels",
                 "mask", "statistic")

// An axis beside the three of space. A frame is the grid at one place on each such axis.
struct FrameAxis {
  // Components are whatever is neither time nor channel: vectors, spins, orbitals, echoes, complex parts.
  enum class Kind { time, channel, component };

  Kind kind = Kind::component;
  int count = 1;
  std::vector<std::string> names;   // one for each place, or none
  double step = 0;                  // in seconds, between times; 0 where unknown
  std::vector<glm::dvec3> colours;  // of channels, from 0 to 1: one for each place, or none
};

// Both ends belong to it.
struct Interval {
  double low = 0;
  double high = 0;
};

// A span of values, as radiologists give it.
struct WindowLevel {
  double window = 0;  // its width
  double level = 0;   // its middle

  double low() const { return level - window / 2; }
  double high() const { return level + window / 2; }
  bool operator==(const WindowLevel&) const = default;
};

struct Atom {
  int number = 0;          // atomic; 0 where unknown
  glm::dvec3 position{0};  // world
  int chain = -1;          // of a protein or nucleic acid, from 0; -1 for an atom in none
  bool on_trace = false;   // an alpha carbon or a phosphorus, through which the backbone is drawn
};

struct Cell {
  glm::dvec3 origin{0};  // world
  glm::dmat3 edges{1};   // columns a, b and c, world
};

// The grid at one resolution. Its sample i lies at `offset` + `scale` * i in the finest grid's indices.
struct Level {
  glm::ivec3 dims{0};
  glm::dvec3 scale{1};
  glm::dvec3 offset{0};
};

// Sample i sits at index i, and the box runs from -0.5 to n - 0.5.
struct GridInfo {
  std::string name;  // for titles and messages
  std::string format;
  std::vector<std::filesystem::path> files;  // every file that was opened for it, or will be
  std::string series;                        // the UID of a DICOM series: what finds it again among others

  glm::ivec3 dims{0};
  glm::dmat4 world_from_voxel{1};
  std::string unit = "unspecified";  // "mm", "um", "angstrom", "bohr", "voxel" and so on
  Space space = Space::none;
  Reference reference = Reference::unknown;
  bool periodic = false;
  std::vector<Level> coarse_levels;  // that the file holds, finest first; they are levels 1 and up
  glm::ivec3 chunk{0};               // what is best read as one at the finest level: a chunk, slice or row; or 0
  std::optional<int> named_level;    // by --level. This grid is then that level, and pictures draw no coarser one
  std::vector<FrameAxis> axes;       // the first runs fastest in a frame's number
  // Where the named level is built from a finer one: a region of it by any reduction, for any thread.
  std::function<Block(int frame, const Region&, Reduction, const Progress&)> build_named_level;
  bool frames_differ = false;  // another frame has its own grid, atoms or quantity, so it must be opened by itself

  ScalarType type = ScalarType::float32;  // of the blocks that are read
  Scale scale;
  std::string stored_type;  // as `info` shows it, where that is not `type`: "text", say

  Quantity quantity = Quantity::unknown;
  std::string quantity_reason;                      // a clause, such as "the modality is CT"
  std::string value_unit;                           // such as "HU", "eV" or "e/angstrom^3"
  std::map<long double, std::string> label_names;   // where the file has them
  std::map<long double, glm::dvec3> label_colours;  // the same, from 0 to 1
  std::vector<Interval> missing;                    // values, after scaling, that stand for no data
  bool missing_is_named = false;                    // by the user, so that no rule adds to them
  bool inverted = false;                            // low values are meant to look bright
  std::optional<WindowLevel> window;                // in which the file means its slices to be shown

  // False for a file of atoms alone. Its grid is then one missing voxel, whose box holds them.
  bool has_voxels = true;
  std::vector<Atom> atoms;
  std::optional<Cell> cell;
  std::vector<std::string> warnings;  // what the reader assumed or changed

  int frames() const;
  int count(FrameAxis::Kind kind) const;  // the product over the axes of that kind
  std::string_view stored_type_name() const { return stored_type.empty() ? splinecast::name(type) : stored_type; }

  glm::dvec3 world(glm::dvec3 voxel) const { return world_from_voxel * glm::dvec4(voxel, 1); }
  glm::dvec3 centre() const { return world((glm::dvec3(dims) - 1.0) / 2.0); }
  glm::dvec3 spacing() const;  // world units per step along each axis
  double finest_spacing() const;
};

// Refuses a singular or non-finite matrix.
void check_matrix(const glm::dmat4& world_from_voxel);

// As JSON holds a matrix. Adding 0 turns -0 into 0.
inline std::array<std::array<double, 4>, 4> rows_of(const glm::dmat4& matrix) {
  std::array<std::array<double, 4>, 4> rows{};
  for (int i = 0; i < 16; ++i) rows[i / 4][i % 4] = matrix[i % 4][i / 4] + 0.0;
  return rows;
}

// Empty for a unit that is no length.
std::optional<double> metres_per(std::string_view unit);
// Converts between two grids' units and spaces. What either leaves unspecified is taken to be the same.
glm::dmat4 world_from_other_world(const GridInfo& grid, const GridInfo& other);
// Takes the indices of `other` to those of `grid`.
glm::dmat4 voxel_from_other_voxel(const GridInfo& grid, const GridInfo& other);
glm::dmat3 ras_from(Space space);

}  // namespace splinecast
