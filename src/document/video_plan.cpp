#include "document/video_plan.h"

#include "document/playing.h"
#include "scene/camera.h"
#include "scene/keyframes.h"

namespace splinecast {

int VideoPlan::usual_frames(const Movie& movie, int times, int frames_per_second) const {
  if (plays && !follows_keyframes && !movie.seconds) return times;
  return std::max(static_cast<int>(std::lround(seconds_of(movie) * frames_per_second)), 2);
}

LoadedScene VideoPlan::frame(const LoadedScene& loaded, int number, const Progress& progress) const {
  LoadedScene shown{loaded.scene, loaded.device, loaded.volumes};
  Scene& scene = shown.scene;
  if (follows_keyframes)
    scene = scene_at(scene, loaded.movie.keyframes, *loaded.volumes[0], number / std::max(frames - 1.0, 1.0));
  // The last frame of a turn leads on to the first.
  if (orbits) scene.camera = orbited(scene.camera, 360.0 * number / frames);
  if (plays)
    move_to(scene, loaded.volumes, static_cast<int>(int64_t{number} * Timeline(scene, loaded.volumes).count / frames));
  if (sources_of(scene) != sources_of(loaded.scene))
    shown.volumes = volumes_of(loaded.reader->read(sources_of(scene), progress));
  return shown;
}

}  // namespace splinecast
