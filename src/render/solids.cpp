#include "render/solids.h"

#include <algorithm>
#include <bit>

#include "render/solid_list.h"
#include "scene/cuts.h"

namespace splinecast {

namespace language {
#include "params/solids.h"
#include "render/paths/scenery.h"
#include "render/paths/solid_tree.h"
}  // namespace language

namespace {

// 64 MiB, which any device takes as one buffer.
constexpr size_t solids_per_batch = 1 << 21;
// How many pixels of a typical solid's rectangle one item tests.
constexpr double pixels_per_lane = 12;
// There is a team for the queued solids for each so many pixels of the tile.
constexpr int pixels_per_team = 256;

gpu::KernelSpec solid_kernel(const std::string& name, std::vector<gpu::Slot> written) {
  written.push_back({"solids", gpu::Slot::Kind::read_buffer, "vec4"});
  return {"passes/" + name + ".h", "params/solids.h", "SolidParams", std::move(written), {}, {TEAM, 1, 1}};
}

language::SolidParams solid_params(const language::FrameParams& frame, const FrameView& view) {
  return {.view = frame.view,
          .view_from_voxel = language::rows_of(glm::inverse(view.voxel_from_view())),
          .tile = frame.tile};
}

int solid_count(const gpu::Buffer& batch) { return static_cast<int>(batch.bytes() / sizeof(ListedSolid)); }

}  // namespace

Solids::Solids(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const LayerVolumes& volumes, double step,
               int height) {
  const std::vector<ListedSolid> solids = list_solids(scene, volumes, step, height);
  if (solids.empty()) return;
  const glm::dmat3 world_from_voxel = volumes[0]->world_from_voxel;
  const glm::dmat3 across = glm::transpose(glm::inverse(world_from_voxel));
  const glm::dvec3 voxels_per_step = step * glm::dvec3(length(across[0]), length(across[1]), length(across[2]));
  box_ = {solids[0].start, solids[0].start};
  for (const ListedSolid& solid : solids) {
    const glm::dvec3 start = solid.start, end = solid.start + solid.axis;
    const double radius = std::max(solid.radius, 0.0f);
    const double size = 2 * radius + glm::length(world_from_voxel * (end - start)) / step;
    box_ =
        box_.joined({glm::min(start, end) - radius * voxels_per_step, glm::max(start, end) + radius * voxels_per_step});
    mean_size_ += size / static_cast<double>(solids.size());
    if (radius > 0) largest_size_ = std::max(largest_size_, size);
  }
  // Lines have a width too, which depends on the view.
  const glm::dvec3 margin = 0.02 * glm::length(world_from_voxel * (box_.high - box_.low)) / step * voxels_per_step;
  box_ = {box_.low - margin, box_.high + margin};
  count_ = solids.size();
  if (scene.traces_paths()) {
    tree_ = solid_tree(solids, path_from_voxel(*volumes[0], step));
    return;
  }

  for (size_t first = 0; first < solids.size(); first += solids_per_batch) {
    const auto batch = std::span(solids).subspan(first, std::min(solids_per_batch, solids.size() - first));
    backend.write(batches_.emplace_back(device.make_buffer(batch.size_bytes())), std::as_bytes(batch));
  }
  queue_ = device.make_buffer(solid_count(batches_[0]) * sizeof(int));
  queued_ = device.make_buffer(2 * sizeof(int));
}

Scene Solids::key(const Scene& scene) {
  Scene kept{.layers = {},
             .camera = {.eye = cutaway_side(scene)},
             .mode = scene.mode,
             .shading = scene.traces_paths() ? Shading::path : Shading::off,
             .background = scene.background,
             .clips = scene.clips,
             .crop = scene.crop,
             .cutaway = scene.cutaway,
             .repeat = scene.repeat};
  for (const Layer& layer : scene.layers) {
    kept.layers.push_back({.source = layer.source,
                           .visible = layer.visible,
                           .cut = layer.cut,
                           .edges = layer.edges,
                           .colour = layer.colour,
                           .atoms = layer.atoms,
                           .bonds = layer.bonds,
                           .atom_style = layer.atom_style,
                           .cell = layer.cell});
  }
  return kept;
}

double Solids::cost() const { return 32.0 * static_cast<double>(count_); }

void Solids::draw(gpu::Backend& backend, const language::FrameParams& frame, const FrameView& view, Shading shading,
                  bool paint, const gpu::Buffer& planes) const {
  constexpr auto written = gpu::Slot::Kind::write_buffer;
  const gpu::Kernel& kernel = backend.build(
      solid_kernel("solids", {{"planes", written, "uint"}, {"queue", written, "int"}, {"queued", written, "uint"}}));
  language::SolidParams params = solid_params(frame, view);
  params.paint = paint;
  params.studio = shading == Shading::studio;

  // As many lanes as suit a solid of the mean size in the middle of the scene.
  const double depth = (glm::inverse(view.voxel_from_view()) * glm::dvec4((box_.low + box_.high) / 2.0, 1)).z;
  const double side =
      mean_size_ / (frame.view.screen.z * std::max(frame.view.spread + frame.view.perspective * depth, 1e-9));
  params.lanes =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(side * side / pixels_per_lane, 2.0, 32.0))));

  for (const gpu::Buffer& batch : batches_) {
    params.count = solid_count(batch);
    params.teams = 0;
    backend.fill(queued_, 0);
    backend.run(kernel, {params.count * params.lanes, 1, 1}, params, {&planes, &queue_, &queued_, &batch});
    params.teams = std::max(frame.tile.z * frame.tile.w / pixels_per_team, TEAMS_FOR_LARGE);
    backend.run(kernel, {params.teams * TEAM, 1, 1}, params, {&planes, &queue_, &queued_, &batch});
  }
}

void Solids::cast_shadows(gpu::Backend& backend, const language::FrameParams& frame, const FrameView& view,
                          const gpu::Buffer& coarse) const {
  language::SolidParams params = solid_params(frame, view);
  const language::Affine& rows = params.coarse_from_view = frame.coarse_from_view;
  params.view_from_coarse =
      language::rows_of(glm::inverse(glm::transpose(glm::dmat4(rows.x, rows.y, rows.z, {0, 0, 0, 1}))));
  params.coarse_size = frame.coarse_size;
  // A lane takes at most about 512 cells.
  params.lanes = static_cast<int>(std::clamp(std::pow(largest_size_ / frame.coarse_scale.w / 8, 3), 1.0, 512.0));
  for (const gpu::Buffer& batch : batches_) {
    params.count = solid_count(batch);
    backend.run(backend.build(solid_kernel("solid_shadows", {{"coarse", gpu::Slot::Kind::write_buffer, "float"}})),
                {params.count * params.lanes, 1, 1}, params, {&coarse, &batch});
  }
}

}  // namespace splinecast
