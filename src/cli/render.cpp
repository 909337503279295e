#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "document/playing.h"
#include "document/scene_file.h"
#include "document/video_plan.h"
#include "figure/composer.h"
#include "figure/layout.h"
#include "figure/measure.h"
#include "io/images/picture.h"
#include "io/images/video.h"
#include "io/npy.h"
#include "platform/file_guard.h"

namespace splinecast::cli {
namespace {

bool is_array_name(const std::string& path) { return lowercase(path).ends_with(".npy"); }

void check_picture_name(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".png" || (extension.empty() && !path.empty() && path != "-") || is_video(path) ||
      is_array_name(path.string()))
    return;
  fail_usage("-o {}: the name should end in .png, or for a video in .mp4, .webm or .gif", path.string());
}

// Empty for one picture. A scene's own keyframes and times count where the output is a video.
std::optional<VideoPlan> given_video(const Arguments& arguments, const LoadedScene& loaded, int frames_per_second) {
  const std::string path = arguments.text("output").value_or("");
  const bool orbits = arguments.has("orbit");
  const bool uses_scene = !orbits && (is_video(path) || arguments.has("seconds"));
  VideoPlan plan{orbits, !loaded.movie.keyframes.empty() && (uses_scene || arguments.has("keyframes")),
                 loaded.movie.plays && (uses_scene || arguments.has("play"))};
  if (!plan.follows_keyframes && !plan.plays && !orbits) {
    if (is_video(path) && !arguments.has("seconds"))
      fail_usage("-o {}: a video needs --orbit N, --keyframes or --play", path);
    if (!arguments.has("seconds")) return std::nullopt;
    plan.orbits = true;
  }
  if (orbits && arguments.has("seconds")) fail_usage("give --orbit N or --seconds, not both");
  const int times = Timeline(loaded.scene, loaded.volumes).count;
  if (plan.plays && times < 2) fail_usage("--play: {} has only one time", loaded.volumes[0]->name);
  if (plan.follows_keyframes && loaded.movie.keyframes.size() < 2)
    fail_usage("--keyframes: a movie needs at least two");
  plan.frames = static_cast<int>(arguments.integer("orbit", 1, most_video_frames)
                                     .value_or(plan.usual_frames(loaded.movie, times, frames_per_second)));
  if (plan.frames > most_video_frames)
    fail_usage("the video would have {} frames, and the limit is {}", plan.frames, most_video_frames);
  return plan;
}

// The first keyframe will do.
std::string given_input(const Arguments& arguments) {
  if (!arguments.positionals.empty()) return arguments.positionals[0];
  if (!arguments.has("keyframes")) fail_usage("INPUT is missing");
  return std::string(split_at(arguments.options.at("keyframes").back(), ",")[0]);
}

// Where the frames go: one picture, numbered pictures, a video, or nowhere.
class RenderOutput {
 public:
  // `video_frames` is 0 for one picture.
  RenderOutput(const std::optional<std::string>& path, int video_frames, glm::ivec2 size, int frames_per_second) {
    if (!path) return;
    name_ = *path;
    if (video_frames == 0) {
      declare_output(*path);
      picture_.emplace(*path);
      return;
    }
    name_ = frames_.emplace(*path, size, frames_per_second).description();
    for (const std::filesystem::path& file : frames_->files(video_frames)) declare_output(file);
    if (is_video(*path) && !frames_->writes_video()) warn("ffmpeg is not installed, so the frames go to " + name_);
  }

  bool wanted() const { return picture_ || frames_; }
  const std::string& name() const { return name_; }

