#include <fmt/core.h>

#include "io/writers/output_format.h"

namespace splinecast::io {
namespace {

std::string cube_output_header(Output& output) {
  const GridInfo& grid = output.grid;
  output.order.axes = {2, 1, 0};
  std::string text = "Written by Splinecast" + notes_text(notes_beside_unit(output, "bohr"), " ", "");
  text += "\nOUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z\n";
  text += fmt::format("{:5}", grid.atoms.size()) + vector_line(grid.world_from_voxel[3]);
  for (int axis = 0; axis < 3; ++axis)
    text += fmt::format("{:5}", grid.dims[axis]) + vector_line(grid.world_from_voxel[axis]);
  for (const Atom& atom : grid.atoms)
    text += fmt::format("{:5} {:11.6f}", atom.number, static_cast<double>(atom.number)) + vector_line(atom.position);
  return text;
}

}  // namespace

// A scan in bohr would be too large for the programs that read cubes, so only atomic lengths are converted.
const OutputFormat cube_output{.extensions = ".cube .cub",
                               .has_type = [](ScalarType type) { return type >= ScalarType::float32; },
                               .header = cube_output_header,
                               .unit = "bohr",
                               .largest_converted = 1e-9,
                               .text = true};

}  // namespace splinecast::io
