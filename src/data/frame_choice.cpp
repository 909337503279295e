#include "data/frame_choice.h"

#include "base/numbers.h"
#include "base/text.h"
#include "base/words.h"

namespace splinecast {
namespace {

void check_within(std::string_view what, long long number, int count) {
  if (number >= 0 && number < count) return;
  fail("there is no {} {}: {}", what, number,
       count == 1 ? fmt::format("the only {} is 0", what) : fmt::format("the {}s are 0 to {}", what, count - 1));
}

// A small number counts from 0. Channels are also named after wavelengths, such as 488.
int channel_number(const GridInfo& grid, const std::string& text) {
  const std::vector<std::string> names = channel_names(grid);
  const auto number = parse_integer(text);
  if (number && *number >= 0 && *number < std::ssize(names)) return static_cast<int>(*number);
  const std::vector<std::string_view> views(names.begin(), names.end());
  if (const auto found = find_name(views, trim(text))) return static_cast<int>(*found);
  if (number) check_within("channel", *number, static_cast<int>(names.size()));
  fail("there is no channel {}: the channels are {}", excerpt(text), joined(views, ", "));
}

}  // namespace

glm::ivec2 place_of(const GridInfo& grid, int frame) {
  glm::ivec2 place(0);
  glm::ivec2 stride(1);
  for (const FrameAxis& axis : grid.axes) {
    const int side = axis.kind == FrameAxis::Kind::time ? 1 : 0;
    place[side] += frame % axis.count * stride[side];
    stride[side] *= axis.count;
    frame /= axis.count;
  }
  return place;
}

std::vector<std::string> channel_names(const GridInfo& grid) {
  std::vector<std::string> names(grid.frames() / grid.count(FrameAxis::Kind::time));
  for (size_t channel = 0; channel < names.size(); ++channel) {
    size_t rest = channel;
    for (const FrameAxis& axis : grid.axes) {
      if (axis.kind == FrameAxis::Kind::time || (axis.count == 1 && axis.names.empty())) continue;
      const size_t place = rest % axis.count;
      rest /= axis.count;
      if (!names[channel].empty()) names[channel] += ' ';
      names[channel] += axis.names.empty() ? std::to_string(place) : axis.names[place];
    }
    if (names[channel].empty()) names[channel] = std::to_string(channel);
  }
  return names;
}

std::vector<int> chosen_frames(const GridInfo& grid, const ReadOptions& options) {
  if (options.frame != 0) {
    if (options.time || !options.channel.empty()) fail_usage("give either --frame, or --channel and --time");
    check_within("frame", options.frame, grid.frames());
    return {options.frame};
  }
  if (options.time) check_within("time", *options.time, grid.count(FrameAxis::Kind::time));
  const int channel = options.channel.empty() ? -1 : channel_number(grid, options.channel);
  std::vector<int> frames;
  for (int frame = 0; frame < grid.frames(); ++frame) {
    const glm::ivec2 place = place_of(grid, frame);
    if ((channel < 0 || place[0] == channel) && place[1] == options.time.value_or(place[1])) frames.push_back(frame);
  }
  return frames;
}

}  // namespace splinecast
