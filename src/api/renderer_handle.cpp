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
  splinecast::VolumeReader reader;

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

// Gathers the settings of all the layers, and hands the arrays among them to the reader under names of their own.
void gather_layers(splinecast_renderer& handle, const std::vector<splinecast_source>& sources) {
  std::vector<std::string> inputs;
  TypedOptions options = parse_options(sources[0].options);
  use_host_memory(take(options, "host-memory", "0"), "");
  for (const splinecast_source& source : sources) {
    const size_t number = inputs.size();
    inputs.push_back(is_file(source) ? source.path : number == 0 ? "array" : fmt::format("array {}", number));
    if (number == 0) continue;
    options.emplace_back("overlay", inputs.back());
    for (const auto& [key, value] : parse_options(source.options)) {
      if (!setting(key).per_layer && key != "mode")
        fail_usage("{}: this is an option of the scene, not of overlay {}", key, number);
      options.emplace_back(overlay_option(key), value);
    }
  }
  handle.settings = gather_settings(inputs[0], settings_from(options, ""));
  for (size_t i = 0; i < sources.size(); ++i) {
    if (is_file(sources[i])) continue;
    SettingMap& layer = i == 0 ? handle.settings.layers[0] : *(handle.settings.layers.end() - (sources.size() - i));
    refuse_file_options(layer);
    // A matrix that is given holds, even if it is the identity.
    if (i > 0 && sources[i].voxel_to_world != nullptr) layer["affine"] = "none";
    CallerArray array(sources[i]);
    array.info.name = inputs[i];
    handle.reader.provide(inputs[i], array.to_volume(source_of(layer).options));
  }
}

void create_renderer(const splinecast_source* source, size_t count, const splinecast_source* const* overlays,
                     splinecast_renderer** result) {
  required(result, "renderer") = nullptr;
  if (count >= most_layers) fail_usage("{} overlays are too many: a scene has at most {} layers", count, most_layers);
  std::vector<splinecast_source> sources{known_members(source, "source")};
  for (size_t i = 0; i < count; ++i)
    sources.push_back(known_members((&required(overlays, "overlays"))[i], fmt::format("overlays[{}]", i)));
  auto handle = std::make_unique<splinecast_renderer>();
  gather_layers(*handle, sources);
  const LoadedScene loaded = scene_over(open_layers(handle->reader, handle->settings), 1);
  DeviceTurns::apart([&] {
    auto drawing = std::make_unique<splinecast_renderer::Drawing>(open_headless_device(loaded.device));
    drawing->device->backend(loaded.device.backend);  // fails now if there is none
    drawing->renderer.set_volumes(loaded.volumes);
    drawing->device->leave_thread();
    handle->drawing = std::move(drawing);
  });
  std::string warnings;
  for (const std::string& warning : loaded.warnings) warnings += printable(warning) + '\n';
  set_warnings(warnings);
  *result = handle.release();
}

// All that was read or started when the renderer was made.
bool same_resources(const Setup& a, const Setup& b) {
  return sources_of(a.scene) == sources_of(b.scene) && a.device.name == b.device.name &&
         a.device.sharing == b.device.sharing && a.device.backend == b.device.backend;
}

void draw_picture(splinecast_renderer& handle, const char* options, glm::ivec2 size, uint8_t* pixels) {
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > max_picture_side) {
    fail_usage("a picture's sides are 1 to {} pixels, not {} x {}", max_picture_side, size.x, size.y);
  }
  required(pixels, "pixels");
  TypedOptions given = parse_options(options);
  const double turn = about("turn", [&] { return number_within(take(given, "turn", "0"), -1e9, 1e9); });

  const Settings settings = merged(handle.settings, settings_from(given, ""));
  if (!same_resources(applied(settings), applied(handle.settings))) {
    fail_usage("the volumes, the back end and the device are chosen when the renderer is made, not for each picture");
  }
  LoadedScene loaded = scene_over(open_layers(handle.reader, settings), static_cast<double>(size.x) / size.y);
  loaded.scene.camera = orbited(camera_beside_legend(loaded.scene, loaded.volumes, size), turn);
  handle.turns.take(*handle.drawing->device,
                    [&] { std::ranges::copy(handle.drawing->composer.draw(loaded, size).pixels, pixels); });
  set_warnings("");
}

}  // namespace
}  // namespace splinecast::api

splinecast_status splinecast_renderer_create(const splinecast_source* source, splinecast_renderer** renderer) {
  return splinecast_renderer_create_layers(source, 0, nullptr, renderer);
}

splinecast_status splinecast_renderer_create_layers(const splinecast_source* source, size_t count,
                                                    const splinecast_source* const* overlays,
                                                    splinecast_renderer** renderer) {
  return splinecast::api::guarded([&] { splinecast::api::create_renderer(source, count, overlays, renderer); });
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
