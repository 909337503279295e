// A whole picture from a Scene: panes, tiles, refinement and annotations.
#pragma once

#include "document/load.h"
#include "figure/layout.h"
#include "render/renderer.h"

namespace splinecast {

constexpr int max_picture_side = 16384;

// A device with no window, which starts only the APIs that `options` needs.
std::unique_ptr<gpu::Device> open_headless_device(const DeviceSettings& options);

// A pane is drawn with Viewport::refinement 0 where Scene::refine is 1, else with 1 to Scene::refine in turn.
class Composer {
 public:
  // `renderer` must outlive this, and hold the volumes of the scenes that are drawn.
  explicit Composer(Renderer& renderer);
  Composer(const Composer&) = delete;
  Composer& operator=(const Composer&) = delete;
  ~Composer();

  // Without `keep_pixels` nothing is read back: the picture is only timed.
  void start(const LoadedScene& loaded, glm::ivec2 size, bool keep_pixels = true);
  // Works for about `budget_ms`. True once the picture is finished.
  bool advance(double budget_ms);
  double share_done() const;
  // Of a finished picture. The counts and times are sums over all its frames.
  const FrameStats& stats() const;
  Image take_picture();
  // From now on, also the path tracer's film, for scenes that have one pane. It has no annotations.
  void keep_radiance_in(FloatImage* radiance);

  // All of the above.
  Image draw(const LoadedScene& loaded, glm::ivec2 size, const Progress& progress = {}, bool keep_pixels = true);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace splinecast
