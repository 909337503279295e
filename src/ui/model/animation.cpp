#include "ui/model/animation.h"

#include <algorithm>
#include <cmath>

#include "document/playing.h"
#include "scene/box.h"
#include "scene/keyframes.h"
#include "ui/model/edits.h"

namespace splinecast::ui {

bool Animation::running(const Workspace& work) {
  const bool particles = work.playback.particles && work.document.scene.particles.count > 0;
  return work.document.is_open() && (work.view.motion.moving() || work.view.flight != glm::dvec3(0) ||
                                     work.playback.frames || work.playback.movie || particles);
}

void Animation::advance(Workspace& work) {
  constexpr double flying_speed = 0.6;  // sizes of the scene a second
  const double seconds = last_time_ ? work.now - *last_time_ : 1.0 / 60;
  last_time_ = work.now;
  if (!running(work)) return last_time_.reset();

  Scene& scene = work.document.scene;
  work.view.motion.fly(work.view.flight * flying_speed * std::min(seconds, 1.0));
  work.view.motion.advance(scene.camera, Box(scene, work.document.volume()).diagonal(), seconds);

  // Frames and particles wait for the picture, so a slow device shows them slowly, not in jumps.
  Playback& playback = work.playback;
  const Movie& movie = work.document.movie;
  if (movie.keyframes.size() < 2) playback.movie = false;
  if (playback.movie) {
    show_movie_at(work.document, playback, playback.movie_share + seconds / seconds_of(movie));
    playback.movie = playback.movie_share < 1;
  }
  if (Timeline(scene, work.document.volumes()).count < 2) playback.frames = false;
  const bool caught_up = !work.view.status.behind && work.document.volumes_are_current();
  if (playback.frames && caught_up && work.now >= next_frame_time_) {
    step_frame(work.document, 1);
    next_frame_time_ = std::max(next_frame_time_ + 1 / playback.frames_per_second, work.now);
  }
  if (playback.particles && scene.particles.count > 0) {
    steps_due_ = std::min(steps_due_ + playback.steps_per_second * seconds, 1 + playback.steps_per_second / 10);
    const double steps = caught_up ? std::floor(steps_due_) : 0;
    scene.particles.steps += static_cast<int>(steps);
    steps_due_ -= steps;
  }
  if (!running(work)) last_time_.reset();
}

}  // namespace splinecast::ui
