// Moving a document's layers through time.
#include <algorithm>

#include "data/frame_choice.h"
#include "document/edits.h"

namespace splinecast {
namespace {

size_t layer_with_most_times(const Document& document) {
  size_t longest = 0;
  for (size_t i = 1; i < document.scene.layers.size(); ++i) {
    if (place_counts(document.volume(i)).y > place_counts(document.volume(longest)).y) longest = i;
  }
  return longest;
}

}  // namespace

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

int time_count(const Document& document) { return place_counts(document.volume(layer_with_most_times(document))).y; }

int current_time(const Document& document) {
  const size_t layer = layer_with_most_times(document);
  return chosen_place(document.scene.layers[layer].source.options, document.volume(layer)).y;
}

void choose_time(Document& document, int time) {
  for (size_t i = 0; i < document.scene.layers.size(); ++i) {
    const Volume& grid = document.volume(i);
    ReadOptions& options = document.scene.layers[i].source.options;
    const int times = place_counts(grid).y;
    if (times > 1) choose_place(options, grid, {chosen_place(options, grid).x, std::clamp(time, 0, times - 1)});
  }
}

int played_count(const Document& document) {
  if (time_count(document) > 1) return time_count(document);
  const std::string& input = document.scene.first().source.input;
  const auto layers_of_file =
      std::ranges::count_if(document.scene.layers, [&](const Layer& layer) { return layer.source.input == input; });
  return layers_of_file == 1 ? document.volume().frames() : 1;
}

void step_frame(Document& document, int by) {
  const int count = played_count(document);
  const auto stepped = [&](int place) { return ((place + by) % count + count) % count; };
  if (time_count(document) > 1) return choose_time(document, stepped(current_time(document)));
  ReadOptions& options = document.scene.first().source.options;
  if (count > 1) choose_place(options, document.volume(), {stepped(chosen_place(options, document.volume()).x), 0});
}

}  // namespace splinecast
