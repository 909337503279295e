#include "render/renderer.h"

#include "base/error.h"
#include "platform/system.h"
#include "render/fetch_chooser.h"

namespace splinecast {
namespace {

// Whether a lack of device memory is put down to the picture, and not to the volume.
bool picture_takes_the_room(const CanvasState& canvas, size_t volume_bytes) {
  const Viewport& viewport = canvas.viewport;
  constexpr size_t negligible = size_t{1} << 20;
  constexpr size_t ample_for_a_tile = size_t{64} << 20;
  const size_t bytes =
      voxel_count({viewport.drawn_size(), 1}) *
      (Targets::pixel_bytes(viewport.refinement > 0) + (canvas.scene.traces_paths() ? PathTracer::pixel_bytes : 0));
  // Smaller tiles lose nothing, and fewer pages cost time.
  const bool tiled = viewport.tile_size != glm::ivec2(0);
  return bytes > negligible && (bytes > volume_bytes || (tiled && bytes > ample_for_a_tile));
}

}  // namespace

struct Renderer::State {
  explicit State(gpu::Device& used) : device(used), marcher(used), chooser(used) {}

  void plan(CanvasState& canvas) {
    FetchChoice choice = chooser.choose(marcher.store(), canvas.scene, canvas.settings);
    marcher.plan(canvas, choice.fetch);
    canvas.frame->stats.fetch_reason = std::move(choice.reason);
  }

  // Where the volume leaves the device no room, `work` is done again with less of it on the device.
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
        if (error.kind() != Error::Kind::out_of_memory) throw;
        if (picture_takes_the_room(canvas, marcher.store().placed_bytes())) refuse_picture(canvas);
        if (!marcher.shrink()) throw;
      }
    }
  }

  [[noreturn]] void refuse_picture(CanvasState& canvas) {
    canvas.targets.clear();
    const glm::ivec2 size = canvas.viewport.drawn_size();
    throw Error(fmt::format("{} has no room for a picture of {} x {}. Close other programs that use it, or make the "
                            "picture smaller.",
                            device.backend(canvas.settings.backend).info().name, size.x, size.y),
                Error::Kind::out_of_memory);
  }

  gpu::Device& device;
  Raymarcher marcher;
  FetchChooser chooser;
};

Renderer::Renderer(gpu::Device& device) : state_(std::make_unique<State>(device)) {}
Renderer::~Renderer() = default;

void Renderer::set_volumes(LayerVolumes volumes) { state_->marcher.set_volumes(std::move(volumes)); }

void Renderer::start(const Scene& scene, const DeviceSettings& settings, const Viewport& viewport, Canvas& canvas) {
  if (viewport.size.x < 1 || viewport.size.y < 1) fail("a picture needs at least one pixel");
  CanvasState& target = *canvas.state_;
  target.frame.reset();
  target.outlines.clear();
  target.scene = scene;
  target.settings = settings;
  target.viewport = viewport;
  state_->with_room(target, [] {});
}

bool Renderer::advance(Canvas& canvas, double budget_ms) {
  CanvasState& target = *canvas.state_;
  return !target.frame || state_->with_room(target, [&] { return state_->marcher.run(target, budget_ms); });
}

bool Renderer::load(Canvas& canvas, double budget_ms) {
  CanvasState& target = *canvas.state_;
  const auto pages = target.pages.lock();
  // Fewer would leave threads idle.
  if (!pages || std::ssize(target.lacking) <= usable_cores()) return false;
  return pages->serve(*target.backend, target.lacking, budget_ms, false, target.viewport.marks_gaps);
}

const FrameStats& Renderer::draw(const Scene& scene, const DeviceSettings& settings, const Viewport& viewport,
                                 Canvas& canvas, const Progress& progress) {
  start(scene, settings, viewport, canvas);
  while (!advance(canvas, gpu::Pace::launch_ms)) progress(canvas.state_->frame->launches.share_done());
  return canvas.stats();
}

}  // namespace splinecast
