#include "ui/graphics/view.h"

#include <algorithm>
#include <cmath>

namespace splinecast::ui {
namespace {

constexpr double quick_frame_ms = 40;
constexpr int most_reduction = 8;
constexpr double seconds_to_rest = 0.12;
// While the scene is still, loading is a better use of the time than drawing.
constexpr double seconds_between_drafts = 0.15;
// A quick frame that takes this long was misjudged.
constexpr double seconds_to_give_up = 0.5;

}  // namespace

View::View(bool slow) : full_frame_ms_(slow ? 16 * quick_frame_ms : 0) {}

void View::want(const Scene& scene, const DeviceSettings& device, glm::ivec2 size, double now) {
  if (scene == scene_ && device == device_ && size == size_) return;
  scene_ = scene;
  device_ = device;
  size_ = size;
  changed_at_ = now;
  stale_ = true;
}

void View::keep_pace_with(View& other) {
  full_frame_ms_ = other.full_frame_ms_ = std::max(full_frame_ms_, other.full_frame_ms_);
}

bool View::finished() const {
  return !stale_ && !under_way_ && shown_->reduction == 1 && !canvas_.stats().is_draft &&
         (scene_.refine <= 1 || shown_->refinement >= scene_.refine);
}

bool View::waiting(double now) const { return !stale_ && !under_way_ && now - changed_at_ < seconds_to_rest; }

std::optional<View::Plan> View::next_plan(double now, bool measuring) const {
  const auto reduction =
      static_cast<int>(std::clamp<double>(std::ceil(std::sqrt(full_frame_ms_ / quick_frame_ms)), 1, most_reduction));
  if (stale_) return Plan{reduction, 0, true, now, false};
  // With fewer pixels than this, the sharpening would not be seen.
  if (canvas_.stats().sharpens && reduction <= 2) return Plan{reduction, 0, false, now, false};
  if (measuring && (shown_->reduction == 1 || !waiting(now))) return Plan{};
  if (finished() || waiting(now)) return std::nullopt;
  const bool goes_on = scene_.traces_paths() && shown_->refinement > 0;
  const int paths =
      goes_on ? next_paths(shown_->paths, canvas_.stats().frame_ms, quick_frame_ms, scene_.refine - shown_->refinement)
              : 1;
  return Plan{.refinement = scene_.refine > 1 ? shown_->refinement + paths : 0, .paths = paths};
}

bool View::advance(Renderer& renderer, double budget_ms, double now, std::optional<gpu::Api> measure_on) {
  // A quick frame is finished even if it is out of date, or a camera that keeps moving would never be shown.
  if (under_way_ && stale_ && !under_way_->first) under_way_.reset();
  if (under_way_ && stale_ && under_way_->reduction < most_reduction && now - under_way_->began > seconds_to_give_up) {
    full_frame_ms_ = 1e3 * seconds_to_give_up * under_way_->reduction * under_way_->reduction;
    under_way_.reset();
  }
  if (!under_way_) {
    const bool may_load = !stale_ && canvas_.stats().sharpens && now - shown_->began < seconds_between_drafts;
    if (may_load && renderer.load(canvas_, budget_ms)) return false;
    under_way_ = next_plan(now, measure_on.has_value());
    if (!under_way_) return false;
    stale_ = false;
    DeviceSettings device = device_;
    if (measure_on) device.backend = choice_of(*measure_on);
    const glm::ivec2 size = (size_ + under_way_->reduction - 1) / under_way_->reduction;
    renderer.start(scene_, device,
                   {.size = size,
                    .refinement = under_way_->refinement,
                    .paths = under_way_->paths,
                    .reduction = under_way_->reduction,
                    .waits = under_way_->waits,
                    .marks_gaps = true},
                   canvas_);
  }
  if (!renderer.advance(canvas_, budget_ms)) return false;
  shown_ = under_way_;
  under_way_.reset();
  full_frame_ms_ = canvas_.stats().kernel_ms * shown_->reduction * shown_->reduction / shown_->paths;
  return true;
}

ViewStatus View::status() const {
  const bool behind = stale_ || (under_way_ && under_way_->first);
  if (!shown_) return {.behind = behind, .loading = canvas_.loading()};
  return {canvas_.stats(), shown_->reduction, shown_->refinement, behind, canvas_.loading()};
}

std::optional<glm::dvec3> View::pick(glm::vec2 pixel) const {
  if (!shown_) return std::nullopt;
  const glm::ivec2 drawn = canvas_.picture().spec().size;
  return canvas_.pick(glm::clamp(glm::ivec2(pixel * glm::vec2(drawn) / glm::vec2(size_)), glm::ivec2(0), drawn - 1));
}

}  // namespace splinecast::ui
