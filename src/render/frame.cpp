#include "render/frame.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <limits>

#include "base/error.h"
#include "gpu/pace.h"
#include "render/spheres.h"

namespace splinecast {
namespace {

// A float counts whole steps exactly, with two bits left for the fraction.
constexpr double most_steps_per_ray = 1 << 22;
// With the loops within a step, this stays below llvmpipe's cap of 65,535 iterations.
constexpr double software_gl_stretch = 2048;
constexpr double usual_stretch = 16384;
constexpr int patch_side = 32;  // pixels; a multiple of the march's work-group

// Evenly spread in any run of refinements, and the middle for the first: steps are powers of the root of x^7 = x + 1.
double spread_evenly(int refinement, int dimension) {
  return glm::fract(0.5 + std::max(refinement - 1, 0) * std::pow(1 / 1.1127756842787055, dimension + 1));
}

double longest_chord(const Box& box, const glm::dmat4& world_from_voxel) {
  const auto corners = box.corners();
  double longest = 0;
  for (int i = 0; i < 4; ++i) {
    longest = std::max(longest, glm::length(glm::dmat3(world_from_voxel) * (corners[i] - corners[7 - i])));
  }
  return longest;
}

bool is_empty(glm::ivec4 area) { return area.x >= area.z || area.y >= area.w; }

PassChoices choose_passes(const FrameInputs& in, const Scene& scene) {
  return {.mode = scene.mode,
          .shading = projects(scene.mode) ? Shading::off : scene.shading,
          .filter = scene.filter,
          .fetch = in.fetch,
          .holes = in.volume->has_holes(),
          .skip = scene.skip && scene.mode != Mode::xray && scene.mode != Mode::slice,
          .gradient_opacity = scene.gradient_opacity > 0,
          .knot_transfer = in.resources->knot_transfer,
          .overlay = in.overlay != nullptr,
          .overlay_holes = in.overlay && in.overlay->has_holes(),
          .overlay_filter = scene.overlay.filter,
          .api = in.backend->api(),
          .large = is_large(in.volume->plan().region.count())};
}

}  // namespace

Frame::Frame(FrameInputs inputs, const Scene& scene, const Viewport& viewport, Targets& targets)
    : in_(std::move(inputs)),
      targets_(&targets),
      transfer_(scene.transfer),
      gradient_opacity_(scene.gradient_opacity),
      choices_(choose_passes(in_, scene)),
      params_(in_.resources->params) {
  cut_rays(scene.mode);
  aim(scene, viewport);
  if (in_.overlay) place_overlay(scene.overlay.transfer);

  std::vector<Piece> all = pieces(scene);
  if (choices_.shading == Shading::studio && !in_.resources->extinction) plan_studio(all);
  std::erase_if(all, [](const Piece& piece) { return is_empty(piece.area); });
  plan_clearing(all);
  plan_solids(scene);

  // An overlay that is blended with iso-surfaces is a medium of its own in front of them.
  const bool veil = scene.mode == Mode::iso && in_.overlay && scene.overlay.mode == OverlayMode::blend;
  PassChoices main = choices_;
  main.overlay = choices_.overlay && !veil;
  for (const Piece& piece : all) plan_march(piece, main, false);
  if (veil) {
    PassChoices medium = choices_;
    medium.mode = Mode::composite;
    for (const Piece& piece : all) plan_march(piece, medium, true);
  }
}

void Frame::cut_rays(Mode mode) {
  const Volume& volume = in_.volume->volume();
  const double steps = longest_chord(in_.resources->drawn, volume.world_from_voxel) / in_.resources->step + 2;
  if (steps > most_steps_per_ray && mode != Mode::slice) {
    fail("{}: a ray would take {:.3g} steps, and the limit is {}; raise --step", volume.name, steps,
         most_steps_per_ray);
  }
  const bool capped = in_.backend->api() == gpu::Api::gl && in_.backend->info().software;
  steps_per_stretch_ = mode == Mode::slice ? 1e30 : capped ? software_gl_stretch : usual_stretch;
  if (capped && in_.resources->knot_transfer) steps_per_stretch_ /= 8;
  stretches_ = static_cast<size_t>(std::ceil(steps / steps_per_stretch_));
}

void Frame::aim(const Scene& scene, const Viewport& viewport) {
  const SceneResources& resources = *in_.resources;
  const int refinement = viewport.refinement;
  const glm::ivec2 size = viewport.drawn_size();
  outline_.view =
      FrameView(scene.camera, in_.volume->volume().world_from_voxel, resources.with_solids, resources.step,
                viewport.size, glm::dvec2(spread_evenly(refinement, 3), spread_evenly(refinement, 1)) - 0.5);
  outline_.tile = {viewport.tile_origin, size};
  outline_.projection = projects(scene.mode);
  outline_.has_solids = resources.atoms || resources.cell || in_.swarm || scene.mode == Mode::iso;
  targets_->resize(*in_.device, size, refinement > 0);

  params_.view = outline_.view.block();
  params_.view.jitter = static_cast<float>(glm::fract(spread_evenly(refinement, 2) + 0.5));
  params_.tile = outline_.tile;
  params_.has_solids = outline_.has_solids;
  params_.history_weight = refinement > 0 ? 1.0f / static_cast<float>(refinement) : 0.0f;
  params_.sequence = {spread_evenly(refinement, 4), spread_evenly(refinement, 5), spread_evenly(refinement, 0), 0};
  const glm::dvec3 coarse_scale(params_.coarse_scale);
  params_.coarse_from_view = language::rows_of(
      glm::scale(glm::translate(glm::dmat4(1), 1.0 - resources.drawn.low / coarse_scale), 1.0 / coarse_scale) *
      outline_.view.voxel_from_view());
}

void Frame::place_overlay(const Transfer& transfer) {
  const Volume& volume = in_.volume->volume();
  const Volume& second = in_.overlay->volume();
  const Brick& brick = in_.overlay->bricks().front();
  overlay_from_voxel_ = brick.from_voxel * glm::inverse(second.world_from_voxel) *
                        world_from_other_world(second, volume) * volume.world_from_voxel;
  params_.overlay =
      grid_block(*in_.overlay, brick, overlay_from_voxel_, volume.world_from_voxel, transfer, in_.resources->step);
}

// One pass over each pixel, the usual frame, needs no clearing.
void Frame::plan_clearing(const std::vector<Piece>& visible) {
  params_.resume = outline_.has_solids || visible.size() > 1 || stretches_ > 1;
  outline_.area = params_.resume ? glm::ivec4(0, 0, targets_->size) : visible.empty() ? glm::ivec4(0) : visible[0].area;
  params_.area = outline_.area;
  if (!params_.resume) return;
  in_.launches->add(0, [this] {
    in_.backend->run(in_.backend->build(clear_kernel()), {targets_->size, 1}, params_,
                     {&targets_->rays, &targets_->layers});
  });
}

void Frame::plan_solids(const Scene& scene) {
  // The more particles there are, the smaller each is drawn.
  params_.particle_radius *= static_cast<float>(0.05 / std::cbrt(std::max(scene.particles.count, 200)));
  if (in_.swarm) plan_particles(scene.particles);
  for (const bool paint : {false, true}) {
    for (const gpu::Buffer* spheres : {&in_.resources->atoms, &in_.resources->cell}) {
      if (*spheres) plan_spheres(*spheres, static_cast<int>(spheres->bytes() / sizeof(Sphere)), false, paint);
    }
    if (!in_.swarm) continue;
    for (const glm::dvec3& shift : repeat_shifts(scene.repeat, in_.volume->volume().dims)) {
      plan_spheres(in_.swarm->spheres(), in_.swarm->sphere_count(), true, paint, shift);
    }
  }
}

std::vector<Frame::Piece> Frame::pieces(const Scene& scene) const {
  std::vector<Piece> all;
  for (const glm::dvec3& shift : repeat_shifts(scene.repeat, in_.volume->volume().dims)) {
    for (Brick& brick : in_.volume->bricks()) {
      const Box box = Box{brick.core.low + shift, brick.core.high + shift}.within(in_.resources->drawn);
      if (!box.empty()) all.push_back({&brick, shift, box, outline_.view.area_of(box, outline_.tile)});
    }
  }
  std::ranges::stable_sort(all, {}, [&](const Piece& piece) { return outline_.view.rank(piece.box); });
  return all;
}

language::FrameParams Frame::params_for(const Piece& piece) const {
  const glm::dmat4 unshift = glm::translate(glm::dmat4(1), -piece.shift);
  const double step = in_.resources->step;
  language::FrameParams params = params_;
  params.volume = grid_block(*in_.volume, *piece.brick, piece.brick->from_voxel * unshift,
                             in_.volume->volume().world_from_voxel, transfer_, step);
  if (gradient_opacity_ > 0) {
    params.volume.full_opacity_gradient =
        static_cast<float>(in_.volume->coding().scale / (gradient_opacity_ * step * params.volume.value_scale));
  }
  params.overlay.from_voxel = language::rows_of(overlay_from_voxel_ * unshift);
  params.low = {piece.box.low, 0};
  params.high = {piece.box.high, 0};
  return params;
}

void Frame::plan_particles(const Particles& particles) {
  const int taken = in_.swarm->steps();
  if (particles.steps <= taken) return;
  // However few the particles, their steps follow one another.
  const double per_step = std::max(particles.count, 10000);
  in_.launches->add(particles.steps - taken, {per_step}, [=, this](size_t first, size_t steps) {
    in_.swarm->advance_to(*in_.backend, taken + static_cast<int>(first + steps));
    return steps;
  });
}

void Frame::plan_spheres(const gpu::Buffer& spheres, int count, bool particles, bool paint, glm::dvec3 shift) {
  language::FrameParams params = params_;
  params.view_from_voxel = language::rows_of(glm::translate(glm::inverse(outline_.view.voxel_from_view()), shift));
  params.sphere_count = count;
  // An atom may fill the picture; the others are a few pixels wide.
  params.lanes = &spheres == &in_.resources->atoms ? 256 : 1;
  in_.launches->add(1.0 * count * params.lanes, [=, this, &spheres] {
    in_.backend->run(in_.backend->build(spheres_kernel(choices_.shading, particles, paint)),
                     {count * params.lanes, 1, 1}, params, {&targets_->layers, &spheres});
  });
}

void Frame::plan_studio(const std::vector<Piece>& all) {
  const glm::ivec3 size(params_.coarse_size);
  const auto coarse = std::make_shared<gpu::Buffer>(in_.device->make_buffer(voxel_count(size) * sizeof(float)));
  in_.backend->fill(*coarse, 0);
  for (const Piece& piece : all) {
    in_.launches->add(4.0 * static_cast<double>(voxel_count(size)), [=, this] {
      const gpu::Resource& grid = in_.volume->storage(*in_.backend, *piece.brick, Fetch::buffer);
      in_.backend->run(in_.backend->build(extinction_kernel(choices_)), size, params_for(piece),
                       {coarse.get(), &in_.resources->extras, &grid});
    });
  }
  in_.launches->add(0, [=, this] {
    gpu::Texture texture = in_.device->make_texture({3, size, gpu::Format::r32f});
    const gpu::Buffer smooth = in_.device->make_buffer(coarse->bytes());
    in_.backend->run(in_.backend->build(smooth_kernel()), size, params_, {coarse.get(), &smooth});
    in_.backend->copy(smooth, texture);
    in_.resources->extinction = std::move(texture);
  });
}

const gpu::Buffer& Frame::block_map(const Piece& piece, const PassChoices& choices, language::FrameParams params) {
  if (!choices.skip) return in_.placeholders->buffer;
  gpu::Backend& backend = *in_.backend;
  Brick& brick = *piece.brick;
  const gpu::Buffer& bounds = in_.volume->bounds(backend, brick);
  if (projects(choices.mode)) return bounds;

  DistanceMap& map = choices.mode == Mode::iso ? brick.to_surface : brick.to_medium;
  if (map.distances && map.stamp == in_.resources->stamp && map.quantum == params.quantum) return map.distances;
  map.stamp = 0;
  if (!map.distances) map.distances = in_.device->make_buffer(voxel_count(brick.blocks()) * sizeof(int));
  const gpu::Buffer& overlay_bounds =
      choices.overlay ? in_.overlay->bounds(backend, in_.overlay->bricks().front()) : in_.placeholders->buffer;
  params.overlay.from_voxel = language::rows_of(overlay_from_voxel_ * glm::inverse(brick.from_voxel));
  backend.run(backend.build(occupancy_kernel(choices)), brick.blocks(), params,
              {&map.distances, &bounds, &overlay_bounds, &in_.resources->extras, &in_.resources->table});
  in_.volume->spread_distances(backend, brick, map);
  map.stamp = in_.resources->stamp;
  map.quantum = params.quantum;
  return map.distances;
}

// Each ray is cut into stretches, and each stretch's pixels into square patches.
void Frame::plan_march(const Piece& piece, const PassChoices& choices, bool overlay_alone) {
  const double chord = longest_chord(piece.box, in_.volume->volume().world_from_voxel) / in_.resources->step + 2;
  const glm::ivec2 size(piece.area.z - piece.area.x, piece.area.w - piece.area.y);
  const glm::ivec3 patches((size - 1) / patch_side + 1, stretches_);
  const size_t per_stretch = static_cast<size_t>(patches.x) * patches.y;

  const auto queue = [=, this](size_t first, size_t most) {
    gpu::Backend& backend = *in_.backend;
    language::FrameParams params = params_for(piece);
    if (overlay_alone) params.medium = in_.resources->clear_medium;
    const gpu::Resource& grid = in_.volume->storage(backend, *piece.brick, choices.fetch);
    const gpu::Resource& overlay = choices.overlay
                                       ? in_.overlay->storage(backend, in_.overlay->bricks().front(), Fetch::buffer)
                                       : in_.placeholders->buffer;
    params.quantum = piece.brick->grid->quantum();
    params.value_per_word = params.quantum / 65536;
    const gpu::Buffer& map = block_map(piece, choices, params);

    const gpu::Part part = gpu::next_part(patches, first, std::min(most, per_stretch));
    const glm::ivec2 low = glm::ivec2(piece.area) + glm::ivec2(part.first) * patch_side;
    const glm::ivec2 high = glm::min(low + glm::ivec2(part.count) * patch_side, glm::ivec2(piece.area) + size);
    params.area = {low, high};
    params.first_step = static_cast<float>(part.first.z * steps_per_stretch_);
    params.last_step = static_cast<float>((part.first.z + 1) * steps_per_stretch_);
    backend.run_whole(backend.build(march_kernel(choices)), {high - low, 1}, params,
                      {&targets_->rays, &targets_->layers, in_.counts, &in_.resources->extras, &in_.resources->table,
                       &map, &overlay, &grid});
    return part.size();
  };
  const double rays = 1.0 * size.x * size.y / static_cast<double>(per_stretch);
  const double steps = choices.mode == Mode::slice ? 1 : std::min(chord, steps_per_stretch_);
  in_.launches->add(stretches_ * per_stretch, {rays * steps, rays}, queue);
}

void Frame::resolve(const gpu::Texture& picture, glm::ivec2 origin) {
  params_.in_picture = {glm::ivec2(outline_.tile) - origin, 0, 0};
  const gpu::Texture& extinction = in_.resources->extinction ? in_.resources->extinction : in_.placeholders->texture;
  in_.backend->run(
      in_.backend->build(resolve_kernel(choices_)), {targets_->size, 1}, params_,
      {&picture, &targets_->history, &targets_->rays, &targets_->layers, &in_.resources->extras, &extinction});
}

}  // namespace splinecast
