#include "render/solids.h"

#include <algorithm>

#include "base/error.h"
#include "render/pass_kernels.h"
#include "render/uploaded.h"

namespace splinecast {
namespace {

struct Sphere {
  glm::vec3 voxel;
  float radius;  // in steps, or in pixels if negative
  glm::vec4 colour;
};

constexpr size_t most_atoms = 4'000'000;
constexpr double on_face = 1e-3;  // of the cell's side

// In angstrom: a ball of about half the covalent radius, by the element's row in the periodic table.
double ball_radius(int number) {
  return number == 1 ? 0.22 : number <= 10 ? 0.36 : number <= 18 ? 0.5 : number <= 36 ? 0.58 : 0.68;
}

// The customary colours, and for the other elements a hue that differs between neighbours.
glm::vec3 element_colour(int number) {
  constexpr std::pair<int, uint32_t> customary[] = {{1, 0xf2f2f2},  {6, 0x8a8a8a},  {7, 0x4668f0},  {8, 0xf03a2e},
                                                    {9, 0x96dc5a},  {11, 0xa868ee}, {14, 0xe8c49a}, {15, 0xfa8c1e},
                                                    {16, 0xf5dc32}, {17, 0x3cd246}, {26, 0xdc6e37}, {29, 0xc8823c},
                                                    {30, 0x828cb9}, {35, 0xaa322d}, {53, 0x961e9b}, {79, 0xfacd32}};
  for (const auto& [known, rgb] : customary) {
    if (known == number) return glm::vec3(rgb >> 16, (rgb >> 8) & 255, rgb & 255) / 255.0f;
  }
  return 0.68f + 0.22f * glm::cos(2.4f * static_cast<float>(number) + glm::vec3(0, 2.1f, 4.2f));
}

// `share` is of the whole box. An uncropped side keeps what lies beyond it.
bool kept(const Scene& scene, glm::dvec3 share, glm::dvec3 world) {
  for (int axis = 0; axis < 3; ++axis) {
    if (scene.crop.low[axis] > 0 && share[axis] < scene.crop.low[axis]) return false;
    if (scene.crop.high[axis] < 1 && share[axis] > scene.crop.high[axis]) return false;
  }
  return std::ranges::all_of(scene.clips, [&](glm::dvec4 clip) { return glm::dot(glm::dvec3(clip), world) <= clip.w; });
}

std::vector<Sphere> atom_spheres(const Volume& volume, const Scene& scene, double step) {
  if (volume.atoms.size() * voxel_count(scene.repeat) > most_atoms) {
    fail("{}: its repeats hold more than {} atoms; use fewer, or --atoms off", volume.name, most_atoms);
  }
  const glm::dmat4 voxel_from_world = glm::inverse(volume.world_from_voxel);
  const glm::dvec3 dims(volume.dims);
  const double steps_per_angstrom = 1e-10 / metres_per(volume.unit).value_or(1e-10) / step;
  std::vector<Sphere> spheres;
  const glm::dvec3 corner =
      volume.cell ? glm::dvec3(voxel_from_world * glm::dvec4(volume.cell->origin, 1)) : glm::dvec3(0);
  for (const Atom& atom : volume.atoms) {
    glm::dvec3 home = voxel_from_world * glm::dvec4(atom.position, 1);
    glm::ivec3 copies = scene.repeat;
    for (int axis = 0; axis < 3; ++axis) {
      if (scene.first().edges[axis] != Edge::periodic) continue;
      // An atom on a face of the cell is drawn on the opposite face too.
      const double share = (home[axis] - corner[axis]) / dims[axis] + on_face;
      home[axis] -= dims[axis] * std::floor(share);
      if (glm::fract(share) < 2 * on_face) ++copies[axis];
    }
    for (const glm::dvec3& shift : repeat_shifts(copies, volume.dims)) {
      const glm::dvec3 voxel = home + shift;
      if (!kept(scene, (voxel + 0.5) / (dims * glm::dvec3(scene.repeat)), volume.world(voxel))) continue;
      spheres.push_back(
          {voxel, static_cast<float>(ball_radius(atom.number) * steps_per_angstrom), {element_colour(atom.number), 1}});
    }
  }
  return spheres;
}

std::vector<Sphere> cell_spheres(const Volume& volume, const Scene& scene, int height) {
  if (!volume.cell) return {};
  const glm::dmat4 voxel_from_world = glm::inverse(volume.world_from_voxel);
  const float radius = std::max(0.8f, static_cast<float>(height) / 800);
  const glm::vec4 colour(glm::vec3(glm::dot(scene.background, glm::dvec3(1)) > 1.5 ? 0.25f : 0.95f), 1);
  constexpr int per_edge = 4096;
  std::vector<Sphere> spheres;
  for (int edge = 0; edge < 12; ++edge) {
    const int axis = edge / 4;
    glm::dvec3 share(0);
    share[(axis + 1) % 3] = edge & 1;
    share[(axis + 2) % 3] = (edge >> 1) & 1;
    for (int i = 0; i <= per_edge; ++i) {
      share[axis] = static_cast<double>(i) / per_edge;
      spheres.push_back({glm::vec3(voxel_from_world * glm::dvec4(volume.cell->origin + volume.cell->edges * share, 1)),
                         -radius, colour});
    }
  }
  return spheres;
}

}  // namespace

Solids::Solids(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const LayerVolumes& volumes, double step,
               int height) {
  if (scene.mode == Mode::slice || scene.mode == Mode::samples || !scene.first().visible) return;
  const Volume& volume = *volumes.front();
  std::vector<Sphere> spheres = scene.first().atoms ? atom_spheres(volume, scene, step) : std::vector<Sphere>();
  if (scene.first().cell) std::ranges::copy(cell_spheres(volume, scene, height), std::back_inserter(spheres));
  for (const Sphere& sphere : spheres) {
    const double radius = std::max(sphere.radius * 2 * step / volume.finest_spacing(), 1.0);
    box_ = box_.joined({glm::dvec3(sphere.voxel) - radius, glm::dvec3(sphere.voxel) + radius});
  }
  spheres_ = uploaded(device, backend, spheres);
}

Scene Solids::key(const Scene& scene) {
  Scene kept{.mode = scene.mode,
             .background = scene.background,
             .clips = scene.clips,
             .crop = scene.crop,
             .repeat = scene.repeat};
  kept.first() = {.visible = scene.first().visible,
                  .edges = scene.first().edges,
                  .atoms = scene.first().atoms,
                  .cell = scene.first().cell};
  return kept;
}

double Solids::cost() const { return static_cast<double>(spheres_.bytes()); }

void Solids::draw(gpu::Backend& backend, const language::FrameParams& frame, const FrameView& view, Shading shading,
                  bool paint, const gpu::Buffer& planes) const {
  language::FrameParams params = frame;
  params.view_from_voxel = language::rows_of(glm::inverse(view.voxel_from_view()));
  params.sphere_count = static_cast<int>(spheres_.bytes() / sizeof(Sphere));
  params.lanes = 32;
  backend.run(backend.build(spheres_kernel(shading, false, paint)), {params.sphere_count * params.lanes, 1, 1}, params,
              {&planes, &spheres_});
}

}  // namespace splinecast
