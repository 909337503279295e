#pragma once

#include "base/progress.h"
#include "data/volume.h"
#include "render/canvas.h"
#include "scene/scene.h"

namespace splinecast {

// Turns a Scene's 3D view into passes on the back end that the settings name. What depends only on the volume or the
// transfer function is kept between frames; pixels never are. Layout and annotations are left to the caller.
// It has the FetchChooser choose and the Raymarcher draw, and takes to pages, or fewer of them, where the device turns
// out not to hold a volume. Where it is the picture that does not fit, it fails with Error::Kind::out_of_memory.
class Renderer {
 public:
  explicit Renderer(gpu::Device& device);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  // A frame under way must be started again after this.
  void set_volumes(LayerVolumes volumes);

  // Plans a frame, dropping any that `canvas` has under way.
  void start(const Scene& scene, const DeviceSettings& settings, const Viewport& viewport, Canvas& canvas);
  // Runs passes for about `budget_ms`, and at least one. True once the frame is finished.
  bool advance(Canvas& canvas, double budget_ms);
  // Spends about `budget_ms` on the pages that the last draft lacked. False once another draft should look for more.
  bool load(Canvas& canvas, double budget_ms);
  // A whole frame.
  const FrameStats& draw(const Scene& scene, const DeviceSettings& settings, const Viewport& viewport, Canvas& canvas,
                         const Progress& progress = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace splinecast
