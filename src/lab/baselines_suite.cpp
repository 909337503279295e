// Splinecast beside plain trilinear and naive tricubic, on one orbit.
#include "base/picture_difference.h"
#include "base/timing.h"
#include "lab/baseline_raycaster.h"
#include "lab/bench.h"
#include "lab/measurement.h"
#include "render/renderer.h"
#include "scene/camera.h"

namespace splinecast::lab {
namespace {

struct Contender {
  const char* label;
  Filter filter;
  Fetch fetch;
  Mode mode = Mode::composite;
  bool is_baseline = false;
};

constexpr Contender contenders[] = {{"plain trilinear", Filter::linear, Fetch::hardware, Mode::composite, true},
                                    {"naive tricubic", Filter::cubic, Fetch::texture, Mode::composite, true},
                                    {"our trilinear", Filter::linear, Fetch::automatic},
                                    {"our tricubic", Filter::cubic, Fetch::automatic},
                                    {"our tricubic, shared 3D texture", Filter::cubic, Fetch::texture},
                                    {"our tricubic, mip", Filter::cubic, Fetch::automatic, Mode::mip}};

class Orbit {
 public:
  Orbit(gpu::Device& device, LoadedScene loaded, glm::ivec2 size, int views)
      : device_(&device), loaded_(std::move(loaded)), size_(size), views_(views), renderer_(device) {
    // The baselines draw no more than this.
    const Scene given = std::exchange(loaded_.scene, {});
    loaded_.scene.camera = given.camera;
    loaded_.scene.step = given.step;
    loaded_.scene.first().transfer = given.first().transfer;
    loaded_.scene.first().edges = given.first().edges;
    renderer_.set_volumes({loaded_.volumes[0]});
  }

  Result measure(const Contender& contender, gpu::Api api, int rounds) {
    gpu::Backend& backend = device_->backend(api);
    Result result{.suite = Suite::baselines,
                  .study = "baselines",
                  .label = contender.label,
                  .backend = api,
                  .filter = contender.filter,
                  .fetch = contender.fetch,
                  .settings = {{"input", loaded_.volumes[0]->name},
                               {"size", fmt::format("{}x{}", size_.x, size_.y)},
                               {"raycaster", contender.is_baseline ? "baseline" : "splinecast"},
                               {"mode", std::string(name(contender.mode))}}};
    Scene scene = loaded_.scene;
    scene.mode = contender.mode;
    const Image& truth = converged(scene, api);
    scene.first().filter = contender.filter;
    std::optional<BaselineRaycaster> baseline;
    if (contender.is_baseline) baseline.emplace(*device_, backend, scene, *loaded_.volumes[0], contender.filter, size_);
    const auto draw_view = [&](int view) {
      scene.camera = orbited(loaded_.scene.camera, 360.0 * view / views_);
      return baseline ? baseline->draw(backend, scene.camera) : draw(scene, api, contender.fetch).kernel_ms;
    };

    // The first frames compile and find the pace.
    for (int i = 0; i < 3; ++i) draw_view(0);
    result.samples =
        baseline ? baseline->count_samples(backend, scene.camera) : static_cast<double>(canvas_.stats().samples);
    const PictureDifference difference =
        picture_difference(baseline ? baseline->picture(backend) : canvas_.read(), truth);
    result.max_error = difference.max_error / 255.0;
    if (std::isfinite(difference.psnr)) result.extras["psnr"] = difference.psnr;

    std::vector<RunTime> runs;
    for (int round = 0; round < rounds; ++round) {
      const Stopwatch watch;
      std::vector<double> times(views_);
      for (int view = 0; view < views_; ++view) times[view] = draw_view(view);
      runs.push_back({median(times), watch.ms() / views_});
    }
    set_times(result, runs, Timer::device);
    return result;
  }

 private:
  const FrameStats& draw(const Scene& scene, gpu::Api api, Fetch fetch) {
    DeviceSettings settings = loaded_.device;
    settings.backend = gpu::choice_of(api);
    settings.fetch = fetch;
    return renderer_.draw(scene, settings, {.size = size_}, canvas_);
  }

  const Image& converged(Scene scene, gpu::Api api) {
    if (!converged_.contains(scene.mode)) {
      scene.step = 1.0 / 16;
      draw(scene, api, Fetch::buffer);
      converged_[scene.mode] = canvas_.read();
    }
    return converged_[scene.mode];
  }

  gpu::Device* device_;
  LoadedScene loaded_;
  glm::ivec2 size_;
  int views_;
  Renderer renderer_;
  Canvas canvas_;
  std::map<Mode, Image> converged_;
};

}  // namespace

void run_baselines(gpu::Device& device, const BenchOptions& options, const LoadedScene& loaded, Run& run,
                   const Progress& progress) {
  const bool brief = options.quick || has_software(run);
  Orbit orbit(device, loaded, render_size(options, run), brief ? 2 : 12);
  double done = 0;
  for (const Contender& contender : contenders) {
    for (const auto& entry : run.devices) {
      progress(done++ / static_cast<double>(std::size(contenders) * run.devices.size()));
      try_or_skip(run, contender.label,
                  [&] { run.results.push_back(orbit.measure(contender, entry.first, brief ? 1 : 5)); });
    }
  }
  const auto plain = run.select(Suite::baselines, [](const Result& it) { return it.label == contenders[0].label; });
  for (Result& result : run.results) {
    if (result.suite == Suite::baselines && !plain.empty()) result.extras["to_plain"] = result.ms / plain[0]->ms;
  }
}

}  // namespace splinecast::lab
