#include "io/volumes/layout.h"

#include <cmath>

#include "base/error.h"
#include "io/input_limits.h"

namespace splinecast::io {

uint64_t Layout::value_count() const {
  if (std::min({dims.x, dims.y, dims.z}) < 1) {
    fail("a grid of {} x {} x {} is empty: each axis needs at least one sample", dims.x, dims.y, dims.z);
  }
  if (std::max({dims.x, dims.y, dims.z}) > max_axis_samples) {
    fail("a grid of {} x {} x {} passes the limit of {} samples an axis", dims.x, dims.y, dims.z, max_axis_samples);
  }
  double frame_count = 1;
  for (const int64_t count : frames) frame_count *= static_cast<double>(std::max<int64_t>(count, 0));
  if (frame_count < 1 || frame_count > max_frames)
    fail("{} frames are outside the limits of 1 to {}", frame_count, max_frames);
  const double count = frame_count * static_cast<double>(dims.x * dims.y * dims.z);
  if (count > max_stored_values) {
    fail("{} x {} x {} samples in {} frames pass the limit of {} in all", dims.x, dims.y, dims.z, frame_count,
         max_stored_values);
  }
  return static_cast<uint64_t>(count);
}

void Layout::add_axis(size_t level, FrameAxis::Kind kind, int64_t count, std::vector<std::string> names, double step,
                      std::vector<glm::dvec3> colours) {
  if (count < 1 || count > max_frames / frames[level]) {
    fail("an axis of {} frames is outside the limits of 1 to {} in all", count, max_frames);
  }
  frames[level] *= count;
  if (std::ssize(names) != count) names.clear();
  if (count == 1) return;
  if (kind == FrameAxis::Kind::channel && !names.empty() && names == colour_names(count)) {
    colours = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    colours.resize(count, glm::dvec3(1));
  }
  if (std::ssize(colours) != count) colours.clear();
  axes.push_back(
      {kind, static_cast<int>(count), std::move(names), std::isnormal(step) ? std::abs(step) : 0, std::move(colours)});
}

void Layout::add_complex_or_colour(int count, GridInfo& info) {
  if (count != 2) return add_axis(within_voxel, FrameAxis::Kind::channel, count, colour_names(count));
  add_axis(within_voxel, FrameAxis::Kind::component, 2, {"real", "imaginary"});
  info.warnings.emplace_back("the values are complex: even frames are real parts, odd ones imaginary");
}

std::vector<std::string> colour_names(int64_t count) {
  std::vector<std::string> names{"red", "green", "blue", "alpha"};
  names.resize(count == 3 || count == 4 ? count : 0);
  return names;
}

}  // namespace splinecast::io
