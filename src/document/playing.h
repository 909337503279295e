// Moving a scene's layers through time.
#pragma once

#include <glm/vec2.hpp>

#include "scene/scene.h"

namespace splinecast {

// A frame's place is its channel and its time.
glm::ivec2 chosen_place(const ReadOptions& options, const GridInfo& grid);
void choose_place(ReadOptions& options, const GridInfo& grid, glm::ivec2 place);
// The numbers of channels and of times.
glm::ivec2 place_counts(const GridInfo& grid);

// Playing runs along time or, where no layer has times, along the frames of a first layer that is its file's only one.
struct Timeline {
  Timeline(const Scene& scene, const LayerVolumes& volumes);

  int count = 1;
  int shown = 0;
  bool is_time = false;
  double step = 0;  // in seconds; 0 where unknown
};

// To a place on the Timeline. A layer with fewer times stays at its last. The looks do not change.
void move_to(Scene& scene, const LayerVolumes& volumes, int place);

}  // namespace splinecast
