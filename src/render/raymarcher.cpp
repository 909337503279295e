#include "render/raymarcher.h"

#include <numeric>
#include <utility>

#include "base/timing.h"

namespace splinecast {
namespace {

// About a tenth of a second on two cores of a CPU, and less on the slowest GPU.
constexpr double first_launch_samples = 2e6;

void add_timing(FrameStats& stats, const gpu::Timing& timing) {
  stats.kernel_ms += timing.kernel_ms;
  stats.handover_ms += timing.handover_ms;
  stats.copy_ms += timing.copy_ms;
}

uint64_t samples_so_far(gpu::Backend& backend, const gpu::Buffer& counts) {
  std::array<uint32_t, COUNTERS> sums{};
  backend.read(counts, gpu::writable_bytes_of(sums));
  return std::accumulate(sums.begin(), sums.end(), uint64_t{0});
}

// Skipping and set-up are in the time too, so the rate errs on the slow side.
void record_pace(gpu::Pace& pace, FrameWork work, uint64_t samples, double ms) {
  if (work.most > 0) pace.record(work.most, std::min(static_cast<double>(samples) + work.rays, work.most), ms);
}

// Queues about as much as one launch may hold. It stops sooner where the host has been busy for as long, as it is
// when it sends a volume to the device, or for `budget_ms`.
FrameWork queue_batch(FrameUnderWay& frame, double budget_ms) {
  const Stopwatch watch;
  FrameWork batch;
  do {
    batch += frame.launches.queue_next(frame.pace->limit());
  } while (!frame.launches.empty() && batch.most < frame.pace->limit() / 2 &&
           watch.ms() < std::min(budget_ms, gpu::Pace::launch_ms));
  frame.queued += batch;
  return batch;
}

void resolve_bands(gpu::Device& device, CanvasState& canvas) {
  const glm::ivec3 size(canvas.viewport.drawn_size(), 1);
  // The last picture may be on show while the kernel compiles.
  gpu::Texture resized;
  if (!canvas.picture || canvas.picture.spec().size != size)
    resized = device.make_texture({2, size, gpu::Format::rgba8});
  for (const auto& band : canvas.frame->bands)
    band->resolve(resized ? resized : canvas.picture, canvas.viewport.tile_origin);
  if (resized) canvas.picture = std::move(resized);
}

// A frame that did not wait is a draft. It spends a moment on what it lacked, and leaves the rest to be built.
void load_for_next_frame(FrameUnderWay& frame, gpu::Backend& backend) {
  constexpr double ms_for_loading = 4;
  const FrameInputs& inputs = frame.bands.front()->inputs();
  PagePool& pages = *inputs.volumes.pages;
  std::vector<GroupRequest>& lacking = frame.demand.put_off;
  std::set<int> entries;
  std::erase_if(lacking, [&](const GroupRequest& request) { return !entries.insert(request.entry).second; });
  frame.demand.loading.reset();
  frame.demand.note(lacking);
  frame.stats.is_draft = !lacking.empty() || (frame.stats.paths > 0 && !inputs.waits) ||
                         (inputs.resources->extinction && inputs.resources->shadows_are_draft);
  frame.stats.sharpens =
      !lacking.empty() && pages.serve(backend, lacking, ms_for_loading, false, frame.demand.marks_gaps);
  if (frame.demand.marks_gaps && !pages.failure().empty())
    frame.stats.notice = "What could not be read is striped in magenta. " + pages.failure();
}

void conclude_frame(CanvasState& canvas, gpu::Backend& backend) {
  FrameUnderWay& frame = *canvas.frame;
  frame.stats.samples = samples_so_far(backend, canvas.counts);
  if (const auto& swarm = frame.bands.front()->inputs().swarm) {
    const SwarmEnergy energy = swarm->energy(backend);
    frame.stats.particle_energy = {energy.kinetic, energy.potential};
  }
  record_pace(*frame.pace, frame.queued, frame.stats.samples, frame.stats.kernel_ms);
  for (const auto& band : frame.bands) canvas.outlines.push_back(band->outline());
  canvas.stats = std::move(frame.stats);
  canvas.loading = frame.demand.loading;
  canvas.lacking = std::move(frame.demand.put_off);
  canvas.pages = frame.bands.front()->inputs().volumes.pages;
  canvas.backend = &backend;
  canvas.frame.reset();
}

}  // namespace

void Raymarcher::set_volumes(LayerVolumes volumes) {
  const LayerVolumes& before = store_.volumes();
  if (volumes != before) cache_.drop_all(!volumes.empty() && !before.empty() && volumes[0] == before[0]);
  store_.set_volumes(std::move(volumes));
}

void Raymarcher::plan(CanvasState& canvas, Fetch fetch) {
  const Stopwatch watch;
  const Scene& scene = canvas.scene;
  const Viewport& viewport = canvas.viewport;
  const DeviceVolumes volumes = store_.place(scene, canvas.settings, fetch);
  if (volumes.pages) volumes.pages->start_frame();
  gpu::Backend& backend = device_->backend(canvas.settings.backend);
  if (!placeholders_.buffer) {
    placeholders_ = {device_->make_buffer(16), device_->make_texture({3, glm::ivec3(2), gpu::Format::r32f})};
  }
  device_->reserve(canvas.counts, (COUNTERS + 1) * sizeof(uint32_t));
  canvas.outlines.clear();
  FrameUnderWay& frame = canvas.frame.emplace(FrameUnderWay());
  frame.launches.add(0, [&] { backend.fill(canvas.counts, 0); });
  const Volume& first = *store_.volumes().front();
  const std::vector<Cascade> cascades = cascades_for(scene, first, volumes, viewport.size.y * viewport.reduction);
  const auto resources = cache_.resources(scene, first, volumes, cascades.front().levels, backend);
  frame.demand.marks_gaps = viewport.marks_gaps;
  const FrameInputs inputs{.device = device_,
                           .backend = &backend,
                           .placeholders = &placeholders_,
                           .first = &first,
                           .volumes = volumes,
                           .cascades = cascades,
                           .waits = viewport.waits,
                           .demand = &frame.demand,
                           .resources = resources,
                           .solids = cache_.solids(scene, store_.volumes(), backend, resources->step, viewport.size.y),
                           .swarm = cache_.swarm(scene, canvas.settings, first, volumes.bytes, backend),
                           .repeats = repeat_shifts(scene.repeat, first.dims),
                           .counts = &canvas.counts,
                           .launches = &frame.launches};

  const glm::ivec2 size = viewport.drawn_size();
  const size_t most_pixels =
      device_->common_limits().max_buffer /
      (scene.traces_paths() ? PathTracer::pixel_bytes : Targets::widest_pixel_bytes(more_planes(inputs)));
  const int rows = static_cast<int>(std::clamp<size_t>(most_pixels / size.x, 1, size.y));
  canvas.targets.resize(std::max<size_t>(canvas.targets.size(), (size.y - 1) / rows + 1));
  for (int top = 0; top < size.y; top += rows) {
    Viewport band = viewport;
    band.tile_origin.y += top;
    band.tile_size = {size.x, std::min(rows, size.y - top)};
    frame.bands.push_back(std::make_unique<Frame>(inputs, scene, band, canvas.targets[top / rows]));
  }
  frame.pace = &pace_of(*frame.bands.front());
  frame.stats = {.api = backend.api(), .fetch = fetch, .volume_bytes = volumes.bytes, .frame_ms = watch.ms()};
  if (scene.traces_paths()) frame.stats.paths = voxel_count({size, viewport.paths});
  if (volumes.uses.empty()) return;
  frame.stats.paged = volumes.pages != nullptr;
  const size_t layer = volumes.uses.front().layer;
  frame.stats.level = volumes.layers[layer]->volume().named_level.value_or(0) + cascades.front().levels[layer];
}

gpu::Pace& Raymarcher::pace_of(const Frame& frame) {
  const PassChoices& choices = frame.choices();
  const std::vector<DrawnLayer>& layers = frame.inputs().resources->layers;
  const Filter filter = layers.empty() ? Filter::cubic : layers[0].choices.filter;
  const MarchKind kind{choices.api,   choices.mode,          filter,       choices.fetch, choices.shading,
                       layers.size(), choices.knot_transfer, choices.paged};
  return paces_.try_emplace(kind, first_launch_samples).first->second;
}

bool Raymarcher::run(CanvasState& canvas, double budget_ms) {
  const Stopwatch watch;
  FrameUnderWay& frame = *canvas.frame;
  gpu::Backend& backend = *frame.bands.front()->inputs().backend;
  // Handing over before the first kernel and before the wait costs less than between them.
  if (canvas.picture) backend.take(canvas.picture);
  // Only pages keep the host waiting, and a frame that does not wait for them is better finished.
  const bool waits = frame.stats.paged && (canvas.viewport.waits || frame.stats.paths > 0);
  const auto next_batch = [&] { return queue_batch(frame, waits ? budget_ms - watch.ms() : HUGE_VAL); };
  for (FrameWork batch = next_batch(); !frame.launches.empty(); batch = next_batch()) {
    const gpu::Timing timing = backend.finish();
    add_timing(frame.stats, timing);
    const uint64_t before = std::exchange(frame.stats.samples, samples_so_far(backend, canvas.counts));
    record_pace(*frame.pace, batch, frame.stats.samples - before, timing.kernel_ms);
    if (watch.ms() >= budget_ms) {
      if (canvas.picture) add_timing(frame.stats, device_->present(canvas.picture));
      frame.stats.frame_ms += watch.ms();
      return false;
    }
  }
  if (frame.stats.paged) load_for_next_frame(frame, backend);
  resolve_bands(*device_, canvas);
  add_timing(frame.stats, device_->present(canvas.picture));
  add_timing(frame.stats, backend.finish());
  frame.stats.frame_ms += watch.ms();
  conclude_frame(canvas, backend);
  return true;
}

bool Raymarcher::shrink() {
  cache_.drop_resources();
  return store_.shrink();
}

}  // namespace splinecast
