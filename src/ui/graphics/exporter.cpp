#include "ui/graphics/exporter.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "io/images/picture.h"
#include "scene/camera.h"

namespace splinecast::ui {

Exporter::Exporter(Renderer& renderer, const Workspace& work, const action::Export& job)
    : job_(job),
      loaded_{work.document.scene, work.devices.in_use(work.document).device, work.document.volumes()},
      first_camera_(work.document.scene.camera),
      composer_(renderer) {
  loaded_.scene.transparent = job.transparent;
  FileGuard guard = work.document.guard();
  if (job.orbit_frames == 0) {
    guard.add_output(job.path);
    return;
  }
  video_.emplace(job.path, job.size, job.frames_per_second);
  for (const auto& file : video_->files(job.orbit_frames)) guard.add_output(file);
}

void Exporter::write(const Image& picture, bool last) {
  if (video_) {
    video_->add(picture);
    if (last && !abandoned_) video_->commit();
    return;
  }
  write_png(job_.path, picture, Progress([this](double /*share*/) {
              if (abandoned_) throw Error("cancelled", Error::Kind::cancelled);
            }));
}

bool Exporter::advance(double budget_ms) {
  if (writing_.valid()) {
    if (writing_.wait_for(std::chrono::duration<double, std::milli>(budget_ms)) != std::future_status::ready)
      return false;
    writing_.get();
    if (frames_drawn_ == frames()) return true;
  }
  if (!std::exchange(drawing_, true)) {
    if (frames_drawn_ > 0) loaded_.scene.camera = orbited(first_camera_, 360.0 * frames_drawn_ / frames());
    composer_.start(loaded_, job_.size);
  }
  if (!composer_.advance(budget_ms)) return false;
  drawing_ = false;
  writing_ =
      std::async(std::launch::async, &Exporter::write, this, composer_.take_picture(), ++frames_drawn_ == frames());
  return false;
}

Task Exporter::task() const {
  return {"Saving " + printable(std::filesystem::path(job_.path).filename().string()),
          (frames_drawn_ + (drawing_ ? composer_.share_done() : 0)) / frames(), true};
}

std::string Exporter::what_was_saved() const {
  if (!video_) return job_.path;
  const bool fell_back = is_video(job_.path) && !video_->writes_video();
  return video_->description() + (fell_back ? ", as pictures, because ffmpeg is not installed" : "");
}

}  // namespace splinecast::ui
