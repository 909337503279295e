#include "render/renderer.h"

#include <algorithm>

#include "base/error.h"
#include "base/timing.h"
#include "render/canvas_state.h"
#include "render/fixed_point_check.h"
#include "render/scene_cache.h"

namespace splinecast {
namespace {

// A launch is sized to take this long if no sample is skipped: far below a desktop's watchdog, 2 s or more.
constexpr double longest_launch_ms = 100;
// Assumed until a frame has been measured.
constexpr double slowest_gpu_samples_per_ms = 1e6;
constexpr double slowest_cpu_samples_per_ms = 2e4;

void add_timing(FrameStats& stats, const gpu::Timing& timing) {
  stats.kernel_ms += timing.kernel_ms;
  stats.handover_ms += timing.handover_ms;
  stats.copy_ms += timing.copy_ms;
}

}  // namespace

struct Renderer::State {
  using Workload = std::tuple<gpu::Api, Mode, Filter, Fetch, bool>;

  explicit State(gpu::Device& used) : device(used), store(used), cache(used) {}

  double& samples_per_ms(const gpu::Backend& backend, const Scene& scene, Fetch fetch, bool overlay) {
    const double slowest = backend.info().software ? slowest_cpu_samples_per_ms : slowest_gpu_samples_per_ms;
    return rates.try_emplace({backend.api(), scene.mode, scene.filter, fetch, overlay}, slowest).first->second;
  }

  // With no particles.
  FrameInputs inputs_for(const CanvasState& canvas, const VolumeStore::Lease& lease, gpu::Backend& backend) {
    if (!placeholders.buffer) {
      placeholders = {device.make_buffer(16), device.make_texture({3, glm::ivec3(2), gpu::Format::r32f})};
    }
    const double rate = samples_per_ms(backend, canvas.scene, lease.fetch.fetch, lease.overlay != nullptr);
    return {.device = &device,
            .backend = &backend,
            .placeholders = &placeholders,
            .volume = lease.volume,
            .overlay = lease.overlay,
            .resources = cache.resources(canvas.scene, lease, backend, canvas.viewport.size.y),
            .fetch = lease.fetch.fetch,
            .samples_per_launch = longest_launch_ms * rate};
  }

  void plan(CanvasState& canvas) {
    const Scene& scene = canvas.scene;
    gpu::Backend& backend = device.backend(canvas.settings.backend);
    std::optional<double>& psnr = cache.fixed_point_psnr(scene);
    VolumeStore::Lease lease = store.lease(scene, canvas.settings, backend, psnr);
    const Stopwatch watch;
    if (!psnr && lease.fetch.fetch == Fetch::packed16 && canvas.settings.fetch == Fetch::automatic) {
      psnr = fixed_point_psnr(inputs_for(canvas, lease, backend), scene, canvas.viewport.size);
      lease = store.lease(scene, canvas.settings, backend, psnr);
    }
    FrameInputs inputs = inputs_for(canvas, lease, backend);
    inputs.swarm = cache.swarm(scene, canvas.settings, lease, backend);
    canvas.frame = std::make_unique<Frame>(std::move(inputs), scene, canvas.viewport, canvas.targets);
    canvas.frame->stats = {.api = backend.api(),
                           .fetch = lease.fetch.fetch,
                           .fetch_reason = std::move(lease.fetch.reason),
                           .volume_bytes = lease.bytes,
                           .frame_ms = watch.ms(),
                           .notice = std::move(lease.notice)};
  }

