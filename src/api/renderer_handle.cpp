// Pictures.
#include "api/boundary.h"
#include "api/caller_array.h"
#include "api/option_text.h"
#include "base/text.h"
#include "base/words.h"
#include "figure/composer.h"
#include "scene/camera.h"

struct splinecast_renderer {
  splinecast::Settings settings;
  splinecast::Volumes volumes;

  // In this order, so that each dies before what it uses.
  struct Drawing {
    explicit Drawing(std::unique_ptr<splinecast::gpu::Device> opened) : device(std::move(opened)) {}

    std::unique_ptr<splinecast::gpu::Device> device;
    splinecast::Renderer renderer{*device};
    splinecast::Composer composer{renderer};
  };
  std::unique_ptr<Drawing> drawing;
  splinecast::api::DeviceTurns turns;
};

namespace splinecast::api {
namespace {

void load_source(splinecast_renderer& handle, const splinecast_source& source) {
  const Settings given = parse_options(source.options);
  check_settings(given, "");
  if (!is_file(source)) refuse_file_options(given);
  handle.settings = is_file(source) ? gather_settings(source.path, given) : given;
  const Source main = volume_source(handle.settings);
  handle.volumes = VolumeReader().read(main, overlay_source(handle.settings));
  if (!is_file(source)) handle.volumes.main = OpenFrame(main, CallerArray(source).to_volume(main.options));
}

void create_renderer(const splinecast_source* source, splinecast_renderer** result) {
  required(result, "renderer") = nullptr;
  auto handle = std::make_unique<splinecast_renderer>();
  load_source(*handle, known_members(source, "source"));
  const LoadedScene loaded = scene_over(handle->volumes, handle->settings, 1);
  DeviceTurns::apart([&] {
    auto drawing = std::make_unique<splinecast_renderer::Drawing>(open_headless_device(loaded.device));
    drawing->device->backend(loaded.device.backend);  // fails now if there is none
    drawing->renderer.set_volumes(loaded.volume, loaded.overlay);
    drawing->device->leave_thread();
    handle->drawing = std::move(drawing);
  });
  set_warnings(warnings_of(*loaded.volume) + (loaded.overlay ? warnings_of(*loaded.overlay) : ""));
  *result = handle.release();
}

// All that was read or started when the renderer was made.
bool same_resources(const Setup& a, const Setup& b) {
  return a.scene.source == b.scene.source && a.scene.overlay.source == b.scene.overlay.source &&
         a.device.name == b.device.name && a.device.sharing == b.device.sharing && a.device.backend == b.device.backend;
}

void draw_picture(splinecast_renderer& handle, const char* options, glm::ivec2 size, uint8_t* pixels) {
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > max_picture_side) {
    fail_usage("a picture's sides are 1 to {} pixels, not {} x {}", max_picture_side, size.x, size.y);
  }
  required(pixels, "pixels");
  Settings given = parse_options(options);
  const double turn = about("turn", [&] { return number_within(take(given, "turn", "0"), -1e9, 1e9); });
  check_settings(given, "");

  const Settings settings = merged(handle.settings, given);
  if (!same_resources(applied(settings), applied(handle.settings))) {
    fail_usage("the volumes, the back end and the device are chosen when the renderer is made, not for each picture");
  }
  LoadedScene loaded = scene_over(handle.volumes, settings, static_cast<double>(size.x) / size.y);
  loaded.scene.camera = orbited(loaded.scene.camera, turn);
  std::string notice;
  handle.turns.take(*handle.drawing->device, [&] {
    std::ranges::copy(handle.drawing->composer.draw(loaded, size).pixels, pixels);
    notice = handle.drawing->composer.stats().notice;
  });
  set_warnings(notice.empty() ? notice : printable(notice) + '\n');
}

}  // namespace
}  // namespace splinecast::api

splinecast_status splinecast_renderer_create(const splinecast_source* source, splinecast_renderer** renderer) {
  return splinecast::api::guarded([&] { splinecast::api::create_renderer(source, renderer); });
}

void splinecast_renderer_destroy(splinecast_renderer* renderer) {
  using namespace splinecast::api;
  const std::unique_ptr<splinecast_renderer> handle(renderer);
  if (handle) DeviceTurns::destroy(handle->drawing);
}

splinecast_status splinecast_render(splinecast_renderer* renderer, const char* options, int32_t width, int32_t height,
                                    uint8_t* pixels) {
  using namespace splinecast::api;
  return guarded([&] { draw_picture(required(renderer, "renderer"), options, {width, height}, pixels); });
}
