#include "lab/comparison.h"

#include <cmath>

#include "base/error.h"
#include "base/picture_difference.h"
#include "base/timing.h"
#include "lab/measurement.h"
#include "scene/camera.h"
#include "spline/device_grid.h"

namespace splinecast::lab {

Comparison::Comparison(gpu::Device& device, Renderer& renderer, const Scene& scene, DeviceSettings settings,
                       glm::ivec2 size, const ComparisonOptions& options)
    : renderer_(&renderer),
      scene_(scene),
      settings_(std::move(settings)),
      size_(size),
      views_(options.views),
      run_(start_run(device, available(device, options.backends))) {
  std::vector<gpu::Api> apis = available(device, options.backends);
  frames_.push_back({Frame::Role::reference, apis.back(), Fetch::buffer});
  const bool surfaces = scene.mode == Mode::iso;
  if (surfaces)
    run_.skipped.emplace_back(
        "the hardware and packed fetches, because iso-surfaces need each cell's own coefficients.");
  for (const Fetch fetch : options.fetches) {
    if (!compatible(scene.first().filter, fetch)) continue;
    if (surfaces && (fetch == Fetch::hardware || fetch == Fetch::packed)) continue;
    for (const gpu::Api api : apis) frames_.push_back({Frame::Role::check, api, fetch});
    for (int round = 0; round < options.rounds; ++round) {
      for (size_t turn = 0; turn < apis.size(); ++turn) {
        const gpu::Api api = apis[round % 2 == 0 ? turn : apis.size() - 1 - turn];
        // The first frame after a change of back end hands over the volume.
        if (frames_.back().backend != api) frames_.push_back({Frame::Role::warm_up, api, fetch});
        for (int view = 0; view < views_; ++view) frames_.push_back({Frame::Role::timed, api, fetch, view});
      }
    }
  }
}

double Comparison::share_done() const { return static_cast<double>(next_) / static_cast<double>(frames_.size()); }

bool Comparison::advance(double budget_ms) {
  const Stopwatch watch;
  while (next_ < frames_.size()) {
    const Frame frame = frames_[next_];
    const auto work = [&] {
      if (!under_way_) start_frame();
      under_way_ = !renderer_->advance(canvas_, std::max(0.0, budget_ms - watch.ms()));
      if (under_way_) return;
      record_frame();
      ++next_;
    };
    if (frame.role == Frame::Role::reference) {
      work();
    } else if (!try_or_skip(run_,
                            fmt::format("render {} {} on {}", name(scene_.first().filter), name(frame.fetch),
                                        name(frame.backend)),
                            work)) {
      under_way_ = false;
      measured_.erase(frame.backend);
      const auto same_case = [&](const Frame& other) {
        return other.backend == frame.backend && other.fetch == frame.fetch;
      };
      frames_.erase(std::remove_if(frames_.begin() + static_cast<ptrdiff_t>(next_), frames_.end(), same_case),
                    frames_.end());
    }
    if (next_ == frames_.size() || frames_[next_].fetch != frame.fetch) finish_fetch();
    if (watch.ms() >= budget_ms) break;
  }
  return next_ == frames_.size();
}

void Comparison::start_frame() {
  const Frame& frame = frames_[next_];
  Scene scene = scene_;
  settings_.backend = gpu::choice_of(frame.backend);
  settings_.fetch = frame.fetch;
  scene.camera = orbited(scene.camera, 360.0 * frame.view / views_);
  if (frame.role == Frame::Role::reference) scene.skip = false;
  renderer_->start(scene, settings_, {.size = size_}, canvas_);
}

void Comparison::record_frame() {
  const Frame& frame = frames_[next_];
  const FrameStats& stats = canvas_.stats();
  if (frame.role == Frame::Role::reference) {
    reference_ = canvas_.read();
  } else if (frame.role == Frame::Role::timed) {
    measured_[frame.backend].frames.push_back(stats);
  } else if (frame.role == Frame::Role::check) {
    if (frame.fetch != Fetch::automatic && stats.fetch != frame.fetch) fail("{}", stats.fetch_reason);
    const PictureDifference difference = picture_difference(canvas_.read(), reference_);
    Result& result = measured_[frame.backend].result;
    result = {.suite = Suite::render,
              .study = "orbit",
              .label = fmt::format("{} {}", name(scene_.first().filter), name(frame.fetch)),
              .backend = frame.backend,
              .filter = scene_.first().filter,
              .fetch = frame.fetch,
              .settings = {{"input", std::filesystem::path(scene_.first().source.input).filename().string()},
                           {"size", fmt::format("{}x{}", size_.x, size_.y)},
                           {"views", std::to_string(views_)}},
              .max_error = difference.max_error / 255.0};
    if (std::isfinite(difference.psnr)) result.extras["psnr"] = difference.psnr;
  }
}

// A run is one round's mean frame.
void Comparison::finish_fetch() {
  for (auto& [api, measured] : measured_) {
    std::vector<RunTime> rounds(measured.frames.size() / views_);
    for (size_t i = 0; i < measured.frames.size(); ++i) {
      const FrameStats& stats = measured.frames[i];
      rounds[i / views_].device_ms += stats.kernel_ms / views_;
      rounds[i / views_].wall_ms += stats.frame_ms / views_;
      measured.result.samples += static_cast<double>(stats.samples) / static_cast<double>(measured.frames.size());
    }
    // A frame's wall time may hold copies, and pauses between calls of `advance`.
    set_times(measured.result, rounds, Timer::device);
    measured.result.extras["frame_ms"] = measured.result.wall_ms;
    run_.results.push_back(std::move(measured.result));
  }
  measured_.clear();
}

}  // namespace splinecast::lab
