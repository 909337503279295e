#include "spline/holes.h"

#include <cmath>
#include <glm/common.hpp>
#include <mutex>

#include "platform/parallel.h"
#include "spline/host_kernels.h"

namespace splinecast {
namespace {

// The prefilter forgets within this many samples, so deeper ones may have any value.
constexpr int filled_layers = 12;
constexpr uint8_t deep = 255;

// The one nearest 0, or 0 where they differ in sign. It keeps a ramp's slope, and gives a step none.
template <typename T>
T gentlest(T a, T b, T c) {
  return std::max(std::min({a, b, c}), T{0}) + std::min(std::max({a, b, c}), T{0});
}

}  // namespace

template <typename T>
size_t Holes<T>::padded_index(glm::ivec3 sample) const {
  const glm::ivec3 at = sample + padding_;
  return (static_cast<size_t>(at.z) * size_.y + at.y) * size_.x + at.x;
}

template <typename T>
glm::ivec3 Holes<T>::sample_at(size_t index) const {
  return glm::ivec3(index % size_.x, index / size_.x % size_.y, index / size_.x / size_.y) - padding_;
}

template <typename T>
std::optional<size_t> Holes<T>::neighbour(glm::ivec3 sample, int side, int distance) const {
  const int axis = side / 2;
  int& place = sample[axis];
  place += side % 2 == 0 ? -distance : distance;
  if (place < 0 || place >= dims_[axis]) {
    if (edges_[axis] != Edge::periodic) return std::nullopt;
    place = (place % dims_[axis] + dims_[axis]) % dims_[axis];
  }
  return padded_index(sample);
}

// The mean of the best guesses: lines that go on from four known samples, or else the known neighbours themselves.
template <typename T>
T Holes<T>::estimate(const SplineGridOf<T>& grid, size_t index, int layer) const {
  const glm::ivec3 sample = sample_at(index);
  glm::dvec2 from_lines(0), from_neighbours(0);  // sum and count
  for (int side = 0; side < 6; ++side) {
    std::array<T, 4> line{};
    int known = 0;
    for (; known < 4; ++known) {
      const auto next = neighbour(sample, side, known + 1);
      if (!next || layers_[*next] >= layer) break;
      line[known] = grid.coefficients[*next];
    }
    if (known > 0) from_neighbours += glm::dvec2(line[0], 1);
    if (known == 4)
      from_lines += glm::dvec2(line[0] + gentlest(line[0] - line[1], line[1] - line[2], line[2] - line[3]), 1);
  }
  const glm::dvec2 best = from_lines.y > 0 ? from_lines : from_neighbours;
  return static_cast<T>(best.x / best.y);
}

template <typename T>
Holes<T>::Holes(SplineGridOf<T>& grid, Edges edges, Interval range)
    : size_(grid.size),
      padding_(grid.padding),
      dims_(grid.size - 2 * padding_),
      edges_(edges),
      layers_(voxel_count(size_)) {
  // The rim of the data is extrapolated only where its walls are.
  const bool extrapolates = std::ranges::count(edges, Edge::natural) > 0;
  const T low = extrapolates ? -INFINITY : static_cast<T>(range.low);
  const T high = extrapolates ? INFINITY : static_cast<T>(range.high);
  const auto each_sample = [&](size_t z, const auto& work) {
    for (int y = 0; y < dims_.y; ++y) {
      size_t index = padded_index({0, y, z});
      for (int x = 0; x < dims_.x; ++x) work(glm::ivec3(x, y, z), index++);
    }
  };
  parallel_for(dims_.z, 1, [&](size_t z, size_t /*end*/) {
    each_sample(z, [&](glm::ivec3 /*sample*/, size_t index) {
      if (!std::isnan(grid.coefficients[index])) return;
      layers_[index] = deep;
      grid.coefficients[index] = static_cast<T>(std::clamp(0.0, range.low, range.high));
    });
  });

  std::vector<size_t> front;
  std::mutex adding;
  parallel_for(dims_.z, 1, [&](size_t z, size_t /*end*/) {
    std::vector<size_t> found;
    each_sample(z, [&](glm::ivec3 sample, size_t index) {
      for (int side = 0; side < 6 && layers_[index] == deep; ++side) {
        if (layers_[neighbour(sample, side, 1).value_or(index)] == 0) return found.push_back(index);
      }
    });
    const std::scoped_lock lock(adding);
    front.insert(front.end(), found.begin(), found.end());
  });
  for (const size_t index : front) layers_[index] = 1;

  // Each layer is filled from those before it, so the order within it does not matter.
  for (int layer = 1; layer <= filled_layers; ++layer) {
    parallel_for(front.size(), 1 << 12, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        grid.coefficients[front[i]] = std::clamp(estimate(grid, front[i], layer), low, high);
    });
    for (const size_t index : std::exchange(front, {})) {
      const glm::ivec3 sample = sample_at(index);
      for (int side = 0; side < 6; ++side) {
        const size_t next = neighbour(sample, side, 1).value_or(index);
        if (layers_[next] != deep) continue;
        layers_[next] = static_cast<uint8_t>(layer + 1);
        front.push_back(next);
      }
    }
  }
}

template <typename T>
void Holes<T>::mark(SplineGridOf<T>& grid) const {
  // A coefficient in the padding takes the mark of the sample across the cell, or of the one at the wall.
  const auto source = [&](int axis, int padded) {
    const int place = padded - padding_, count = dims_[axis];
    return edges_[axis] == Edge::periodic ? (place % count + count) % count : std::clamp(place, 0, count - 1);
  };
  std::vector<int> columns(size_.x);
  for (int x = 0; x < size_.x; ++x) columns[x] = source(0, x);
  parallel_for(size_.z, 1, [&](size_t z, size_t /*end*/) {
    T* next = &grid.coefficients[z * size_.y * size_.x];
    for (int y = 0; y < size_.y; ++y) {
      const uint8_t* layers = &layers_[padded_index({0, source(1, y), source(2, static_cast<int>(z))})];
      for (const int x : columns) {
        *next = host_kernels::with_mark(*next, layers[x] > 0);
        ++next;
      }
    }
  });
  grid.has_holes = true;
}

template class Holes<float>;
template class Holes<double>;

}  // namespace splinecast
