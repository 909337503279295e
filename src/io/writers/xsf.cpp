#include <fmt/core.h>

#include <glm/glm.hpp>

#include "io/writers/output_format.h"

namespace splinecast::io {
namespace {

// A grid spans from its first sample to its last. In a crystal, the last repeats the first.
std::string xsf_output_header(Output& output) {
  const GridInfo& grid = output.grid;
  output.order.repeats_first = grid.periodic;
  const glm::ivec3 counts = grid.dims + static_cast<int>(grid.periodic);
  glm::dmat3 spans(grid.world_from_voxel);
  for (int axis = 0; axis < 3; ++axis) spans[axis] *= std::max(counts[axis] - 1, 1);
  const auto lines = [](const glm::dmat3& edges) {
    return vector_line(edges[0]) + vector_line(edges[1]) + vector_line(edges[2]);
  };

  std::string text = "# Written by Splinecast\n" + notes_text(notes_beside_unit(output, "angstrom"), "# ", "\n");
  if (grid.periodic) text += "CRYSTAL\nPRIMVEC\n" + lines(grid.cell ? grid.cell->edges : spans);
  if (!grid.atoms.empty()) text += grid.periodic ? fmt::format("PRIMCOORD\n{} 1\n", grid.atoms.size()) : "ATOMS\n";
  for (const Atom& atom : grid.atoms) text += fmt::format("{:3}", atom.number) + vector_line(atom.position);

  output.frame_opening = fmt::format("BEGIN_DATAGRID_3D_frame{{}}\n{} {} {}\n", counts.x, counts.y, counts.z) +
                         vector_line(grid.world_from_voxel[3]) + lines(spans);
  output.frame_closing = "END_DATAGRID_3D\n";
  output.ending = "END_BLOCK_DATAGRID_3D\n";
  return text + "BEGIN_BLOCK_DATAGRID_3D\nvolume\n";
}

}  // namespace

const OutputFormat xsf_output{.extensions = ".xsf",
                              .has_type = [](ScalarType type) { return type >= ScalarType::float32; },
                              .header = xsf_output_header,
                              .unit = "angstrom",
                              .largest_converted = 1e-9,
                              .text = true};

}  // namespace splinecast::io
