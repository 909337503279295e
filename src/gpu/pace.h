// Cutting work into launches that are short on any GPU.
#pragma once

#include <algorithm>
#include <glm/vec3.hpp>

namespace splinecast::gpu {

// How much work one launch may hold, learnt from launches that were timed. The unit of work is the user's.
class Pace {
 public:
  // Far below the time at which a driver resets the GPU: 0.64 s in i915, and 2 s or more elsewhere.
  static constexpr double launch_ms = 100;

  // `first_limit` should be brief on the slowest GPU.
  explicit Pace(double first_limit) : limit_(first_limit) {}

  double limit() const { return limit_; }

  // `planned` work took `ms`, and at least `done` of it was not skipped. Only that part proves a higher rate.
  void record(double planned, double done, double ms) {
    if (ms > launch_ms) limit_ = std::min(limit_, planned * launch_ms / ms);
    // A short launch says little about a much longer one, whose items may cost more.
    constexpr double most_growth = 8;
    limit_ = std::max(limit_, std::min(done * launch_ms / std::max(ms, 1e-3), most_growth * planned));
  }

 private:
  double limit_;
};

// A box within a grid of work-groups, patches or texels.
struct Part {
  glm::ivec3 first{0};
  glm::ivec3 count{0};

  size_t size() const { return static_cast<size_t>(count.x) * count.y * count.z; }
};

// The largest box of at most `most` cells that follows the first `done` cells of `grid`, x fastest.
inline Part next_part(glm::ivec3 grid, size_t done, size_t most) {
  const size_t row = grid.x;
  const size_t plane = row * grid.y;
  const glm::ivec3 first(done % row, done % plane / row, done / plane);
  const glm::vec<3, size_t> left = grid - first;
  if (first.x > 0 || most < row) return {first, {std::min(most, left.x), 1, 1}};
  if (first.y > 0 || most < plane) return {first, {grid.x, std::min(most / row, left.y), 1}};
  return {first, {grid.x, grid.y, std::min(most / plane, left.z)}};
}

}  // namespace splinecast::gpu
