#include "ui/graphics/pane_views.h"

#include <algorithm>
#include <utility>

#include "figure/annotations.h"
#include "figure/surroundings.h"
#include "ui/model/edits.h"
#include "ui/shell/imgui_versions.h"
#include "ui/widgets/painter.h"

namespace splinecast::ui {

PaneViews::PaneViews(gpu::Device& device) : device_(device), renderer_(device) {}

void PaneViews::start_again() {
  for (View& view : views_) view.start_again();
  if (right_) right_->view.start_again();
}

void PaneViews::follow(Workspace& work) {
  const bool slow = work.devices.hardware[work.method().api].software;
  const bool new_volumes = volumes_ != work.document.volumes();
  if (new_volumes) {
    volumes_ = work.document.volumes();
    renderer_.set_volumes(volumes_);
    annotated_.reset();
    for (Cover& cover : covers_) cover.size = {};
  }
  const Comparison::View comparison = work.lab.comparison.view;
  const bool new_side = comparison != Comparison::View::off && !right_;
  if (comparison == Comparison::View::off) right_.reset();
  if (new_side) right_.emplace(device_, slow);
  if (right_ && (new_side || new_volumes)) right_->renderer.set_volumes(volumes_);
  if (new_volumes || alternating_ != work.lab.alternate || comparison_ != comparison) start_again();
  alternating_ = work.lab.alternate;
  comparison_ = comparison;

  auto [scene, device, movie] = work.devices.in_use(work.document);
  scene.transparent = false;  // the screen has no alpha
  if (comparison == Comparison::View::difference) scene.refine = 1;
  validate(scene);
  work.view.panes = lay_out(scene, volumes_, work.view.rect.size());

  // While the two take turns, they share the camera's way too.
  Setup measured{without_figure(work.view.panes[0].scene), device};
  measured.device.backend = BackendChoice::automatic;
  if (alternating_) measured.scene.camera = measured_.first.scene.camera;
  const std::pair present_work(measured, work.view.panes[0].size);
  if (std::exchange(measured_, present_work) != present_work || new_volumes) work.lab.meter.change_work();

  while (views_.size() > work.view.panes.size()) views_.pop_back();
  while (views_.size() < work.view.panes.size()) views_.emplace_back(slow);
  for (size_t i = 0; i < views_.size(); ++i)
    views_[i].want(work.view.panes[i].scene, device, work.view.panes[i].size, work.now);
  if (right_) {
    const Setup right = work.lab.comparison.right.applied_to({work.view.panes[0].scene, device});
    right_->view.want(right.scene, right.device, work.view.panes[0].size, work.now);
    right_->view.keep_pace_with(views_[0]);
  }
}

bool PaneViews::advance_main_view(Workspace& work, double budget_ms) {
  std::optional<gpu::Api> measure_on;
  if (alternating_) measure_on = work.view.status.stats ? gpu::other(work.view.status.stats->api) : work.method().api;
  const bool drawn = views_[0].advance(renderer_, budget_ms, work.now, measure_on);
  work.view.status = views_[0].status();
  if (!drawn) return false;

  const FrameStats& stats = *work.view.status.stats;
  work.lab.meter.record({stats, work.view.status.reduction, work.view.status.refinement}, work.now);
  if (work.view.status.behind && !alternating_) work.lab.meter.change_work();
  if (std::exchange(notice_, stats.notice) != stats.notice && !notice_.empty()) {
    work.notices.add(Notice::Level::warning, notice_);
  }
  if (stats.particle_energy) {
    constexpr size_t most_energies = 2000;
    std::vector<glm::dvec3>& energies = work.playback.energies;
    const double time = work.document.scene.particles.steps * work.document.scene.particles.dt;
    if (!energies.empty() && time < energies.back().x) energies.clear();
    if (energies.size() >= most_energies) energies.erase(energies.begin());
    if (energies.empty() || time > energies.back().x) energies.emplace_back(time, *stats.particle_energy);
  }
  return true;
}

void PaneViews::compare_sides(Workspace& work) {
  const ViewStatus& left = work.view.status;
  const ViewStatus& right = work.lab.comparison.right_status;
  if (!left.stats || !right.stats || left.behind || right.behind) return;
  const Image a = views_[0].canvas().read();
  const Image b = right_->view.canvas().read();
  if (a.size != b.size) return;
  work.lab.comparison.difference = picture_difference(a, b);
  right_->difference.upload(difference_picture(a, b, work.lab.comparison.difference->max_error));
}

bool PaneViews::advance(Workspace& work, double budget_ms) {
  follow(work);
  bool drawn = advance_main_view(work, budget_ms);
  if (right_) {
    drawn |= right_->view.advance(right_->renderer, budget_ms, work.now);
    work.lab.comparison.right_status = right_->view.status();
    // Reading both pictures back would slow a split view that is still changing.
    if (drawn && comparison_ == Comparison::View::split) work.lab.comparison.difference.reset();
    if (drawn && (comparison_ == Comparison::View::difference || (views_[0].finished() && right_->view.finished())))
      compare_sides(work);
  }
  for (size_t i = 1; i < views_.size(); ++i) drawn |= views_[i].advance(renderer_, budget_ms / 3, work.now);
  return answer_picks(work) || drawn;
}

bool PaneViews::finished() const {
  return !alternating_ && picks_.empty() && (!right_ || right_->view.finished()) &&
         std::all_of(views_.begin(), views_.end(), [](const View& view) { return view.finished(); });
}

bool PaneViews::waiting(double now) const {
  const auto idle = [now](const View& view) { return view.finished() || view.waiting(now); };
  return !alternating_ && (!right_ || idle(right_->view)) && std::all_of(views_.begin(), views_.end(), idle);
}

void PaneViews::pick(const action::Pick& pick) {
  if (!picks_.empty() && picks_.back().purpose == pick.purpose && pick.purpose != action::Pick::For::measurement)
    picks_.pop_back();
  picks_.push_back(pick);
}

bool PaneViews::answer_picks(Workspace& work) {
  if (picks_.empty() || !views_[0].between_frames()) return false;
  for (const action::Pick& pick : std::exchange(picks_, {}))
    use_pick(work.document.scene, work.view, work.playback, pick, views_[0].pick(pick.pixel));
  return true;
}

void PaneViews::show(const Workspace& work, glm::ivec2 framebuffer) {
  screen_.clear(framebuffer);
  for (size_t i = 0; i < std::min(views_.size(), work.view.panes.size()); ++i) {
    const glm::vec2 low = work.view.rect.low + glm::vec2(work.view.panes[i].origin);
    const Rect rect{low, low + glm::vec2(work.view.panes[i].size)};
    const auto show_view = [&](const View& view, Rect clip) {
      const gpu::Texture& picture = view.canvas().picture();
      if (!picture) return;
      // OpenCL may hold it, in a frame that waits for the compiler.
      device_.backend(gpu::Api::gl).take(picture);
      screen_.copy(device_.gl_name(picture), picture.spec().size, rect, clip);
    };
    if (i == 0 && comparison_ == Comparison::View::difference && right_ && right_->difference.size().x > 0) {
      screen_.copy(right_->difference.gl_name(), right_->difference.size(), rect, rect);
      continue;
    }
    show_view(views_[i], rect);
    if (i == 0 && comparison_ == Comparison::View::split && right_) {
      show_view(right_->view, {rect.at({work.lab.comparison.divider, 0}), rect.high});
    }
  }
}

void PaneViews::show_annotations(const Workspace& work) {
  if (work.view.panes.empty() || !work.document.is_open() || !work.view.status.failure.empty()) return;
  const glm::ivec2 size = work.view.rect.size();
  if (annotated_ != work.document.scene || annotated_size_ != size) {
    annotated_ = work.document.scene;
    annotated_size_ = size;
    patch_origins_.clear();
    Scene opaque = work.document.scene;
    opaque.transparent = false;
    for (const Patch& patch : annotate(opaque, work.document.volumes(), size)) {
      if (patches_.size() == patch_origins_.size()) patches_.emplace_back();
      patches_[patch_origins_.size()].upload(patch.image);
      patch_origins_.push_back(patch.origin);
    }
  }
  const auto show_sprite = [&](const Sprite& sprite, glm::ivec2 origin) {
    const glm::vec2 low = work.view.rect.low + glm::vec2(origin);
    ImGui::GetBackgroundDrawList()->AddImage(texture_id(sprite.gl_name()), im(low), im(low + glm::vec2(sprite.size())));
  };
  for (size_t i = 0; i < work.view.panes.size(); ++i) {
    const Pane& pane = work.view.panes[i];
    Cover& cover = i < covers_.size() ? covers_[i] : covers_.emplace_back();
    if (cover.scene != pane.scene || cover.size != pane.size) {
      cover.scene = pane.scene;
      cover.size = pane.size;
      const std::optional<Patch> patch = cover_of_surroundings(pane, volumes_);
      cover.is_shown = patch.has_value();
      if (patch) cover.sprite.upload(patch->image);
    }
    if (cover.is_shown) show_sprite(cover.sprite, pane.origin);
  }
  for (size_t i = 0; i < patch_origins_.size(); ++i) show_sprite(patches_[i], patch_origins_[i]);
}

}  // namespace splinecast::ui
