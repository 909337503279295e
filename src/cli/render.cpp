#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "document/scene_file.h"
#include "figure/composer.h"
#include "figure/layout.h"
#include "figure/measure.h"
#include "io/images/picture.h"
#include "io/images/video.h"
#include "platform/file_guard.h"
#include "scene/camera.h"

namespace splinecast::cli {
namespace {

void check_picture_name(const std::filesystem::path& path, bool orbits) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".png" || (extension.empty() && !path.empty() && path != "-") || (orbits && is_video(path))) return;
  if (is_video(path)) fail_usage("-o {}: a video needs --orbit N", path.string());
  fail_usage("-o {}: the name should end in .png{}", path.string(), orbits ? ", .mp4, .webm or .gif" : "");
}

// Where the frames go: one picture, an orbit's pictures or video, or nowhere.
class RenderOutput {
 public:
  // `orbit_frames` is 0 for one picture.
  RenderOutput(const std::optional<std::string>& path, int orbit_frames, glm::ivec2 size, int frames_per_second) {
    if (!path) return;
    name_ = *path;
    if (orbit_frames == 0) {
      declare_output(*path);
      picture_.emplace(*path);
      return;
    }
    name_ = frames_.emplace(*path, size, frames_per_second).description();
    for (const std::filesystem::path& file : frames_->files(orbit_frames)) declare_output(file);
    if (is_video(*path) && !frames_->writes_video()) warn("ffmpeg is not installed, so the frames go to " + name_);
  }

  bool wanted() const { return picture_ || frames_; }
  const std::string& name() const { return name_; }

  void add(const Image& image, const Progress& progress) {
    if (picture_) write_png(*picture_, image, progress);
    if (frames_) frames_->add(image);
  }

  void commit() {
    if (picture_) picture_->commit();
    if (frames_) frames_->commit();
  }

 private:
  std::string name_;
  std::optional<AtomicFile> picture_;
  std::optional<FrameWriter> frames_;
};

nlohmann::ordered_json render_report(gpu::Device& device, const Scene& scene, glm::ivec2 size,
                                     const std::vector<FrameStats>& frames) {
  const auto median_of = [&](auto member) {
    std::vector<double> values;
    values.reserve(frames.size());
    for (const FrameStats& frame : frames) values.push_back(static_cast<double>(frame.*member));
    return median(values);
  };
  const FrameStats& last = frames.back();
  const gpu::DeviceInfo& info = device.backend(last.api).info();
  return {{"backend", name(last.api)},
          {"device", info.name},
          {"software", info.software},
          {"sharing", name(device.sharing())},
          {"sharing_reason", device.sharing_reason()},
          {"filter", name(scene.first().filter)},
          {"fetch", name(last.fetch)},
          {"fetch_reason", last.fetch_reason},
          {"level", last.level},
          {"size", {size.x, size.y}},
          {"frames", frames.size()},
          {"samples", std::llround(median_of(&FrameStats::samples))},
          {"volume_bytes", last.volume_bytes},
          {"kernel_ms", median_of(&FrameStats::kernel_ms)},
          {"frame_ms", median_of(&FrameStats::frame_ms)},
          {"handover_ms", median_of(&FrameStats::handover_ms)},
          {"copy_ms", median_of(&FrameStats::copy_ms)}};
}

void print_render_times(const nlohmann::ordered_json& report) {
  const auto text = [&](const char* key) { return report[key].get<std::string>(); };
  const auto number = [&](const char* key) { return report[key].get<double>(); };
  print_line(fmt::format("{} on {}, sharing {}; {} by {}", text("backend") == "gl" ? "OpenGL" : "OpenCL",
                         text("device"), text("sharing"), text("filter"), text("fetch")));
  print_line(fmt::format("Median of {}: {:.3f} ms in kernels, {:.3f} ms a frame, {:.3g} million samples",
                         number("frames"), number("kernel_ms"), number("frame_ms"), number("samples") / 1e6));
}

