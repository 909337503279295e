#include "render/renderer.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/timing.h"
#include "render/canvas_state.h"
#include "render/volume_store.h"

namespace splinecast {
namespace {

// A launch is sized to take this long if no sample is skipped: far below a desktop's watchdog, 2 s or more.
constexpr double longest_launch_ms = 100;
// Assumed until a frame has been measured.
constexpr double slowest_gpu_samples_per_ms = 1e6;
constexpr double slowest_cpu_samples_per_ms = 2e4;
constexpr size_t kept_scenes = 4;

void add_timing(FrameStats& stats, const gpu::Timing& timing) {
  stats.kernel_ms += timing.kernel_ms;
  stats.handover_ms += timing.handover_ms;
  stats.copy_ms += timing.copy_ms;
}

}  // namespace

struct Renderer::State {
  struct KeptScene {
    Scene key;
    int height = 0;
    std::weak_ptr<ResidentVolume> volume;
    std::weak_ptr<ResidentVolume> overlay;
    std::shared_ptr<SceneResources> resources;
  };
  struct KeptSwarm {
    Particles release;
    Filter filter = Filter::cubic;
    Edges edges{};
    std::shared_ptr<Swarm> swarm;
  };
  using Workload = std::tuple<gpu::Api, Mode, Filter, Fetch, bool>;

  explicit State(gpu::Device& used) : device(used), store(used) {}

  std::shared_ptr<SceneResources> resources_for(const Scene& scene, const VolumeStore::Lease& lease,
                                                gpu::Backend& backend, int height) {
    // Only the cell's lines depend on the picture's size.
    if (!scene.cell || !lease.volume->volume().cell) height = 0;
    Scene key = resources_key(scene);
    auto found = std::ranges::find_if(scenes, [&](const KeptScene& kept) {
      return kept.height == height && kept.volume.lock() == lease.volume && kept.overlay.lock() == lease.overlay &&
             kept.key == key;
    });
    if (found == scenes.end()) {
      auto made = std::make_shared<SceneResources>(device, backend, scene, *lease.volume, lease.overlay.get(), height);
      if (scenes.size() == kept_scenes) scenes.pop_back();
      found = scenes.insert(scenes.end(), {std::move(key), height, lease.volume, lease.overlay, std::move(made)});
    }
    std::rotate(scenes.begin(), found, found + 1);
    return scenes.front().resources;
  }

  // Particles only go forwards, so an earlier step means a new release. Two are kept, for a split view.
  std::shared_ptr<Swarm> swarm_for(const Scene& scene, const VolumeStore::Lease& lease, gpu::Backend& backend) {
    if (scene.mode == Mode::slice || scene.mode == Mode::samples) return nullptr;
    Particles release = scene.particles;
    release.steps = 0;
    std::erase_if(swarms, [&](const KeptSwarm& kept) {
      return kept.release != release || kept.edges != scene.field.edges || kept.swarm->steps() > scene.particles.steps;
    });
    if (release.count == 0) return nullptr;
    const auto found = std::ranges::find(swarms, scene.field.filter, &KeptSwarm::filter);
    if (found != swarms.end()) return found->swarm;
    if (swarms.size() == 2) swarms.erase(swarms.begin());
    const size_t in_use =
        lease.bytes + (lease.overlay ? lease.overlay->plan().bytes(lease.overlay->edges(), Fetch::buffer) : 0);
    swarms.push_back({release, scene.field.filter, scene.field.edges,
                      std::make_shared<Swarm>(device, backend, lease.volume->volume(), scene.field, release, in_use)});
    return swarms.back().swarm;
  }

  double& samples_per_ms(const gpu::Backend& backend, const Scene& scene, Fetch fetch, bool overlay) {
    const double slowest = backend.info().software ? slowest_cpu_samples_per_ms : slowest_gpu_samples_per_ms;
    return rates.try_emplace({backend.api(), scene.mode, scene.field.filter, fetch, overlay}, slowest).first->second;
  }

  void plan(CanvasState& canvas) {
    const Scene& scene = canvas.scene;
    gpu::Backend& backend = device.backend(scene.field.backend);
    VolumeStore::Lease lease = store.lease(scene, backend);
    const Stopwatch watch;
    if (!placeholders.buffer) {
      placeholders = {device.make_buffer(16), device.make_texture({3, glm::ivec3(2), gpu::Format::r32f})};
    }
    FrameInputs inputs{&device,      &backend,      &placeholders,
                       lease.volume, lease.overlay, resources_for(scene, lease, backend, canvas.viewport.size.y)};
    inputs.swarm = swarm_for(scene, lease, backend);
    inputs.fetch = lease.fetch.fetch;
    inputs.samples_per_launch =
        longest_launch_ms * samples_per_ms(backend, scene, inputs.fetch, lease.overlay != nullptr);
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
    for (double queued = 0; !frame.marched();) {
      queued += frame.queue_next();
      if (frame.marched() || queued < frame.inputs().samples_per_launch / 2) continue;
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
    std::array<uint32_t, COUNTERS> counts{};
    backend.read(canvas.targets.counts, gpu::writable_bytes_of(counts));
    canvas.stats = std::move(frame->stats);
    canvas.stats.samples = std::accumulate(counts.begin(), counts.end(), uint64_t{0});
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
        scenes.clear();
      }
    }
  }

  gpu::Device& device;
  VolumeStore store;
  Placeholders placeholders;
  std::vector<KeptScene> scenes;  // the last used first
  std::vector<KeptSwarm> swarms;
  std::map<Workload, double> rates;
};

Renderer::Renderer(gpu::Device& device) : state_(std::make_unique<State>(device)) {}
Renderer::~Renderer() = default;

void Renderer::set_volumes(std::shared_ptr<const Volume> volume, std::shared_ptr<const Volume> overlay) {
  if (!state_->store.holds(volume.get())) state_->swarms.clear();
  state_->store.set_volumes(std::move(volume), std::move(overlay));
}

void Renderer::start(const Scene& scene, const Viewport& viewport, Canvas& canvas) {
  if (viewport.size.x < 1 || viewport.size.y < 1) fail("a picture needs at least one pixel");
  if (scene.transfer.knots.empty()) fail("the transfer function has no knots");
  CanvasState& target = *canvas.state_;
  target.frame.reset();
  target.outline.reset();
  target.scene = scene;
  target.viewport = viewport;
  state_->with_room(target, [] {});
}

bool Renderer::advance(Canvas& canvas, double budget_ms) {
  CanvasState& target = *canvas.state_;
  return !target.frame || state_->with_room(target, [&] { return state_->run(target, budget_ms); });
}

const FrameStats& Renderer::draw(const Scene& scene, const Viewport& viewport, Canvas& canvas,
                                 const Progress& progress) {
  start(scene, viewport, canvas);
  while (!advance(canvas, longest_launch_ms)) progress(canvas.state_->frame->share_done());
  return canvas.stats();
}

}  // namespace splinecast
