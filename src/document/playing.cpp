#include "document/playing.h"

#include <algorithm>

#include "data/frame_choice.h"

namespace splinecast {

glm::ivec2 chosen_place(const ReadOptions& options, const GridInfo& grid) {
  return place_of(grid, chosen_frames(grid, options).front());
}

glm::ivec2 place_counts(const GridInfo& grid) {
  const int times = grid.count(FrameAxis::Kind::time);
  return {grid.frames() / times, times};
}

void choose_place(ReadOptions& options, const GridInfo& grid, glm::ivec2 place) {
  options.frame = 0;
  options.channel = place_counts(grid).x > 1 ? std::to_string(place.x) : "";
  options.time = place_counts(grid).y > 1 ? std::optional(place.y) : std::nullopt;
}

Timeline::Timeline(const Scene& scene, const LayerVolumes& volumes) {
  const auto longest =
      std::ranges::max_element(volumes, {}, [](const auto& volume) { return place_counts(*volume).y; });
  const Volume& grid = **longest;
  const glm::ivec2 place = chosen_place(scene.layers[longest - volumes.begin()].source.options, grid);
  const auto shares_file = [&](const Layer& layer) { return layer.source.input == scene.first().source.input; };
  is_time = place_counts(grid).y > 1;
  if (is_time) {
    count = place_counts(grid).y;
    shown = place.y;
    step = std::ranges::find(grid.axes, FrameAxis::Kind::time, &FrameAxis::kind)->step;
  } else if (std::ranges::count_if(scene.layers, shares_file) == 1) {
    count = grid.frames();
    shown = place.x;
  }
}

void move_to(Scene& scene, const LayerVolumes& volumes, int place) {
  const Timeline timeline(scene, volumes);
  if (!timeline.is_time && timeline.count > 1) choose_place(scene.first().source.options, *volumes[0], {place, 0});
  for (size_t i = 0; i < scene.layers.size(); ++i) {
    const Volume& grid = *volumes[i];
    ReadOptions& options = scene.layers[i].source.options;
    const int times = place_counts(grid).y;
    if (times > 1) choose_place(options, grid, {chosen_place(options, grid).x, std::clamp(place, 0, times - 1)});
  }
}

}  // namespace splinecast
