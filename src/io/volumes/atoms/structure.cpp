#include "io/volumes/atoms/structure.h"

#include <gemmi/unitcell.hpp>
#include <glm/glm.hpp>

#include "data/frame_choice.h"
#include "io/input_limits.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

// Room for an atom's sphere, and too wide for a bond to cross twice over.
constexpr double atom_margin = 2.5;

class MissingVoxel : public VolumeSource {
 public:
  using VolumeSource::VolumeSource;
  Block read(int /*frame*/, const Region& /*region*/, const Progress& /*progress*/) override {
    Block block(glm::ivec3(1), ScalarType::float32);
    block.as<float>()[0] = NAN;
    return block;
  }
};

// Grows `box` along its edges that are not periodic, until it holds the atoms with a margin.
Cell grown_around(const std::vector<Atom>& atoms, Cell box, glm::bvec3 periodic, glm::dvec3 low, glm::dvec3 high) {
  const glm::dmat3 share_from_world = glm::inverse(box.edges);
  for (int axis = 0; axis < 3; ++axis) {
    if (periodic[axis]) continue;
    const glm::dvec3 across = glm::transpose(share_from_world)[axis];
    for (const Atom& atom : atoms) {
      low[axis] = std::min(low[axis], glm::dot(across, atom.position) - atom_margin * glm::length(across));
      high[axis] = std::max(high[axis], glm::dot(across, atom.position) + atom_margin * glm::length(across));
    }
    box.origin += box.edges[axis] * low[axis];
    box.edges[axis] *= high[axis] - low[axis];
  }
  return box;
}

// A sheet or a wire becomes a crystal with enough empty space between its copies.
Cell crystal_cell(const Structure& structure) {
  glm::dmat3 edges = structure.cell->edges, given(0);
  int count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (edges[axis] != glm::dvec3(0) || structure.periodic[axis]) given[count++] = edges[axis];
  }
  given = complete_axes(given, count);
  for (int axis = 0; axis < 3; ++axis) {
    if (edges[axis] == glm::dvec3(0) && !structure.periodic[axis]) edges[axis] = given[count++];
  }
  if (!std::isnormal(glm::determinant(edges))) fail("the cell has no volume");
  return grown_around(structure.atoms, {.edges = edges}, structure.periodic, glm::dvec3(0), glm::dvec3(1));
}

}  // namespace

void Structure::add(const Atom& atom) {
  if (std::ssize(atoms) == max_atoms) fail("the atoms pass the limit of {}", max_atoms);
  atoms.push_back(atom);
}

std::optional<Cell> cell_from(glm::dvec3 lengths, glm::dvec3 degrees) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(lengths[axis] > 1 && degrees[axis] > 1 && degrees[axis] < 179)) return std::nullopt;
  }
  const gemmi::UnitCell given(lengths.x, lengths.y, lengths.z, degrees.x, degrees.y, degrees.z);
  if (!std::isnormal(given.volume)) return std::nullopt;
  Cell cell;
  for (int i = 0; i < 9; ++i) cell.edges[i / 3][i % 3] = given.orth.mat[i % 3][i / 3];
  return cell;
}

std::unique_ptr<VolumeSource> open_structure(const Request& request, Structure (*read)(TextReader&, int model)) {
  const auto read_model = [&](int model) {
    Stream stream = open_stream(request);
    TextReader text(stream);
    return read(text, model);
  };
  Structure structure = read_model(0);
  Layout layout;
  layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, std::max<int64_t>(structure.models, 1));
  GridInfo info{.dims = glm::ivec3(1), .unit = "angstrom", .axes = layout.axes, .has_voxels = false};
  info.frames_differ = structure.models > 1;
  if (const int chosen = chosen_frames(info, request.options).front(); chosen > 0) structure = read_model(chosen);
  if (structure.atoms.empty()) fail("the file holds no atoms");

  info.periodic = structure.cell && glm::any(structure.periodic);
  const Cell box = info.periodic ? crystal_cell(structure)
                                 : grown_around(structure.atoms, {}, {}, glm::dvec3(INFINITY), glm::dvec3(-INFINITY));
  info.world_from_voxel = affine(box.edges, box.origin + box.edges * glm::dvec3(0.5));
  info.cell = info.periodic ? box : structure.cell;
  info.warnings = std::move(structure.warnings);
  if (const auto unknown = std::ranges::count(structure.atoms, 0, &Atom::number))
    info.warnings.push_back(fmt::format("atoms of no known element, which get no bonds: {}", unknown));
  info.atoms = std::move(structure.atoms);
  return std::make_unique<MissingVoxel>(std::move(info));
}

}  // namespace splinecast::io
