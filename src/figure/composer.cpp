#include "figure/composer.h"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <utility>

#include "base/error.h"
#include "base/timing.h"
#include "figure/annotations.h"
#include "figure/surroundings.h"

namespace splinecast {
namespace {

// Larger panes are drawn in tiles, so that device memory does not grow with the picture.
constexpr int largest_whole_pane = 4096;
// Where memory runs short, tiles are halved while they are larger than this.
constexpr int small_tile_side = 128;
constexpr double ms_for_paths = 150;

struct Tile {
  size_t pane = 0;
  glm::ivec2 origin{0};  // within the pane
  glm::ivec2 size{0};
};

void append_tiles(size_t pane, glm::ivec2 size, int largest_whole, std::vector<Tile>& tiles) {
  const int side = std::max(size.x, size.y) <= largest_whole ? largest_whole : (largest_whole + 1) / 2;
  for (int y = 0; y < size.y; y += side) {
    for (int x = 0; x < size.x; x += side) tiles.push_back({pane, {x, y}, glm::min(size - glm::ivec2(x, y), side)});
  }
}

template <typename Picture>
void paste(const Picture& part, glm::ivec2 origin, Picture& whole) {
  const size_t row = part.pixels.size() / part.size.y, per_pixel = row / part.size.x;
  for (int y = 0; y < part.size.y; ++y) {
    std::copy_n(&part.pixels[row * y], row,
                &whole.pixels[(static_cast<size_t>(origin.y + y) * whole.size.x + origin.x) * per_pixel]);
  }
}

void accumulate(FrameStats& total, const FrameStats& frame) {
  total.samples += frame.samples;
  total.paths += frame.paths;
  total.kernel_ms += frame.kernel_ms;
  total.handover_ms += frame.handover_ms;
  total.copy_ms += frame.copy_ms;
  total.frame_ms += frame.frame_ms;
}

}  // namespace

std::unique_ptr<gpu::Device> open_headless_device(const DeviceSettings& options) {
  if (options.backend == BackendChoice::cpu) fail_usage("the cpu back end only samples and traces; draw with gl or cl");
  const auto open = [&](bool cl) {
    return std::make_unique<gpu::Device>(
        gpu::DeviceOptions{.cl = cl, .device = options.name, .sharing = options.sharing});
  };
  if (options.sharing != Sharing::automatic || options.backend == BackendChoice::cl) return open(true);
  if (options.backend == BackendChoice::gl) return open(false);
  // OpenCL is slow to start, and `auto` takes it only where OpenGL has no real GPU.
  if (options.name.empty()) {
    auto device = open(false);
    if (device->has(gpu::Api::gl) && !device->backend(gpu::Api::gl).info().software) return device;
  }
  return open(true);
}

struct Composer::State {
  Renderer& renderer;
  std::array<Canvas, 4> canvases;  // by pane; further ones share them

  LoadedScene loaded;
  std::vector<Pane> panes;
  std::vector<Tile> tiles;
  bool keep_pixels = true;
  int largest_whole = largest_whole_pane;

  size_t tile = 0;
  int frames_done = 0;  // of this tile; or its paths for each pixel
  int paths = 1;        // in the frame under way
  FloatImage* radiance = nullptr;
  bool under_way = false;
  Image picture;
  FrameStats stats;

  const Pane& pane() const { return panes[tiles[tile].pane]; }
  Canvas& canvas() { return canvases[tiles[tile].pane % canvases.size()]; }

  void cut_into_tiles() {
    tiles.clear();
    for (size_t i = 0; i < panes.size(); ++i) append_tiles(i, panes[i].size, largest_whole, tiles);
    tile = 0;
    frames_done = 0;
    paths = 1;
    under_way = false;
  }