  bool run(CanvasState& canvas, double budget_ms) {
    const Stopwatch watch;
    Frame& frame = *canvas.frame;
    gpu::Backend& backend = *frame.inputs().backend;
    // Handing over before the first kernel and before the wait costs less than between them.
    if (canvas.picture) backend.take(canvas.picture);
    for (double queued = 0; !frame.launches.empty();) {
      queued += frame.launches.queue_next();
      if (frame.launches.empty() || queued < frame.inputs().samples_per_launch / 2) continue;
      add_timing(frame.stats, backend.finish());
      queued = 0;
      if (watch.ms() >= budget_ms) {
        if (canvas.picture) add_timing(frame.stats, device.present(canvas.picture));
        frame.stats.frame_ms += watch.ms();
        return false;
      }
    }

    const glm::ivec3 size(canvas.targets.size, 1);
    if (canvas.picture && canvas.picture.spec().size == size) {
      frame.resolve(canvas.picture);
    } else {
      // The last picture may be on show while the kernel compiles.
      gpu::Texture resized = device.make_texture({2, size, gpu::Format::rgba8});
      frame.resolve(resized);
      canvas.picture = std::move(resized);
    }
    add_timing(frame.stats, device.present(canvas.picture));
    add_timing(frame.stats, backend.finish());
    frame.stats.frame_ms += watch.ms();
    conclude(canvas);
    return true;
  }

  void conclude(CanvasState& canvas) {
    const std::unique_ptr<Frame> frame = std::move(canvas.frame);
    gpu::Backend& backend = *frame->inputs().backend;
    canvas.stats = std::move(frame->stats);
    canvas.stats.samples = canvas.targets.samples(backend);
    if (const auto& swarm = frame->inputs().swarm) {
      const SwarmEnergy energy = swarm->energy(backend);
      canvas.stats.particle_energy = {energy.kinetic, energy.potential};
    }
    canvas.backend = &backend;
    canvas.outline = frame->outline();

    // Skipping and set-up are in the time too, so this errs on the slow side.
    double& rate = samples_per_ms(backend, canvas.scene, canvas.stats.fetch, frame->choices().overlay);
    rate = std::max(rate, static_cast<double>(canvas.stats.samples) / std::max(canvas.stats.kernel_ms, 0.01));
  }

  // Where the device runs out of memory, `work` is done again with a smaller form of the volume.
  template <typename Work>
  auto with_room(CanvasState& canvas, const Work& work) {
    while (true) {
      try {
        if (!canvas.frame) plan(canvas);
        return work();
      } catch (const Error& error) {
        canvas.frame.reset();
        // The last picture stays on show.
        if (canvas.picture && error.kind() != Error::Kind::device_lost) device.present(canvas.picture);
        if (error.kind() != Error::Kind::out_of_memory || !store.shrink()) throw;
        cache.drop_resources();
      }
    }
  }

  gpu::Device& device;
  VolumeStore store;
  Placeholders placeholders;
  SceneCache cache;
  std::map<Workload, double> rates;
};

Renderer::Renderer(gpu::Device& device) : state_(std::make_unique<State>(device)) {}
Renderer::~Renderer() = default;

void Renderer::set_volumes(std::shared_ptr<const Volume> volume, std::shared_ptr<const Volume> overlay) {
  if (!state_->store.holds(volume.get())) state_->cache.drop_all();
  state_->store.set_volumes(std::move(volume), std::move(overlay));
}

void Renderer::start(const Scene& scene, const DeviceSettings& settings, const Viewport& viewport, Canvas& canvas) {
  if (viewport.size.x < 1 || viewport.size.y < 1) fail("a picture needs at least one pixel");
  if (scene.transfer.knots.empty()) fail("the transfer function has no knots");
  CanvasState& target = *canvas.state_;
  target.frame.reset();
  target.outline.reset();
  target.scene = scene;
  target.settings = settings;
  target.viewport = viewport;
  state_->with_room(target, [] {});
}

bool Renderer::advance(Canvas& canvas, double budget_ms) {
  CanvasState& target = *canvas.state_;
  return !target.frame || state_->with_room(target, [&] { return state_->run(target, budget_ms); });
}

const FrameStats& Renderer::draw(const Scene& scene, const DeviceSettings& settings, const Viewport& viewport,
                                 Canvas& canvas, const Progress& progress) {
  start(scene, settings, viewport, canvas);
  while (!advance(canvas, longest_launch_ms)) progress(canvas.state_->frame->launches.share_done());
  return canvas.stats();
}

}  // namespace splinecast
