#include "data/volume.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

#include "base/error.h"
#include "platform/parallel.h"

namespace splinecast {
namespace {

Statistics measure(const LargeVector<float>& samples) {
  struct Part {
    float min = std::numeric_limits<float>::infinity();
    float max = -std::numeric_limits<float>::infinity();
    double sum = 0;
    size_t finite = 0;
  };
  constexpr size_t grain = 1 << 20;
  std::vector<Part> parts(samples.size() / grain + 1);
  parallel_for(samples.size(), grain, [&](size_t begin, size_t end) {
    Part part;
    for (size_t i = begin; i < end; ++i) {
      if (!std::isfinite(samples[i])) continue;
      part = {std::min(part.min, samples[i]), std::max(part.max, samples[i]), part.sum + samples[i], part.finite + 1};
    }
    parts[begin / grain] = part;
  });
  Part all;
  for (const Part& part : parts) {
    all = {std::min(all.min, part.min), std::max(all.max, part.max), all.sum + part.sum, all.finite + part.finite};
  }
  if (all.finite == 0) return {.non_finite = samples.size()};
  return {all.min, all.max, all.sum / static_cast<double>(all.finite), samples.size() - all.finite};
}

}  // namespace

glm::dvec3 Volume::spacing() const {
  const glm::dmat3 axes(world_from_voxel);
  return {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
}

double Volume::finest_spacing() const {
  const glm::dvec3 steps = spacing();
  return std::min({steps.x, steps.y, steps.z});
}

void finish(Volume& volume) {
  if (glm::any(glm::lessThan(volume.dims, glm::ivec3(1))) || volume.samples.size() != voxel_count(volume.dims)) {
    fail("{} samples do not fill a grid of {} x {} x {}", volume.samples.size(), volume.dims.x, volume.dims.y,
         volume.dims.z);
  }
  const glm::dvec3 steps = volume.spacing();
  if (!std::isfinite(glm::length(steps) + glm::length(volume.world({0, 0, 0})))) {
    fail("the voxel-to-world matrix holds a number that is not finite");
  }
  const glm::dmat3 axes(volume.world_from_voxel);
  if (!(std::abs(glm::determinant(glm::dmat3(axes[0] / steps.x, axes[1] / steps.y, axes[2] / steps.z))) > 1e-9)) {
    fail("the voxel-to-world matrix is singular: an axis has no length, or the three lie in one plane");
  }
  volume.statistics = measure(volume.samples);
}

std::optional<double> metres_per(std::string_view unit) {
  constexpr std::pair<std::string_view, double> lengths[] = {
      {"m", 1},     {"cm", 1e-2},        {"mm", 1e-3},  {"um", 1e-6},
      {"nm", 1e-9}, {"angstrom", 1e-10}, {"pm", 1e-12}, {"bohr", 0.529177210903e-10}};
  for (const auto& [known, metres] : lengths) {
    if (known == unit) return metres;
  }
  return std::nullopt;
}

glm::dmat3 ras_from(Space space) {
  glm::dmat3 flips(1);
  if (space == Space::las || space == Space::lps) flips[0][0] = -1;
  if (space == Space::lps) flips[1][1] = -1;
  return flips;
}

glm::dmat4 world_from_other_world(const Volume& volume, const Volume& other) {
  glm::dmat3 change(1);
  // Each of these flips is its own inverse.
  if (volume.space != Space::none && other.space != Space::none)
    change = ras_from(volume.space) * ras_from(other.space);
  const auto to = metres_per(volume.unit);
  const auto from = metres_per(other.unit);
  if (to && from) change *= *from / *to;
  return glm::dmat4(change);
}

}  // namespace splinecast
