// MRC2014, with columns, rows and sections along x, y and z.
#include <cmath>
#include <glm/glm.hpp>

#include "base/error.h"
#include "io/volumes/geometry.h"
#include "io/volumes/paths.h"
#include "io/writers/output_format.h"

namespace splinecast::io {
namespace {

// -1 for a type that has none.
int mrc_mode_of(ScalarType type) {
  using enum ScalarType;
  return type == int8 ? 0 : type == int16 ? 1 : type == float32 ? 2 : type == uint16 ? 6 : -1;
}

// A cell has a along +x and b in the xy plane, and is right-handed. This swaps and reverses the grid's axes to suit.
void order_as_cell(Output& output) {
  GridInfo& grid = output.grid;
  const glm::dmat4 old = grid.world_from_voxel;
  const glm::ivec3 old_dims = grid.dims;
  double best = 0;
  std::array axes{0, 1, 2};
  do {
    const double diagonal = std::abs(old[axes[0]].x * old[axes[1]].y * old[axes[2]].z);
    if (diagonal > best) output.order.axes = {axes[0], axes[1], axes[2]};
    best = std::max(best, diagonal);
  } while (std::ranges::next_permutation(axes).found);

  for (int i = 0; i < 3; ++i) {
    const glm::dvec4 step = old[output.order.axes[i]];
    grid.dims[i] = old_dims[output.order.axes[i]];
    output.order.reversed[i] = step[i] < 0;
    grid.world_from_voxel[i] = step[i] < 0 ? -step : step;
    if (step[i] < 0) grid.world_from_voxel[3] += step * (grid.dims[i] - 1.0);
  }

  glm::dmat4 held = grid.world_from_voxel;
  const auto moves = [&] {
    return grid_distance(held, grid.world_from_voxel, grid.dims) > most_misplacement_voxels * grid.finest_spacing();
  };
  held[0].y = held[0].z = held[1].z = 0;
  if (moves()) fail("MRC cannot hold a rotated grid; add --resample upright, or write .nrrd");
  held[3] = glm::vec4(held[3]);
  if (moves()) fail("MRC's floats cannot hold an origin so far away; give --origin, or write .nrrd or .nii");
}

std::string mrc_output_header(Output& output) {
  order_as_cell(output);
  GridInfo& grid = output.grid;
  if (int64_t{grid.dims.z} * grid.frames() > INT32_MAX) fail("MRC cannot hold so many sections");
  std::string bytes(1024, '\0');
  const auto put = [&](size_t offset, auto value) { std::memcpy(&bytes[offset], &value, sizeof value); };
  const glm::dmat3 steps(grid.world_from_voxel);
  const auto angle = [&](int a, int b) {
    return glm::degrees(std::acos(glm::dot(glm::normalize(steps[a]), glm::normalize(steps[b]))));
  };

  put(0, grid.dims * glm::ivec3(1, 1, grid.frames()));
  put(12, mrc_mode_of(grid.type));
  put(28, grid.dims);
  put(40, glm::vec3(grid.spacing() * glm::dvec3(grid.dims)));
  put(52, glm::vec3(angle(1, 2), angle(0, 2), angle(0, 1)));
  put(64, glm::ivec3(1, 2, 3));
  // A maximum under the minimum, a mean under both and a negative rms say that they are not known.
  const Statistics known = output.statistics.value_or(Statistics{.min = 0, .max = -1, .mean = -2, .rms = -1});
  put(76, glm::vec3(glm::dvec3(known.min, known.max, known.mean) * output.value_factor));
  put(216, static_cast<float>(known.rms * output.value_factor));
  put(88, grid.frames() > 1 ? 401 : 1);  // the space group: a stack of volumes, or one
  put(108, 20140);
  bytes.replace(208, 6, std::endian::native == std::endian::big ? "MAP \x11\x11" : "MAP DD");

  // Crystallographic programs ignore ORIGIN, and place a map by its start indices.
  const glm::dvec3 origin = grid.world_from_voxel[3];
  const glm::dvec3 starts = glm::inverse(steps) * origin;
  if (!has_extension(output.path, ".mrc") && glm::distance(starts, glm::round(starts)) < 1e-3 &&
      glm::length(starts) < 1e5) {
    put(16, glm::ivec3(glm::round(starts)));
  } else {
    put(196, glm::vec3(origin));
  }

  Notes notes = notes_beside_unit(output, "angstrom");
  if (grid.quantity == Quantity::density_map) notes.erase("quantity");
  constexpr size_t label_length = 80;
  std::string labels = fmt::format("{:{}}", "Written by Splinecast", label_length);
  for (const auto& note : notes) {
    std::string label = notes_text({note}, "", "");
    if (label.size() > label_length || labels.size() == 10 * label_length) {
      grid.warnings.push_back(fmt::format("the header has no room for {}", label));
    } else {
      labels += label.append(label_length - label.size(), ' ');
    }
  }
  put(220, static_cast<int32_t>(labels.size() / label_length));
  return bytes.replace(224, labels.size(), labels);
}

}  // namespace

const OutputFormat mrc_output{.extensions = ".mrc .map .ccp4",
                              .has_type = [](ScalarType type) { return mrc_mode_of(type) >= 0; },
                              .header = mrc_output_header,
                              .unit = "angstrom",
                              .largest_converted = 1,
                              .notes_missing = true};

}  // namespace splinecast::io