  // True once the frame is finished. Where the device has no room for a tile, the picture starts again in smaller ones.
  bool advance_frame(double budget_ms) {
    try {
      if (!std::exchange(under_way, true)) start_frame();
      return renderer.advance(canvas(), budget_ms);
    } catch (const Error& error) {
      const int side = std::max(tiles[tile].size.x, tiles[tile].size.y);
      const bool retry = error.kind() == Error::Kind::out_of_memory && side > small_tile_side;
      largest_whole = retry ? side - 1 : largest_whole_pane;
      if (!retry) throw;
      canvases = {};
      cut_into_tiles();
      return false;
    }
  }

  void start_frame() {
    const int refinement = pane().scene.refine > 1 ? frames_done + paths : 0;
    renderer.start(pane().scene, loaded.device, {pane().size, tiles[tile].origin, tiles[tile].size, refinement, paths},
                   canvas());
  }

  void finish_frame() {
    if (tile == 0 && frames_done == 0) {
      stats = canvas().stats();
    } else {
      accumulate(stats, canvas().stats());
    }
    frames_done += paths;
    const int left = pane().scene.refine - frames_done;
    paths =
        left > 0 && pane().scene.traces_paths() ? next_paths(paths, canvas().stats().frame_ms, ms_for_paths, left) : 1;
    if (left > 0) return;
    if (radiance) paste(canvas().read_radiance(), tiles[tile].origin, *radiance);
    if (keep_pixels) paste(canvas().read(), pane().origin + tiles[tile].origin, picture);
    frames_done = 0;
    if (++tile < tiles.size() || !keep_pixels) return;
    for (const Pane& each : panes) {
      if (const auto cover = cover_of_surroundings(each, loaded.volumes))
        loaded.scene.transparent ? erase(*cover, picture) : blend(*cover, picture);
    }
    for (const Patch& patch : annotate(loaded.scene, loaded.volumes, picture.size)) blend(patch, picture);
  }
};

Composer::Composer(Renderer& renderer) : state_(new State{renderer}) {}
Composer::~Composer() = default;

void Composer::start(const LoadedScene& loaded, glm::ivec2 size, bool keep_pixels) {
  if (size != glm::clamp(size, 1, max_picture_side)) {
    fail_usage("a picture of {} x {} is outside the limits: each side is from 1 to {}", size.x, size.y,
               max_picture_side);
  }
  validate(loaded.scene);
  State& state = *state_;
  state.loaded = loaded;
  state.panes = lay_out(loaded.scene, loaded.volumes, size);
  state.cut_into_tiles();
  state.keep_pixels = keep_pixels;
  if (state.radiance) *state.radiance = {size, std::vector<glm::vec4>(voxel_count({size, 1}))};
  state.picture = keep_pixels ? Image{size, std::vector<uint8_t>(size_t{4} * size.x * size.y)} : Image{};
}

bool Composer::advance(double budget_ms) {
  State& state = *state_;
  const Stopwatch clock;
  while (state.tile < state.tiles.size()) {
    if (!state.advance_frame(std::max(budget_ms - clock.ms(), 0.0))) return false;
    state.under_way = false;
    state.finish_frame();
    if (clock.ms() >= budget_ms) break;
  }
  return state.tile == state.tiles.size();
}

double Composer::share_done() const {
  const State& state = *state_;
  if (state.tile == state.tiles.size()) return 1;
  const double of_tile = static_cast<double>(state.frames_done) / state.pane().scene.refine;
  return (static_cast<double>(state.tile) + of_tile) / static_cast<double>(state.tiles.size());
}

void Composer::keep_radiance_in(FloatImage* radiance) { state_->radiance = radiance; }

const FrameStats& Composer::stats() const { return state_->stats; }

Image Composer::take_picture() { return std::move(state_->picture); }

Image Composer::draw(const LoadedScene& loaded, glm::ivec2 size, const Progress& progress, bool keep_pixels) {
  constexpr double ms_between_reports = 200;
  start(loaded, size, keep_pixels);
  while (!advance(ms_between_reports)) progress(share_done());
  progress(1);
  return take_picture();
}

}  // namespace splinecast
