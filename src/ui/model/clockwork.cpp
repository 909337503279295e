#include "ui/model/clockwork.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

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
    work.scene.source.options.frame = (work.scene.source.options.frame + 1) % work.volume.volume->frames;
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

void Clockwork::follow_measurements(Workspace& work) {
  Measurements& results = work.measurements;
  const FieldOptions& field = work.scene.field;
  const Measured wanted{work.volume.volume, work.overlay.volume, field, results.point, results.line};
  if (wanted == measured_ || !work.volume) return;
  measured_ = wanted;

  const Volume& volume = *work.volume.volume;
  if (results.point) results.reading = read_field(volume, field.filter, field.edges, *results.point);
  results.overlay_value.reset();
  if (results.point && work.overlay) {
    const Volume& overlay = *work.overlay.volume;
    Edges edges;
    edges.fill(overlay.periodic ? Edge::periodic : Edge::natural);
    const glm::dvec3 there = world_from_other_world(overlay, volume) * glm::dvec4(*results.point, 1);
    results.overlay_value = read_field(overlay, work.scene.overlay.filter, edges, there).value;
  }

  results.profiles.clear();
  if (!results.line || results.line->front() == results.line->back()) return;
  for (const Filter filter : {Filter::linear, field.filter == Filter::linear ? Filter::cubic : field.filter}) {
    results.profiles.push_back(read_profile(volume, filter, field.edges, results.line->front(), results.line->back()));
  }
}

}  // namespace splinecast::ui