  // As (height, width, 3), or with the alpha.
  void add(const FloatImage& film, bool with_alpha) {
    const int channels = with_alpha ? 4 : 3;
    picture_->write(io::npy_header(ScalarType::float32, std::array<int64_t, 3>{film.size.y, film.size.x, channels}));
    std::string bytes;
    for (const glm::vec4& pixel : film.pixels)
      bytes.append(reinterpret_cast<const char*>(&pixel), channels * sizeof(float));
    picture_->write(bytes);
  }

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
          {"paths", last.paths},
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
void warm_up_orbit(Composer& composer, LoadedScene loaded, glm::ivec2 size, const Progress& progress) {
  if (loaded.scene.traces_paths()) loaded.scene.refine = 1;
  composer.draw(loaded, size, progress, false);
  const Stopwatch clock;
  for (int frame = 0; frame < 8 && clock.ms() + composer.stats().kernel_ms < 100; ++frame) {
    composer.draw(loaded, size, progress, false);
  }
}

void run_render(const Arguments& arguments) {
  const glm::ivec2 size = given_size(arguments).value_or(glm::ivec2(1024, 768));
  arguments.integer("orbit", 1, most_video_frames);  // checked before any file is read
  const int frames_per_second = static_cast<int>(arguments.integer("fps", 1, 240).value_or(30));
  const auto path = arguments.text("output");
  if (path) check_picture_name(*path);
  // Numbered pictures have other names, which are known only once the scene is.
  const bool moves = std::ranges::any_of(std::array{"orbit", "keyframes", "play", "seconds"},
                                         [&](const char* option) { return arguments.has(option); });
  if (path && (!moves || is_video(*path))) check_writable(*path);

  ProgressBar bar("Rendering");
  const Progress progress = bar.progress();
  LoadedScene loaded =
      load_scene_aloud(given_input(arguments), given_settings(arguments), static_cast<double>(size.x) / size.y);
  loaded.scene.camera = camera_beside_legend(loaded.scene, loaded.volumes, size);
  const std::optional<VideoPlan> video = given_video(arguments, loaded, frames_per_second);
  const int count = video ? video->frames : 1;
  const bool as_floats = path && is_array_name(*path);
  if (as_floats && (video || !loaded.scene.traces_paths() || loaded.scene.layout != Layout::single))
    fail_usage("-o {}: floats are for one 3D view with --shading path", *path);
  RenderOutput output(path, video ? count : 0, size, frames_per_second);
  const auto profile_path = arguments.text("save-profile");
  if (profile_path) require_voxels(*loaded.volumes[0]);
  const std::vector<Profile> profiles =
      profile_path ? read_profiles(loaded.scene, *loaded.volumes[0]) : std::vector<Profile>();
  if (profile_path && profiles.empty()) fail_usage("--save-profile needs a --line between two different points");
  const auto device = open_headless_device(loaded.device);
  Renderer renderer(*device);
  renderer.set_volumes(loaded.volumes);
  Composer composer(renderer);
  FloatImage film;
  if (as_floats) composer.keep_radiance_in(&film);

  const bool timed = arguments.has("json") || !output.wanted();
  if (timed) warm_up_orbit(composer, loaded, size, progress.part(0, 0));
  std::vector<FrameStats> frames;
  for (int frame = 0; frame < count; ++frame) {
    const Progress part = progress.part(static_cast<double>(frame) / count, (frame + 1.0) / count);
    const LoadedScene view = video.value_or(VideoPlan()).frame(loaded, frame, part.part(0, 0));
    renderer.set_volumes(view.volumes);
    // A view that is only timed has its pages loaded first.
    if (!output.wanted() && composer.stats().paged) composer.draw(view, size, part.part(0, 0), false);
    const double drawing = view.scene.traces_paths() ? 0.99 : 0.8;
    const Image picture = composer.draw(view, size, part.part(0, drawing), output.wanted());
    as_floats ? output.add(film, view.scene.transparent) : output.add(picture, part.part(drawing, 1));
    frames.push_back(composer.stats());
  }
  if (const auto scene_path = arguments.text("save-scene")) save_scene(loaded, *scene_path);
  if (profile_path) write_file(*profile_path, profiles_as_csv(profiles));
  if (const auto table = arguments.text("save-measurements"))
    write_file(*table, measurements_as_csv(loaded.scene, *loaded.volumes[0]));
  output.commit();

  auto report = render_report(*device, loaded.scene, size, frames);
  if (output.wanted()) report["output"] = output.name();
  if (arguments.has("json")) return print_json(report);
  if (timed) print_render_times(report);
  if (timed && !video && !arguments.has("save-scene") && !arguments.has("save-measurements"))
    note("No picture was written: name one with -o OUT.png.");
}

}  // namespace

Command render_command() {
  return {
      "render",
      "Draw a volume to a PNG or a video, or time it, with no display",
      {Positional::Count::optional, "INPUT", input_positional().help + " With --keyframes it may be left out."},
      with_scene_options({
          // A video writes other names than this, so RenderOutput declares the files.
          {"output", "OUT.png",
           "The picture, or as .npy the path tracer's floats. Without it, the frames are only timed.", "Options", 'o'},
          {"size", "WxH", "In pixels, up to 16384 a side. Default 1024x768."},
          {"orbit", "N",
           "Turns the eye about the up axis in N equal steps. -o NAME.png then writes NAME_0000.png and so on; "
           "-o NAME.mp4, .webm or .gif writes a video through ffmpeg."},
          {"fps", "N", "A video's frames per second. Default 30."},
          output_file({"save-profile", "FILE.csv",
                       "Writes the value and the force along --line, with linear beside the filter."}),
          output_file({"save-measurements", "FILE.csv", "Writes the rulers and angles."}),
          json_option(),
      }),
      run_render};
}

}  // namespace splinecast::cli
