#include "render/solid_list.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "base/error.h"
#include "render/atom_shapes.h"
#include "render/view.h"
#include "scene/cuts.h"

namespace splinecast {
namespace {

constexpr size_t most_atoms = 4'000'000;
constexpr double on_face = 1e-3;  // of the cell's side
// A short piece of an oblique line fills more of the rectangle around it.
constexpr int pieces_per_edge = 64;

float colour_word(glm::vec3 colour) {
  return glm::dot(glm::round(255.0f * glm::clamp(colour, 0.0f, 1.0f)), glm::vec3(1, 256, 65536));
}

// What is repeated where the edges are periodic, in the volume's world.
Cell period_of(const GridInfo& volume) {
  if (volume.cell && !volume.has_voxels && std::isnormal(glm::determinant(volume.cell->edges))) return *volume.cell;
  return {volume.cell ? volume.cell->origin : volume.world(glm::dvec3(volume.has_voxels ? 0 : -0.5)),
          volume.world_from_voxel * glm::scale(glm::dmat4(1), glm::dvec3(volume.dims))};
}

void list_atoms(const Scene& scene, const Layer& layer, const GridInfo& volume, const GridInfo& first, double step,
                std::vector<ListedSolid>& solids) {
  const double angstrom = 1e-10 / metres_per(volume.unit).value_or(metres_per(first.unit).value_or(1e-10));
  const Cell period = period_of(volume);
  Lattice lattice{period.edges / angstrom};
  for (int axis = 0; axis < 3; ++axis) lattice.periodic[axis] = layer.edges[axis] == Edge::periodic;
  const glm::ivec3 repeat = glm::mix(glm::ivec3(1), scene.repeat, lattice.periodic);
  if (volume.atoms.size() * voxel_count(repeat) > most_atoms) {
    fail("{}: its repeats hold more than {} atoms; use fewer, or --atoms off", volume.name, most_atoms);
  }
  std::vector<Atom> atoms = volume.atoms;
  for (Atom& atom : atoms) atom.position /= angstrom;
  const AtomShapes shapes(std::move(atoms), lattice, layer);

  const glm::dmat4 first_from_world = world_from_other_world(first, volume);
  const glm::dmat4 voxel_from_world = glm::inverse(first.world_from_voxel) * first_from_world;
  const glm::dmat3 voxel_from_angstrom = glm::dmat3(voxel_from_world) * angstrom;
  const double steps_per_angstrom = angstrom * glm::length(first_from_world[0]) / step;
  const glm::dmat3 share_from_world = glm::inverse(period.edges);
  const Cuts cuts = Cuts(scene, first).in_voxels(first.world_from_voxel);
  // Where there are voxels, the colour is theirs.
  const bool one_colour = layer.colour && !volume.has_voxels;
  for (int atom = 0; atom < std::ssize(volume.atoms); ++atom) {
    const std::vector<Shape> own = shapes.of(atom);
    glm::dvec3 share = share_from_world * (volume.atoms[atom].position - period.origin);
    glm::ivec3 copies = repeat;
    for (int axis = 0; axis < 3; ++axis) {
      if (!lattice.periodic[axis]) continue;
      share[axis] -= std::floor(share[axis] + on_face);
      // An atom on a face of the cell is drawn on the opposite face too.
      copies[axis] += share[axis] < on_face;
    }
    for (const glm::dvec3& shift : repeat_shifts(copies, glm::ivec3(1))) {
      const glm::dvec3 voxel = voxel_from_world * glm::dvec4(period.origin + period.edges * (share + shift), 1);
      if (layer.cut && !cuts.keeps(voxel)) continue;
      for (const Shape& shape : own) {
        solids.push_back({voxel + voxel_from_angstrom * shape.start,
                          static_cast<float>(shape.radius * steps_per_angstrom), voxel_from_angstrom * shape.axis,
                          colour_word(one_colour ? glm::vec3(*layer.colour) : shape.colour)});
      }
    }
  }
}

void list_cell(const Scene& scene, const GridInfo& volume, const GridInfo& first, int height,
               std::vector<ListedSolid>& solids) {
  const glm::dmat4 voxel_from_world = glm::inverse(first.world_from_voxel) * world_from_other_world(first, volume);
  const glm::dvec3 origin = voxel_from_world * glm::dvec4(volume.cell->origin, 1);
  const glm::dmat3 edges = glm::dmat3(voxel_from_world) * volume.cell->edges;
  const float radius = -std::max(0.8f, static_cast<float>(height) / 800);
  const float colour = colour_word(glm::vec3(glm::dot(scene.background, glm::dvec3(1)) > 1.5 ? 0.2f : 0.75f));
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    const glm::dvec3 piece = edges[axis] / double{pieces_per_edge};
    glm::dvec3 start =
        origin + edges[(axis + 1) % 3] * (edge % 2 * 1.0) + edges[(axis + 2) % 3] * (edge % 4 >= 2 ? 1.0 : 0);
    solids.push_back({start, radius, {}, colour});
    for (int i = 0; i < pieces_per_edge; ++i, start += piece) solids.push_back({start, radius, piece, colour});
    solids.push_back({start, radius, {}, colour});
  }
}

}  // namespace

std::vector<ListedSolid> list_solids(const Scene& scene, const LayerVolumes& volumes, double step, int height) {
  std::vector<ListedSolid> solids;
  if (scene.mode == Mode::slice || scene.mode == Mode::samples) return solids;
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    const Layer& layer = scene.layers[i];
    const Volume& volume = *volumes[i];
    if (!layer.visible) continue;
    if (layer.atoms && !volume.atoms.empty()) list_atoms(scene, layer, volume, *volumes[0], step, solids);
    if (layer.cell && volume.cell) list_cell(scene, volume, *volumes[0], height, solids);
  }
  return solids;
}

}  // namespace splinecast