// The first frames compile kernels, build tables and wake the device, so they are not timed.
void warm_up_orbit(Composer& composer, const LoadedScene& loaded, glm::ivec2 size, const Progress& progress) {
  composer.draw(loaded, size, progress, false);
  const Stopwatch clock;
  for (int frame = 0; frame < 8 && clock.ms() + composer.stats().kernel_ms < 100; ++frame) {
    composer.draw(loaded, size, progress, false);
  }
}

void run_render(const Arguments& arguments) {
  const glm::ivec2 size = given_size(arguments).value_or(glm::ivec2(1024, 768));
  const bool orbits = arguments.has("orbit");
  const int count = static_cast<int>(arguments.integer("orbit", 1, 10000).value_or(1));
  const int frames_per_second = static_cast<int>(arguments.integer("fps", 1, 240).value_or(30));
  const auto path = arguments.text("output");
  if (path) check_picture_name(*path, orbits);

  ProgressBar bar("Rendering");
  const Progress progress = bar.progress();
  RenderOutput output(path, orbits ? count : 0, size, frames_per_second);
  LoadedScene loaded = load_scene(arguments, static_cast<double>(size.x) / size.y);
  loaded.scene.camera = camera_beside_legend(loaded.scene, loaded.volumes, size);
  const auto profile_path = arguments.text("save-profile");
  if (profile_path) require_voxels(*loaded.volumes[0]);
  const std::vector<Profile> profiles =
      profile_path ? read_profiles(loaded.scene, *loaded.volumes[0]) : std::vector<Profile>();
  if (profile_path && profiles.empty()) fail_usage("--save-profile needs a --line between two different points");
  const auto device = open_headless_device(loaded.device);
  Renderer renderer(*device);
  renderer.set_volumes(loaded.volumes);
  Composer composer(renderer);

  const bool timed = arguments.has("json") || !output.wanted();
  if (timed) warm_up_orbit(composer, loaded, size, progress.part(0, 0));
  std::vector<FrameStats> frames;
  for (int frame = 0; frame < count; ++frame) {
    LoadedScene view = loaded;
    view.scene.camera = orbited(loaded.scene.camera, 360.0 * frame / count);
    const Progress part = progress.part(static_cast<double>(frame) / count, (frame + 1.0) / count);
    // A view that is only timed has its pages loaded first.
    if (!output.wanted() && composer.stats().paged) composer.draw(view, size, part.part(0, 0), false);
    output.add(composer.draw(view, size, part.part(0, 0.8), output.wanted()), part.part(0.8, 1));
    frames.push_back(composer.stats());
  }
  if (const auto scene_path = arguments.text("save-scene")) save_scene(loaded, *scene_path);
  if (profile_path) write_file(*profile_path, profiles_as_csv(profiles));
  output.commit();

  auto report = render_report(*device, loaded.scene, size, frames);
  if (output.wanted()) report["output"] = output.name();
  if (arguments.has("json")) return print_json(report);
  if (timed) print_render_times(report);
  if (timed && !orbits && !arguments.has("save-scene")) note("No picture was written: name one with -o OUT.png.");
}

}  // namespace

Command render_command() {
  return {"render", "Draw a volume to a PNG or a video, or time it, with no display", input_positional(),
          with_scene_options({
              // An orbit writes other names than this, so RenderOutput declares the files.
              {"output", "OUT.png", "The picture. Without it, the frames are only timed.", "Options", 'o'},
              {"size", "WxH", "In pixels, up to 16384 a side. Default 1024x768."},
              {"orbit", "N",
               "Turns the eye about the up axis in N equal steps. -o NAME.png then writes NAME_0000.png and so on; "
               "-o NAME.mp4, .webm or .gif writes a video through ffmpeg."},
              {"fps", "N", "A video's frames per second. Default 30."},
              output_file({"save-profile", "FILE.csv",
                           "Writes the value and the force along --line, with linear beside the filter."}),
              json_option(),
          }),
          run_render};
}

}  // namespace splinecast::cli
