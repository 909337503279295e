#include "render/paths/path_tracer.h"

#include <climits>

#include "render/paths/lights.h"

namespace splinecast {
namespace {

// Those of a 1080p picture. More would only take memory.
constexpr int most_paths_under_way = 1 << 21;
// Fewer would spend their time on saving paths.
constexpr double fewest_turns = 32, usual_turns = 256;

}  // namespace

PathTracer::PathTracer(const FrameInputs& in, const PassChoices& choices, const Scene& scene, const Viewport& viewport,
                       const FrameOutline& outline, Targets& targets)
    : in_(&in), choices_(choices), targets_(&targets) {
  if (!in.resources->scenery) in.resources->scenery = std::make_shared<PathScenery>(in, scene);
  scenery_ = in.resources->scenery;
  params_ = scenery_->params;
  const Lighting& lighting = scene.lighting;
  const glm::dmat4 path_from_voxel = glm::inverse(scenery_->voxel_from_path);
  params_.view = outline.view.block();
  params_.view.voxel_from_view = language::rows_of(path_from_voxel * outline.view.voxel_from_view());
  params_.tile = outline.tile;
  params_.busy =
      lighting.aperture > 0 ? glm::ivec4(0, 0, targets.size) : outline.view.area_of(outline.box, outline.tile);
  params_.background = in.resources->params.background;
  params_.anisotropy = static_cast<float>(lighting.anisotropy);
  params_.surface = static_cast<float>(lighting.surface);
  params_.aperture = static_cast<float>(lighting.aperture);
  params_.exposure = static_cast<float>(std::exp2(lighting.exposure));
  params_.last_path = std::max(viewport.refinement, 1);
  params_.first_path = params_.last_path - viewport.paths;
  params_.seed = lighting.seed;
  params_.has_solids = outline.has_solids;
  params_.is_filmic = lighting.tone_map == ToneMap::filmic;
  params_.denoises = lighting.denoise;
  params_.marks_gaps = viewport.marks_gaps;
  params_.most_reports = choices.paged ? in.volumes.pages->most_reports() : 0;
  const VoxelBox box = outline.box.mapped(path_from_voxel);
  const int lights = place_lights(scene, (box.low + box.high) / 2.0, glm::distance(box.low, box.high) / 2, params_);

  std::vector<language::LayerParams> rows = scenery_->placed(rows_for(scene));
  std::vector<LayerChoices> tracked;
  int knots = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (in.resources->layers[row].use.role != LayerUse::Role::paint)
      tracked.push_back(in.resources->layers[row].choices);
    knots = std::max(knots, rows[row].medium.knot_count);
  }
  kernel_ = paths_kernel(
      choices, tracked,
      {.pooled = in.volumes.together,
       .paints = tracked.size() < rows.size(),
       .holes = std::ranges::any_of(in.resources->layers, [](const DrawnLayer& layer) { return layer.choices.holes; }),
       .solids = params_.tree_end > params_.tree_start,
       .glossy_media = lighting.surface > 0,
       .sky_map = params_.sky_width > 0,
       .lights = lights});
  // llvmpipe ends an item's loops after 65,535 iterations in all. With pages, a turn may go through all the knots.
  most_turns_ =
      in.backend->info().is_llvmpipe() ? std::max(30000 / (100 + (choices.paged ? 4 * knots : 0)), 1) : 1 << 14;

  rows.resize(std::max<size_t>(rows.size(), 1));
  params_.layer = rows[0];
  in.device->reserve(targets.layer_table, gpu::bytes_of(rows).size());
  if (in.volumes.together) in.backend->write(targets.layer_table, gpu::bytes_of(rows));
  most_rows_ = std::clamp(most_paths_under_way / targets.size.x, 1, targets.size.y);
  in.device->reserve(targets.film, sizeof(glm::vec4) * targets.size.x *
                                       (size_t{FILM_WORDS} * targets.size.y + size_t{PATH_WORDS} * most_rows_));
  in.launches->add_until_done([this](double limit) { return queue_next(limit); });
}

// Paths go everywhere, so each layer has one level: that for the target's depth, or in a draft the coarsest.
std::vector<language::LayerParams> PathTracer::rows_for(const Scene& scene) {
  if (!choices_.paged) return scenery_->resident_rows;
  const double distance = glm::distance(scene.camera.eye, scene.camera.target);
  std::vector<int> levels = std::ranges::lower_bound(in_->cascades, distance, {}, &Cascade::far)->levels;
  if (!in_->waits) std::ranges::fill(levels, INT_MAX);
  return in_->paged_rows(choices_.mode, in_->resources->layers, levels, grids_);
}

std::optional<FrameWork> PathTracer::queue_next(double limit) {
  constexpr double ms_to_wait = 4;
  gpu::Backend& backend = *in_->backend;
  if (!missing_.empty()) {
    in_->demand->note(missing_);
    in_->volumes.pages->serve(backend, missing_, ms_to_wait, true, in_->demand->marks_gaps);
    return FrameWork();
  }
  uint32_t pixels = 0;
  const auto counter = std::as_writable_bytes(std::span(&pixels, 1));
  if (launched_) backend.read(*in_->counts, counter, COUNT_UNFINISHED * sizeof pixels);
  params_.resume = pixels > 0;
  if (pixels > 0) {
    backend.write(*in_->counts, std::array<std::byte, sizeof pixels>(), COUNT_UNFINISHED * sizeof pixels);
  } else {
    const int top = params_.area.w, width = targets_->size.x;
    if (top == targets_->size.y) return std::nullopt;
    const auto rows =
        static_cast<int>(std::clamp<double>(limit / usual_turns / width, std::min(most_rows_, 8), most_rows_));
    params_.area = {0, top, width, std::min(top + rows, targets_->size.y)};
    pixels = width * (params_.area.w - top);
  }
  // A few items that are left take as long as a whole device full of them.
  const double items = std::max<double>(pixels, choices_.software ? 1024 : 65536);
  params_.turns = std::min(static_cast<int>(std::clamp(limit / items, fewest_turns, 1e6)), most_turns_);
  if (choices_.paged) {
    missing_ = in_->volumes.pages->listen(backend, [this] { launch(); }, grids_).requests;
    in_->volumes.pages->prepare(missing_);
  } else {
    launch();
  }
  launched_ = true;
  return FrameWork{items * params_.turns, items};
}

void PathTracer::launch() {
  gpu::Backend& backend = *in_->backend;
  const DeviceVolumes& volumes = in_->volumes;
  std::vector<const gpu::Resource*> slots{&targets_->film, in_->counts, &scenery_->extras, &targets_->layer_table};
  if (volumes.uses.empty()) {
    slots.insert(slots.end(), 2, &in_->placeholders->buffer);
  } else if (const auto& pages = volumes.pages) {
    slots.insert(slots.end(), {&pages->table(), &pages->marks(), &pages->reports(), &pages->storage()});
  } else {
    slots.push_back(&scenery_->block_map(*in_, choices_));
    slots.push_back(volumes.pool ? &volumes.pool->storage(backend, choices_.fetch)
                                 : &volumes.resident(volumes.uses[0].layer).storage(backend, choices_.fetch));
  }
  backend.run_whole(backend.build(kernel_), {params_.area.z, params_.area.w - params_.area.y, 1}, params_, slots);
}

void PathTracer::develop(const gpu::Texture& picture, glm::ivec2 origin) {
  params_.area = {origin, origin + targets_->size};
  in_->backend->run(in_->backend->build(develop_kernel()), {targets_->size, 1}, params_,
                    {&picture, &targets_->rays, &targets_->planes, &targets_->film});
}

}  // namespace splinecast
