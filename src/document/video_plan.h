// What each frame of a video shows.
#pragma once

#include "document/load.h"

namespace splinecast {

constexpr int most_video_frames = 10000;

// The three may be combined.
struct VideoPlan {
  bool orbits = false;  // one turn about the up axis
  bool follows_keyframes = false;
  bool plays = false;  // through the times
  int frames = 1;

  // As many as the movie's seconds hold, or else one for each time.
  int usual_frames(const Movie& movie, int times, int frames_per_second) const;
  // It reads the volumes of other times.
  LoadedScene frame(const LoadedScene& loaded, int number, const Progress& progress = {}) const;
};

}  // namespace splinecast
