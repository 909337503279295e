#include "render/frame.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <limits>

#include "base/error.h"
#include "gpu/pace.h"

namespace splinecast {
namespace {

// A float counts whole steps exactly, with two bits left for the fraction.
constexpr double most_steps_per_ray = 1 << 22;
// With the loops within a step, this stays below llvmpipe's cap of 65,535 iterations.
constexpr double software_stretch = 2048;
constexpr double usual_stretch = 16384;
constexpr int patch_side = 32;  // pixels; a multiple of the march's work-group

// Evenly spread in any run of refinements, and the middle for the first: steps are powers of the root of x^7 = x + 1.
double spread_evenly(int refinement, int dimension) {
  return glm::fract(0.5 + std::max(refinement - 1, 0) * std::pow(1 / 1.1127756842787055, dimension + 1));
}

double longest_chord(const VoxelBox& box, const glm::dmat4& world_from_voxel) {
  const auto corners = box.corners();
  double longest = 0;
  for (int i = 0; i < 4; ++i) {
    longest = std::max(longest, glm::length(glm::dmat3(world_from_voxel) * (corners[i] - corners[7 - i])));
  }
  return longest;
}

bool is_empty(glm::ivec4 area) { return area.x >= area.z || area.y >= area.w; }

PassChoices choose_passes(const FrameInputs& in, const Scene& scene) {
  const std::vector<DrawnLayer>& layers = in.resources->layers;
  // What only adds light casts no shadow, and gets none.
  const bool glows =
      !layers.empty() && std::ranges::all_of(layers, [](const DrawnLayer& layer) { return layer.choices.adds; });
  const Shading marched = projects(scene.mode) || glows    ? Shading::off
                          : scene.shading == Shading::path ? Shading::headlight
                                                           : scene.shading;
  return {.mode = scene.mode,
          .shading = scene.traces_paths() ? Shading::path : marched,
          .fetch = in.volumes.fetch,
          .skip = scene.skip,
          .knot_transfer = in.resources->knot_transfer,
          .cuts = in.resources->params.clip_count + in.resources->params.has_cutaway > 0,
          .api = in.backend->api(),
          .software = in.backend->info().software,
          .large = !layers.empty() && is_large(layers[0].coded->volume().dims),
          .paged = in.volumes.pages != nullptr};
}

// The first layer alone has its repeats drawn one by one, so that each can skip.
LayerChoices choices_alone(const DrawnLayer& layer) {
  LayerChoices choices = layer.choices;
  choices.wraps &= layer.use.layer > 0;
  return choices;
}

}  // namespace

int more_planes(const FrameInputs& inputs) {
  const std::vector<DrawnLayer>& layers = inputs.resources->layers;
  const bool adds = std::ranges::any_of(layers, [](const DrawnLayer& layer) { return layer.choices.adds; });
  return (inputs.volumes.together && adds ? static_cast<int>(layers.size()) + 1 : 0) +
         (inputs.volumes.pages ? REACH_PLANES : 0);
}

int Frame::carried_plane() const {
  const std::vector<DrawnLayer>& layers = in_.resources->layers;
  if (std::ranges::none_of(layers, [](const DrawnLayer& layer) { return layer.choices.adds; })) return 0;
  return PLANE_COUNT + static_cast<int>(std::ranges::count(in_.volumes.uses, LayerUse::Role::medium, &LayerUse::role));
}

Frame::Frame(FrameInputs inputs, const Scene& scene, const Viewport& viewport, Targets& targets)
    : in_(std::move(inputs)), targets_(&targets), choices_(choose_passes(in_, scene)), params_(in_.resources->params) {
  cut_rays();
  aim(scene, viewport);
  if (choices_.shading == Shading::path) {
    plan_clearing(false, {0, 0, targets_->size});
    plan_solids(scene.particles);
    tracer_.emplace(in_, choices_, scene, viewport, outline_, targets);
    return;
  }
  const bool has_shadows = in_.resources->extinction && !(in_.resources->shadows_are_draft && in_.waits);
  if (choices_.shading == Shading::studio && !has_shadows) plan_studio();
  projects(scene.mode) ? plan_flat_layers(scene.particles) : plan_volumes(scene.particles);
}

void Frame::cut_rays() {
  const SceneResources& resources = *in_.resources;
  const double steps = longest_chord(resources.drawn, resources.world_from_voxel) / resources.step + 2;
  if (steps > most_steps_per_ray && choices_.mode != Mode::slice) {
    fail("{}: a ray would take {:.3g} steps, and the limit is {}; raise --step{}",
         resources.layers.at(0).coded->volume().name, steps, most_steps_per_ray,
         resources.layers.size() > 1 ? ", or hide a layer that lies far from the others" : "");
  }
  const bool capped = in_.backend->info().is_llvmpipe();
  steps_per_stretch_ = choices_.mode == Mode::slice ? 1e30 : capped ? software_stretch : usual_stretch;
  const bool searches = resources.knot_transfer || (projects(choices_.mode) && resources.layers.size() > 1);
  if (capped && searches) steps_per_stretch_ /= 8;
  if (capped && in_.volumes.together)
    steps_per_stretch_ = std::floor(steps_per_stretch_ / static_cast<double>(resources.layers.size()));
  stretches_ = static_cast<size_t>(std::ceil(steps / steps_per_stretch_));
}

void Frame::aim(const Scene& scene, const Viewport& viewport) {
  const SceneResources& resources = *in_.resources;
  // The path tracer does its own refining.
  const int refinement = scene.traces_paths() ? 0 : viewport.refinement;
  const glm::ivec2 size = viewport.drawn_size();
  // Particles may stand a little outside the box.
  const VoxelBox all =
      in_.solids->around(resources.drawn.joined({glm::dvec3(-1), in_.repeats.back() + resources.first_dims}));
  outline_.view = FrameView(scene.camera, resources.world_from_voxel, all, resources.step, viewport.size,
                            glm::dvec2(spread_evenly(refinement, 3), spread_evenly(refinement, 1)) - 0.5);
  outline_.box = all;
  outline_.tile = {viewport.tile_origin, size};
  const bool solid_surfaces = !scene.traces_paths() && !in_.volumes.together && !resources.layers.empty() &&
                              resources.layers[0].choices.surfaces;
  const bool marks_gaps = choices_.paged && viewport.marks_gaps;
  outline_.has_solids = !in_.solids->empty() || in_.swarm || solid_surfaces || marks_gaps;
  const bool in_parts = stretches_ > 1 || choices_.paged;
  targets_->resize(*in_.device, size, refinement > 0, projects(scene.mode), in_parts ? more_planes(in_) : 0);

  params_.view = outline_.view.block();
  params_.view.jitter = static_cast<float>(glm::fract(spread_evenly(refinement, 2) + 0.5));
  params_.tile = outline_.tile;
  params_.has_solids = outline_.has_solids;
  params_.has_more_stretches = in_parts;
  params_.marks_gaps = marks_gaps;
  params_.is_draft = !in_.waits;
  params_.reach_plane = PLANE_COUNT + more_planes(in_) - REACH_PLANES;
  params_.most_reports = choices_.paged ? in_.volumes.pages->most_reports() : 0;
  params_.outline_width = 1 + viewport.size.y / 500;
  params_.history_weight = refinement > 0 ? 1.0f / static_cast<float>(refinement) : 0.0f;
  params_.sequence = {spread_evenly(refinement, 4), spread_evenly(refinement, 5), spread_evenly(refinement, 0), 0};
  const glm::dvec3 coarse_scale(params_.coarse_scale);
  params_.coarse_from_view = language::rows_of(
      glm::scale(glm::translate(glm::dmat4(1), 1.0 - resources.drawn.low / coarse_scale), 1.0 / coarse_scale) *
      outline_.view.voxel_from_view());
}

std::vector<Frame::Piece> Frame::pieces(const DrawnLayer& layer) const {
  std::vector<Piece> all;
  const auto add = [&](glm::dvec3 shift, const VoxelBox& core) {
    const VoxelBox box = layer.in_first_voxels(core).within(in_.resources->drawn);
    if (!core.empty() && !box.empty())
      all.push_back({&layer, shift, core, box, outline_.view.area_of(box, outline_.tile)});
  };
  if (layer.use.layer > 0 || choices_.paged) {
    add(glm::dvec3(0), layer.box);
  } else {
    for (const glm::dvec3& shift : in_.repeats)
      add(shift, VoxelBox{shift - 0.5, shift + in_.resources->first_dims - 0.5}.within(layer.box));
  }
  std::ranges::stable_sort(all, {}, [&](const Piece& piece) { return outline_.view.rank(piece.box); });
  return all;
}

std::vector<Frame::Piece> Frame::visible_pieces(const DrawnLayer& layer) const {
  std::vector<Piece> all = pieces(layer);
  std::erase_if(all, [](const Piece& piece) { return is_empty(piece.area); });
  return all;
}

// One pass over each pixel of `area`, the usual frame, needs no clearing.
void Frame::plan_clearing(bool several_passes, glm::ivec4 area) {
  params_.resume = outline_.has_solids || several_passes || choices_.paged;
  params_.area = outline_.area = params_.resume ? glm::ivec4(0, 0, targets_->size) : area;
  if (!params_.resume) return;
  in_.launches->add(0, [this] {
    in_.backend->run(in_.backend->build(clear_kernel()), {targets_->size, 1}, params_,
                     {&targets_->rays, &targets_->planes});
  });
}

void Frame::plan_solids(const Particles& particles) {
  // The more particles there are, the smaller each is drawn.
  params_.particle_radius *= static_cast<float>(0.05 / std::cbrt(std::max(particles.count, 200)));
  if (const int taken = in_.swarm ? in_.swarm->steps() : particles.steps; taken < particles.steps) {
    // However few the particles, their steps follow one another.
    const double per_step = std::max(particles.count, 10000);
    in_.launches->add(particles.steps - taken, {per_step}, [=, this](size_t first, size_t steps) {
      in_.swarm->advance_to(*in_.backend, taken + static_cast<int>(first + steps));
      return steps;
    });
  }
  for (const bool paint : {false, true}) {
    if (!in_.solids->empty()) {
      in_.launches->add(in_.solids->cost(), [=, this] {
        in_.solids->draw(*in_.backend, params_, outline_.view, choices_.shading, paint, targets_->planes);
      });
    }
    for (size_t i = 0; in_.swarm && i < in_.repeats.size(); ++i) {
      language::FrameParams params = params_;
      params.view_from_voxel =
          language::rows_of(glm::translate(glm::inverse(outline_.view.voxel_from_view()), in_.repeats[i]));
      params.sphere_count = in_.swarm->sphere_count();
      in_.launches->add(params.sphere_count, [=, this] {
        in_.backend->run(in_.backend->build(spheres_kernel(choices_.shading, paint)), {params.sphere_count, 1, 1},
                         params, {&targets_->planes, &in_.swarm->spheres()});
      });
    }
  }
}

void Frame::plan_studio() {
  const glm::ivec3 size(params_.coarse_size);
  const auto coarse = std::make_shared<gpu::Buffer>(in_.device->make_buffer(voxel_count(size) * sizeof(float)));
  in_.backend->fill(*coarse, 0);
  for (const DrawnLayer& layer : in_.resources->layers) {
    if (layer.use.role == LayerUse::Role::paint || layer.choices.adds) continue;
    if (choices_.paged) {
      plan_paged_shadows(layer, coarse);
      continue;
    }
    for (const Piece& piece : pieces(layer)) {
      in_.launches->add(4.0 * static_cast<double>(voxel_count(size)), [=, this, &layer] {
        language::FrameParams params = params_;
        params.layer = layer.params_for({layer.coded->volume().dims}, piece.core, piece.shift);
        const gpu::Resource& grid = in_.volumes.resident(layer.use.layer).storage(*in_.backend, Fetch::buffer);
        in_.backend->run(in_.backend->build(extinction_kernel(choices_, choices_alone(layer))), size, params,
                         {coarse.get(), &in_.resources->extras, &grid});
      });
    }
  }
  if (!in_.solids->empty()) {
    in_.launches->add(in_.solids->cost(),
                      [=, this] { in_.solids->cast_shadows(*in_.backend, params_, outline_.view, *coarse); });
  }
  in_.launches->add(0, [=, this] {
    gpu::Texture texture = in_.device->make_texture({3, size, gpu::Format::r32f});
    const gpu::Buffer smooth = in_.device->make_buffer(coarse->bytes());
    in_.backend->run(in_.backend->build(smooth_kernel()), size, params_, {coarse.get(), &smooth});
    in_.backend->copy(smooth, texture);
    in_.resources->extinction = std::move(texture);
    in_.resources->shadows_are_draft = shadows_are_draft_;
  });
}

void Frame::plan_volumes(const Particles& particles) {
  const SceneResources& resources = *in_.resources;
  std::vector<Piece> all;
  if (in_.volumes.together) {
    const glm::ivec4 area = outline_.view.area_of(resources.drawn, outline_.tile);
    if (!resources.drawn.empty() && !is_empty(area)) all.push_back({.box = resources.drawn, .area = area});
  } else if (!resources.layers.empty()) {
    all = visible_pieces(resources.layers[0]);
  }
  plan_clearing(all.size() > 1 || stretches_ > 1, all.empty() ? glm::ivec4(0) : all[0].area);
  plan_solids(particles);
  for (const Piece& piece : all) plan_march(piece, params_.resume != 0);
}

// Each layer gives its values, and is then laid over those before it.
void Frame::plan_flat_layers(const Particles& particles) {
  const std::vector<DrawnLayer>& layers = in_.resources->layers;
  const glm::ivec4 whole = layers.empty() ? glm::ivec4(0) : outline_.view.area_of(in_.resources->drawn, outline_.tile);
  plan_clearing(layers.size() > 1, whole);
  plan_solids(particles);
  for (const DrawnLayer& layer : layers) {
    const std::vector<Piece> all = visible_pieces(layer);
    const bool resume =
        all.size() != 1 || stretches_ > 1 || choices_.paged || (layers.size() == 1 && all[0].area != whole);
    language::FrameParams params = params_;
    params.layer = layer.params_for({layer.coded->volume().dims}, layer.box);
    params.area = resume ? whole : all[0].area;
    if (is_empty(params.area)) continue;
    if (resume) in_.launches->add(0, [this] { in_.backend->fill(targets_->values, 0); });
    for (const Piece& piece : all) plan_march(piece, resume);
    in_.launches->add(0, [=, this] {
      in_.backend->run_whole(in_.backend->build(tint_kernel(choices_.mode)),
                             {params.area.z - params.area.x, params.area.w - params.area.y, 1}, params,
                             {&targets_->rays, &targets_->planes, &targets_->values, &in_.resources->extras});
    });
  }
}

void Frame::plan_march(const Piece& piece, bool resume) {
  if (choices_.paged) return plan_paged_march(piece);
  plan_patches(*in_.launches, piece, stretches_, HUGE_VAL, [=, this](language::FrameParams params) {
    params.resume = resume;
    piece.layer != nullptr ? march_layer(piece, params) : march_pool(params);
  });
}

// Each ray is cut into stretches, and each stretch's pixels into square patches.
void Frame::plan_patches(LaunchQueue& launches, const Piece& piece, size_t stretches, double most_samples,
                         const std::function<void(language::FrameParams)>& march) const {
  const double chord = longest_chord(piece.box, in_.resources->world_from_voxel) / in_.resources->step + 2;
  const glm::ivec2 size(piece.area.z - piece.area.x, piece.area.w - piece.area.y);
  const glm::ivec3 patches((size - 1) / patch_side + 1, stretches);
  const size_t per_stretch = static_cast<size_t>(patches.x) * patches.y;

  const auto queue = [=, this](size_t first, size_t most) {
    const gpu::Part part = gpu::next_part(patches, first, std::min(most, per_stretch));
    const glm::ivec2 low = glm::ivec2(piece.area) + glm::ivec2(part.first) * patch_side;
    language::FrameParams params = params_;
    params.area = {low, glm::min(low + glm::ivec2(part.count) * patch_side, glm::ivec2(piece.area) + size)};
    params.first_step = static_cast<float>(part.first.z * steps_per_stretch_);
    params.last_step = static_cast<float>((part.first.z + 1) * steps_per_stretch_);
    march(params);
    return part.size();
  };
  const double rays = 1.0 * size.x * size.y / static_cast<double>(per_stretch);
  const double steps = choices_.mode == Mode::slice ? 1 : std::min(chord, steps_per_stretch_);
  const auto layers = static_cast<double>(piece.layer != nullptr ? 1 : in_.resources->layers.size());
  launches.add(stretches * per_stretch, {rays * std::min(steps * layers, most_samples), rays}, queue);
}

void Frame::march_layer(const Piece& piece, language::FrameParams params) {
  gpu::Backend& backend = *in_.backend;
  const SceneResources& resources = *in_.resources;
  const DrawnLayer& layer = *piece.layer;
  const LayerChoices own = choices_alone(layer);
  ResidentVolume& resident = in_.volumes.resident(layer.use.layer);
  const gpu::Resource& grid = resident.storage(backend, choices_.fetch);
  params.layer = layer.params_for({resident.volume().dims}, piece.core, piece.shift);

  const bool flat = projects(choices_.mode);
  DistanceMap& map = resident.distances;
  if (own.skips(choices_) && !flat && map.stamp != resources.stamp) {
    map.stamp = 0;
    in_.device->reserve(map.distances, distance_map_words(resident.blocks()) * sizeof(int));
    in_.map_distances(choices_, layer, params, map.distances);
    map.stamp = resources.stamp;
  }
  const gpu::Buffer* unused = &in_.placeholders->buffer;
  const ResidentVolume::Bounds* bounds = own.skips(choices_) ? &resident.bounds(backend) : nullptr;
  std::vector<const gpu::Resource*> slots{&targets_->rays,
                                          &targets_->planes,
                                          in_.counts,
                                          &resources.extras,
                                          &resources.table,
                                          bounds ? &map.distances : unused,
                                          &grid};
  if (flat) {
    slots = {&targets_->values,
             &targets_->planes,
             in_.counts,
             &resources.extras,
             bounds ? &bounds->cells : unused,
             bounds ? &bounds->blocks : unused,
             &grid};
  }
  backend.run_whole(backend.build(march_kernel(choices_, own)),
                    {params.area.z - params.area.x, params.area.w - params.area.y, 1}, params, slots);
}

gpu::KernelSpec Frame::pool_kernel() const {
  const std::vector<DrawnLayer>& layers = in_.resources->layers;
  std::vector<LayerChoices> marched;
  for (const DrawnLayer& layer : layers) {
    if (layer.use.role != LayerUse::Role::paint) marched.push_back(layer.choices);
  }
  const bool holes = std::ranges::any_of(layers, [](const DrawnLayer& layer) { return layer.choices.holes; });
  return layers_kernel(choices_, marched, marched.size() < layers.size(), holes);
}

void Frame::march_pool(const language::FrameParams& params) {
  gpu::Backend& backend = *in_.backend;
  const SceneResources& resources = *in_.resources;
  LayerPool& pool = *in_.volumes.pool;
  const gpu::Resource& grid = pool.storage(backend, choices_.fetch);

  DistanceMap& map = pool.distances;
  if (choices_.skip && map.stamp != resources.stamp) {
    map.stamp = 0;
    const std::vector<LayerUse>& uses = in_.volumes.uses;
    const auto marched = std::ranges::find(uses, LayerUse::Role::paint, &LayerUse::role) - uses.begin();
    const glm::ivec4 last = resources.rows[marched - 1].grid.blocks;
    in_.device->reserve(map.distances, (last.w + distance_map_words(last)) * sizeof(int));
    for (int row = 0; row < marched; ++row)
      in_.map_distances(choices_, resources.layers[row], {.layer = resources.rows[row]}, map.distances);
    map.stamp = resources.stamp;
  }
  backend.run_whole(backend.build(pool_kernel()), {params.area.z - params.area.x, params.area.w - params.area.y, 1},
                    params,
                    {&targets_->rays, &targets_->planes, in_.counts, &resources.extras, &resources.table,
                     choices_.skip ? &map.distances : &in_.placeholders->buffer, &resources.layer_table, &grid});
}

void Frame::resolve(const gpu::Texture& picture, glm::ivec2 origin) {
  if (tracer_) return tracer_->develop(picture, glm::ivec2(outline_.tile) - origin);
  params_.in_picture = {glm::ivec2(outline_.tile) - origin, 0, 0};
  const gpu::Texture& extinction = in_.resources->extinction ? in_.resources->extinction : in_.placeholders->texture;
  in_.backend->run(in_.backend->build(resolve_kernel(choices_)), {targets_->size, 1}, params_,
                   {&picture, &targets_->history, &targets_->rays, &targets_->planes, &extinction});
}

}  // namespace splinecast
