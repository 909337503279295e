#include "ui/graphics/exporter.h"

#include "base/error.h"
#include "base/text.h"
#include "io/images/picture.h"

namespace splinecast::ui {

Exporter::Exporter(Renderer& renderer, const Workspace& work, const action::Export& job)
    : job_(job),
      loaded_{work.document.scene,     work.devices.in_use(work.document).device,
              work.document.volumes(), {},
              work.document.movie,     work.document.reader()},
      renderer_(renderer),
      composer_(renderer) {
  loaded_.scene.transparent = job.transparent;
  FileGuard guard = work.document.guard();
  if (job.video) video_.emplace(job.path, job.size, job.frames_per_second);
  for (const auto& file : video_ ? video_->files(frames()) : std::vector<std::filesystem::path>{job.path})
    guard.add_output(file);
  next_ = std::async(std::launch::async, &Exporter::write_and_go_on, this, Image(), 0);
}

Exporter::~Exporter() {
  abandoned_ = true;
  renderer_.set_volumes(loaded_.volumes);
}

LoadedScene Exporter::write_and_go_on(const Image& picture, int next) {
  const Progress progress([this](double /*share*/) {
    if (abandoned_) throw Error("cancelled", Error::Kind::cancelled);
  });
  if (next > 0) video_ ? video_->add(picture) : write_png(job_.path, picture, progress);
  if (next < frames()) return job_.video.value_or(VideoPlan()).frame(loaded_, next, progress);
  if (video_ && !abandoned_) video_->commit();
  return {};
}

bool Exporter::advance(double budget_ms) {
  if (next_.valid()) {
    if (next_.wait_for(std::chrono::duration<double, std::milli>(budget_ms)) != std::future_status::ready) return false;
    const LoadedScene shown = next_.get();
    if (frames_drawn_ == frames()) return true;
    renderer_.set_volumes(shown.volumes);
    composer_.start(shown, job_.size);
  }
  if (composer_.advance(budget_ms))
    next_ = std::async(std::launch::async, &Exporter::write_and_go_on, this, composer_.take_picture(), ++frames_drawn_);
  return false;
}

Task Exporter::task() const {
  return {"Saving " + printable(std::filesystem::path(job_.path).filename().string()),
          (frames_drawn_ + (next_.valid() ? 0 : composer_.share_done())) / frames(), true};
}

std::string Exporter::what_was_saved() const {
  if (!video_) return job_.path;
  const bool fell_back = is_video(job_.path) && !video_->writes_video();
  return video_->description() + (fell_back ? ", as pictures, because ffmpeg is not installed" : "");
}

}  // namespace splinecast::ui
