#include "ui/model/clockwork.h"

#include <algorithm>
#include <cmath>

namespace splinecast::ui {

bool Clockwork::running(const Workspace& work) {
  const bool particles = work.playback.particles && work.scene.particles.count > 0;
  return work.drawable() && (work.motion.moving() || work.flight != glm::dvec3(0) || work.playback.frames || particles);
}

void Clockwork::advance(Workspace& work) {
  constexpr double flying_speed = 0.6;  // sizes of the scene a second
  const double seconds = last_time_ ? work.now - *last_time_ : 1.0 / 60;
  last_time_ = work.now;
  if (!running(work)) return last_time_.reset();

  work.motion.fly(work.flight * flying_speed * std::min(seconds, 1.0));
  work.motion.advance(work.scene.camera, work.scene_size(), seconds);

  // Frames and particles wait for the picture, so a slow device shows them slowly, not in jumps.
  Playback& playback = work.playback;
  const bool caught_up = !work.status.behind && work.volume.source == work.scene.source;
  if (playback.frames && caught_up && work.now >= next_frame_time_) {
    work.scene.source.options.frame = (work.scene.source.options.frame + 1) % work.volume.volume->frames();
    next_frame_time_ = std::max(next_frame_time_ + 1 / playback.frames_per_second, work.now);
  }
  if (playback.particles && work.scene.particles.count > 0) {
    steps_owed_ = std::min(steps_owed_ + playback.steps_per_second * seconds, 1 + playback.steps_per_second / 10);
    const double steps = caught_up ? std::floor(steps_owed_) : 0;
    work.scene.particles.steps += static_cast<int>(steps);
    steps_owed_ -= steps;
  }
  if (!running(work)) last_time_.reset();
}

}  // namespace splinecast::ui
