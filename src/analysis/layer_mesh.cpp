#include "analysis/layer_mesh.h"

#include <numeric>

#include "analysis/marching_cubes.h"
#include "base/error.h"
#include "data/meaning.h"
#include "document/load.h"
#include "document/look.h"

namespace splinecast {
namespace {

// Flat triangles cut the corners of a curved surface. That matters for small things, and costs little to halve there.
constexpr size_t most_vertices_to_refine = 50000;

// A scan's matter is always its high values, even where the box is cut from within it.
double sense_for(const Volume& volume, double level, Inside inside) {
  if (inside != Inside::automatic) return inside == Inside::above ? 1 : -1;
  if (volume.quantity == Quantity::ct || volume.quantity == Quantity::mri) return volume.inverted ? -1 : 1;
  constexpr int across = 8;
  const Volume& held = volume.in_memory();
  int above = 0, known = 0;
  for (int i = 0; i < 6 * across * across; ++i) {
    const glm::ivec3 place = place_in({across, across, 6}, i);
    const int axis = place.z / 2;
    if (held.dims[axis] == 1) continue;
    glm::ivec3 voxel;
    for (int k = 0; k < 3; ++k) {
      const int last = held.dims[(axis + k) % 3] - 1;
      voxel[(axis + k) % 3] = k == 0 ? place.z % 2 * last : place[k - 1] * last / (across - 1);
    }
    const double value = held.view().at(voxel);
    above += value > level;
    known += !std::isnan(value);
  }
  return above > 0.9 * known ? -1 : 1;
}

// Empty for a mesh at levels.
std::function<bool(Exact)> label_choice(const Layer& layer, const Volume& volume, const MeshOptions& options) {
  if (!options.label && !(layer.iso.empty() && is_categorical(volume.quantity))) return nullptr;
  if (const std::optional<Exact> only = options.label ? options.label : layer.only_label)
    return [only](Exact label) { return label == *only; };
  return [hidden = layer.hidden_labels](Exact label) { return label != 0 && std::ranges::count(hidden, label) == 0; };
}

// Adds the walls to `cuts`, and returns the voxels that the rest may keep, with one more all round.
Region close_at_walls(const Scene& scene, const Volume& volume, size_t layer, Cuts& cuts) {
  const glm::dvec3 dims = volume.dims;
  const Crop crop = layer == 0 && scene.first().cut ? scene.crop : Crop();
  const glm::dvec3 low = glm::min(crop.low * dims * glm::dvec3(scene.repeat), dims) - 0.5;
  const glm::dvec3 high = glm::min(crop.high * dims * glm::dvec3(scene.repeat), dims) - 0.5;
  for (int axis = 0; axis < 3; ++axis) {
    cuts.planes.emplace_back(-glm::dmat3(1)[axis], -low[axis]);
    cuts.planes.emplace_back(glm::dmat3(1)[axis], high[axis]);
  }
  return {glm::ivec3(glm::ceil(low - 0.01)) - 1, glm::ivec3(glm::floor(high + 0.01)) + 2};
}

// Of the tetrahedron between a triangle and the mesh's first vertex, with its sign.
double volume_under(const Mesh& mesh, glm::uvec3 corners) {
  const auto offset = [&](uint32_t i) {
    return glm::dvec3(mesh.vertices[i].position) - glm::dvec3(mesh.vertices[0].position);
  };
  return glm::dot(offset(corners.x), glm::cross(offset(corners.y), offset(corners.z))) / 6;
}

void keep_largest(Mesh& mesh) {
  // Each vertex leads to the first of its piece.
  std::vector<uint32_t> leaders(mesh.vertices.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto piece_of = [&](uint32_t vertex) {
    while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
  };
  for (const glm::uvec3& corners : mesh.triangles) {
    const uint32_t a = piece_of(corners.x), b = piece_of(corners.y), c = piece_of(corners.z);
    leaders[a] = leaders[b] = leaders[c] = std::min({a, b, c});
  }
  std::map<uint32_t, double> volumes;
  for (const glm::uvec3& corners : mesh.triangles) volumes[piece_of(corners.x)] += volume_under(mesh, corners);
  const uint32_t largest = std::ranges::max_element(volumes, {}, [](const auto& piece) { return piece.second; })->first;

  std::erase_if(mesh.triangles, [&](glm::uvec3 corners) { return piece_of(corners.x) != largest; });
  std::vector<uint32_t> numbers(leaders.size());
  uint32_t kept = 0;
  for (uint32_t vertex = 0; vertex < numbers.size(); ++vertex) {
    if (piece_of(vertex) == largest) mesh.vertices[numbers[vertex] = kept++] = mesh.vertices[vertex];
  }
  mesh.vertices.resize(kept);
  for (glm::uvec3& corners : mesh.triangles) corners = {numbers[corners.x], numbers[corners.y], numbers[corners.z]};
}

[[noreturn]] void fail_without_surface(const Volume& volume, const Solid::Rule& rule, const MeshOptions& options,
                                       bool is_cut) {
  const std::string what = options.label  ? fmt::format("of the label {:.0f}", *options.label)
                           : rule.selects ? "of any label"
                                          : fmt::format("at {:.9g}", rule.level);
  fail("{}: there is no surface {}{}; the values run from {}{:.9g} to {:.9g}", volume.name, what,
       is_cut ? " in what the cuts leave" : "", volume.is_streamed() ? "about " : "", volume.statistics.min,
       volume.statistics.max);
}

}  // namespace

Mesh mesh_of(const Scene& scene, const LayerVolumes& volumes, const MeshOptions& options, const Progress& progress) {
  if (options.layer >= volumes.size())
    fail_usage("there is no layer {}; the last is {}, counted from 0", options.layer, volumes.size() - 1);
  const Layer& layer = scene.layers[options.layer];
  const Volume &volume = *volumes[options.layer], &first = *volumes[0];
  require_voxels(volume);
  const glm::dmat4 world_from_voxel = world_from_other_world(first, volume) * volume.world_from_voxel;
  Cuts cuts = layer.cut ? Cuts(scene, first).in_voxels(world_from_voxel) : Cuts();
  const bool is_cut = !cuts.planes.empty() || !cuts.corner.empty();
  const Region voxels = close_at_walls(scene, volume, options.layer, cuts);

  const auto selects = label_choice(layer, volume, options);
  const std::vector<double> levels = selects              ? std::vector{0.5}
                                     : !layer.iso.empty() ? layer.iso
                                                          : look_of(Preset::automatic, Survey(volume)).levels;
  const Filter filter = selects ? Filter::cubic : layer.filter == Filter::nearest ? Filter::linear : layer.filter;
  Mesh mesh{.unit = first.unit, .space = first.space};
  for (size_t i = 0; i < levels.size(); ++i) {
    const auto count = static_cast<double>(levels.size());
    const Progress part = progress.part(static_cast<double>(i) / count, static_cast<double>(i + 1) / count);
    const Solid::Rule rule{levels[i], selects ? 1 : sense_for(volume, levels[i], options.inside), selects};
    const Solid solid(volume, filter, with_walls_as(Edge::reflect, layer.edges), world_from_voxel, rule);
    const Lattice uncut = solid.lattice(voxels, part.part(0, 0.3));
    Lattice lattice = uncut;
    lattice.cut(cuts);
    const size_t crossings = lattice.count_crossings(most_vertices_to_refine);
    // All of a crop may lie in the solid, but a level beyond the values is a slip.
    const bool is_beyond = !selects && !is_cut && uncut.count_crossings(1) == 0;
    if (crossings == 0 || is_beyond) fail_without_surface(volume, rule, options, is_cut);

    const bool fine =
        options.fine.value_or(crossings < most_vertices_to_refine &&
                              uncut.count_crossings(8 * most_vertices_to_refine) < 8 * most_vertices_to_refine);
    // That filter does not pass through the samples.
    if (fine || filter == Filter::bspline) {
      lattice = solid.resampled(uncut, fine ? 2 : 1, part.part(0.3, 0.5));
      lattice.cut(cuts);
    }
    march_cubes(solid, lattice, cuts, mesh, part.part(0.5, 1));
    if (mesh.triangles.empty()) fail_without_surface(volume, rule, options, is_cut);
  }
  if (options.largest) keep_largest(mesh);
  return mesh;
}

double enclosed_volume(const Mesh& mesh) {
  double sum = 0;
  for (const glm::uvec3& corners : mesh.triangles) sum += volume_under(mesh, corners);
  return sum;
}

double surface_area(const Mesh& mesh) {
  double sum = 0;
  for (const glm::uvec3& corners : mesh.triangles) {
    const glm::dvec3 a = mesh.vertices[corners.x].position, b = mesh.vertices[corners.y].position,
                     c = mesh.vertices[corners.z].position;
    sum += glm::length(glm::cross(b - a, c - a)) / 2;
  }
  return sum;
}

}  // namespace splinecast
