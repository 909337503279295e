// The scenes between a movie's keyframes.
#pragma once

#include "scene/scene.h"

namespace splinecast {

// A keyframe outlives edits to the list of layers. This gives it the layers of `scene`, with the look and the frame
// that it holds for each.
Scene with_layers_of(const Scene& scene, Scene keyframe);

// At `share` of the way from the first keyframe to the last, coming to rest at each. What has no values in between,
// such as the mode, changes half-way. The annotations, the measurements and the refinement stay those of `scene`.
// `first` is the first layer's grid.
Scene scene_at(const Scene& scene, std::span<const Scene> keyframes, const GridInfo& first, double share);

// As `movie` says, or by its number of keyframes.
inline double seconds_of(const Movie& movie) {
  return movie.seconds.value_or(3 * std::max(static_cast<double>(movie.keyframes.size()) - 1, 1.0));
}

}  // namespace splinecast
