#pragma once

#include "lab/results.h"
#include "render/renderer.h"

namespace splinecast::lab {

struct ComparisonOptions {
  int views = 1;   // round an orbit, from the scene's camera
  int rounds = 5;  // timed, after one that warms up and is checked
  std::vector<gpu::Api> backends{gpu::Api::gl, gpu::Api::cl};
  std::vector<Fetch> fetches{Fetch::hardware, Fetch::texture, Fetch::buffer, Fetch::packed};
};

// Draws one scene with every back end and fetch, a little at a time. Errors are against exact reads (the `buffer`
// fetch) with nothing skipped. It may be dropped at any point.
class Comparison {
 public:
  // `renderer` holds the scene's volumes, and must keep them and outlive this. It may draw to other canvases meanwhile.
  Comparison(gpu::Device& device, Renderer& renderer, const Scene& scene, DeviceSettings settings, glm::ivec2 size,
             const ComparisonOptions& options = {});

  // Works for about `budget_ms`, or for as long as one kernel takes to compile. True once all is measured.
  bool advance(double budget_ms);
  double share_done() const;
  // Grows as fetches finish. A result's `ms` is the kernel time of a frame; its extras are `frame_ms` and, unless the
  // picture is exact, `psnr`.
  const Run& run() const { return run_; }

 private:
  struct Frame {
    enum class Role { reference, check, warm_up, timed };
    Role role;
    gpu::Api backend;
    Fetch fetch;
    int view = 0;
  };
  struct Measurements {
    Result result;
    std::vector<FrameStats> frames;
  };

  void start_frame();
  void record_frame();
  void finish_fetch();

  Renderer* renderer_;
  Scene scene_;
  DeviceSettings settings_;
  glm::ivec2 size_;
  int views_;
  std::vector<Frame> frames_;
  size_t next_ = 0;
  bool under_way_ = false;
  Canvas canvas_;
  Image reference_;
  std::map<gpu::Api, Measurements> measured_;
  Run run_;
};

}  // namespace splinecast::lab
