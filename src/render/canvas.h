#pragma once

#include <algorithm>
#include <glm/vec2.hpp>
#include <optional>

#include "base/image.h"
#include "data/options.h"
#include "gpu/device.h"

namespace splinecast {

// Pixels count from the top left.
struct Viewport {
  glm::ivec2 size{0};
  glm::ivec2 tile_origin{0};
  glm::ivec2 tile_size{0};  // the part of the picture to draw; 0 for all of it
  // 0 is a plain frame. 1 to n, drawn in order on one Canvas, leave the mean of n jittered frames.
  int refinement = 0;
  int paths = 1;  // the path tracer takes this many refinements at once, ending with `refinement`

  // These are for volumes in pages.
  int reduction = 1;        // levels are chosen for a picture this many times as large
  bool waits = true;        // for the pages that it needs. If not, coarser ones stand in
  bool marks_gaps = false;  // what cannot be read is striped, and is no error

  glm::ivec2 drawn_size() const { return tile_size == glm::ivec2(0) ? size : tile_size; }
};

struct FrameStats {
  gpu::Api api = gpu::Api::gl;
  Fetch fetch = Fetch::buffer;  // never `automatic`
  std::string fetch_reason;
  uint64_t samples = 0;                       // counted by the kernel
  uint64_t paths = 0;                         // of all pixels, in the path tracer
  size_t volume_bytes = 0;                    // of device memory, for the volume in this fetch and its blocks
  double kernel_ms = 0;                       // the device's timer, over every pass
  double handover_ms = 0;                     // acquiring and releasing shared memory
  double copy_ms = 0;                         // copying between the APIs through the host
  double frame_ms = 0;                        // wall time until the picture is ready for display
  std::string notice;                         // for the user, such as that a part could not be read
  std::optional<glm::dvec2> particle_energy;  // mean kinetic and potential, where there are particles

  int level = 0;  // the finest that the view needs of the first volume
  bool paged = false;
  bool is_draft = false;  // coarser levels stood in
  bool sharpens = false;  // and fewer will if it is drawn again, even without waiting
};

// How many paths for each pixel the next frame should take, of those `left`, to last about `ms`. The last frame took
// `paths` in `last_ms`.
inline int next_paths(int paths, double last_ms, double ms, int left) {
  return static_cast<int>(
      std::clamp(paths * ms / std::max(last_ms, 1e-3), 1.0, std::min({8.0 * paths, 256.0, 1.0 * left})));
}

// Pages that a view is waiting for.
struct Loading {
  std::string name;  // of the volume
  int level = 0;
  size_t groups = 0;  // of pages, as far as rays have found
};

struct CanvasState;

// Where one view is drawn. Each view that is shown at the same time has its own. It must die before its Device.
class Canvas {
 public:
  Canvas();
  Canvas(Canvas&&) noexcept;
  Canvas& operator=(Canvas&&) noexcept;
  ~Canvas();

  // These describe the last finished frame, and stay valid while the next is under way.
  const gpu::Texture& picture() const;  // RGBA8, top row first, presented to OpenGL; empty before the first frame
  const FrameStats& stats() const;
  Image read() const;
  FloatImage read_radiance() const;  // of the path tracer, with the share of each pixel that is covered
  // For the frame under way, or else for the last.
  std::optional<Loading> loading() const;

  // The world position of what `pixel` of the last frame shows: the surface, the extreme, or the mean depth of what
  // the ray absorbs. Empty where it shows nothing, or while a frame is under way.
  std::optional<glm::dvec3> pick(glm::ivec2 pixel) const;

 private:
  friend class Renderer;
  std::unique_ptr<CanvasState> state_;
};

}  // namespace splinecast
