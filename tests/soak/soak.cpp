// soak ROUTE SWITCHES RESIZES RELOADS: does all that in ten rounds, as a window would, and prints a line of JSON with
// the memory in use after each. Any error of either API, or a picture that changes, ends it with status 1.
#include <glad/gl.h>
#include <unistd.h>

#include <fstream>

#include "base/picture_difference.h"
#include "document/load.h"
#include "lab/open_route.h"
#include "render/renderer.h"

namespace splinecast {
namespace {

constexpr int rounds = 10;

void print_memory(const gpu::Device& device) {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  GLint free_kibibytes = 0;
  if (GLAD_GL_NVX_gpu_memory_info) glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, &free_kibibytes);
  fmt::print("{{\"sharing\": \"{}\", \"host_bytes\": {}, \"device_free_bytes\": {}, \"open_files\": {}}}\n",
             name(device.sharing()), pages * sysconf(_SC_PAGESIZE), int64_t{free_kibibytes} * 1024,
             std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
}

void soak(Sharing route, int switches, int resizes, int reloads) {
  const std::unique_ptr<gpu::Device> device = lab::open_route({.sharing = route});
  LoadedScene loaded = load_scene("example:phantom", {}, 4.0 / 3);
  Scene& scene = loaded.scene;
  Renderer renderer(*device);
  Canvas canvas;
  renderer.set_volumes(loaded.volumes);

  int frame = 0;
  const auto draw = [&](glm::ivec2 size) {
    loaded.device.backend = frame % 2 == 0 ? BackendChoice::gl : BackendChoice::cl;
    loaded.device.fetch = frame / 2 % 2 == 0 ? Fetch::texture : Fetch::packed;
    ++frame;
    const FrameStats& stats = renderer.draw(scene, loaded.device, {.size = size}, canvas);
    if (route != Sharing::copy && stats.copy_ms > 0) fail("frame {} was copied, not shared", frame);
  };
  const glm::ivec2 usual(640, 480);
  draw(usual);
  const Image first = canvas.read();
  const auto draw_and_check = [&] {
    draw(usual);
    if (const double psnr = picture_difference(canvas.read(), first).psnr; psnr < 48)
      fail("frame {} is off: {} dB", frame, psnr);
  };

  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < resizes / rounds; ++i)
      draw(glm::ivec2(97, 61) + glm::ivec2(83, 47) * i % glm::ivec2(1800, 1000));
    for (int i = 0; i < reloads / rounds; ++i) {
      renderer.set_volumes({std::make_shared<Volume>(*loaded.volumes.front())});
      draw_and_check();
    }
    for (int i = 0; i < switches / rounds; ++i) draw_and_check();
    print_memory(*device);
  }
}

}  // namespace
}  // namespace splinecast

int main(int count, char** arguments) {
  try {
    if (count != 5) splinecast::fail("usage: soak ROUTE SWITCHES RESIZES RELOADS");
    splinecast::soak(splinecast::parse_name<splinecast::Sharing>(arguments[1], "ROUTE"), std::stoi(arguments[2]),
                     std::stoi(arguments[3]), std::stoi(arguments[4]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
