// What each sharing route adds to a frame: a trivial kernel paints the picture, then OpenGL takes it and does a little.
#include <bit>
#include <glm/gtc/type_precision.hpp>

#include "base/error.h"
#include "base/timing.h"
#include "lab/bench.h"
#include "lab/measurement.h"
#include "lab/open_route.h"

namespace splinecast::lab {
namespace {

constexpr int painted_side = 16;

// `painter` is OpenGL for the frame that needs no hand-over.
Result time_frames(gpu::Device& device, gpu::Api painter, int frames) {
  const glm::ivec4 size(1920, 1080, painted_side, 0);
  gpu::Backend& backend = device.backend(painter);
  gpu::Backend& gl = device.backend(gpu::Api::gl);
  using Kind = gpu::Slot::Kind;
  const gpu::Kernel& paint = backend.build(
      {.file = "lab/paint.h",
       .header = "lab/paint_params.h",
       .params_type = "PaintParams",
       .slots = {{"volume", Kind::texture_3d}, {"numbers", Kind::read_buffer, "float"}, {"picture", Kind::picture}},
       .group = {8, 8, 1}});
  const gpu::Texture volume = device.make_texture({3, glm::ivec3(painted_side), gpu::Format::r32f});
  const gpu::Texture picture = device.make_texture({2, {size.x, size.y, 1}, gpu::Format::rgba8});
  const gpu::Buffer numbers = device.make_buffer(sizeof(float));
  const gpu::Buffer scratch = device.make_buffer(sizeof(float));
  std::vector<float> texels = unit_noise(voxel_count(glm::ivec3(painted_side)));
  for (float& texel : texels) texel = std::round(texel * 255) / 255;
  gl.write(volume, gpu::bytes_of(texels));

  std::vector<RunTime> runs;
  std::vector<double> kernel_ms;
  std::vector<double> handover_ms;
  std::vector<double> copy_ms;
  // The first frame warms up. Green counts frames down, so a stale picture shows.
  for (int frame = frames; frame >= 0; --frame) {
    const Stopwatch watch;
    backend.take(picture);
    backend.fill(numbers, std::bit_cast<uint32_t>(static_cast<float>(frame) / 255));
    backend.run(paint, {size.x, size.y, 1}, size, {&volume, &numbers, &picture});
    const gpu::Timing shown = device.present(picture);
    const gpu::Timing drawn = backend.finish();
    gl.fill(scratch, 0);
    gl.finish();
    if (frame == frames) continue;
    runs.push_back({drawn.kernel_ms, watch.ms()});
    kernel_ms.push_back(drawn.kernel_ms);
    handover_ms.push_back(drawn.handover_ms + shown.handover_ms);
    copy_ms.push_back(drawn.copy_ms + shown.copy_ms);
  }

  const std::string route(painter == gpu::Api::gl ? name(Sharing::none) : name(device.sharing()));
  Result result{.suite = Suite::handover,
                .study = "routes",
                .label = route,
                .backend = painter,
                .filter = Filter::nearest,
                .fetch = Fetch::texture,
                .settings = {{"sharing", route}, {"size", "1920x1080"}},
                .samples = static_cast<double>(size.x) * size.y};
  set_times(result, runs, Timer::wall);
  result.extras = {{"frame_ms", result.ms},
                   {"kernel_ms", median(kernel_ms)},
                   {"handover_ms", median(handover_ms)},
                   {"copy_ms", median(copy_ms)}};

  std::vector<glm::u8vec4> pixels(voxel_count({size.x, size.y, 1}));
  gl.read(picture, gpu::writable_bytes_of(pixels));
  for (size_t i = 0; i < pixels.size(); ++i) {
    const size_t x = i % size.x % painted_side;
    const size_t y = i / size.x % painted_side;
    const double red = std::round(texels[((x + y) % painted_side * painted_side + y) * painted_side + x] * 255);
    note_error(result, std::max(std::abs(pixels[i].x - red), 1.0 * pixels[i].y) / 255, 0);
  }
  return result;
}

}  // namespace

void run_handover(const BenchOptions& options, Run& run, const Progress& progress) {
  if (run.devices.size() < 2) {
    run.skipped.emplace_back("handover: it needs both OpenGL and OpenCL");
    return;
  }
  const int frames = has_software(run) ? options.rounds() : 100;
  bool has_baseline = false;
  for (const Sharing route : sharing_routes) {
    progress((static_cast<int>(route) - 1) / 3.0);
    if (options.device.sharing != Sharing::automatic && options.device.sharing != route) continue;
    try_or_skip(run, "handover", [&] {
      const std::unique_ptr<gpu::Device> device = open_route({.device = options.device.device, .sharing = route});
      if (!std::exchange(has_baseline, true)) run.results.push_back(time_frames(*device, gpu::Api::gl, frames));
      run.results.push_back(time_frames(*device, gpu::Api::cl, frames));
    });
  }
}

}  // namespace splinecast::lab
