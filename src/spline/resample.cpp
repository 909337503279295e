#include "spline/resample.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/error.h"
#include "spline/cpu_sampler.h"

namespace splinecast {
namespace {

// `steps` is in old voxels.
Regridding centred_grid(const Volume& volume, Edges edges, glm::dvec3 dims, glm::dvec3 steps) {
  constexpr double longest_axis = 1 << 20;
  if (!(std::max({dims.x, dims.y, dims.z}) <= longest_axis &&
        dims.x * dims.y * dims.z * sizeof(float) <= static_cast<double>(physical_memory_bytes()))) {
    fail("a grid of {} x {} x {} needs more than this machine's memory, or than {} samples an axis", dims.x, dims.y,
         dims.z, longest_axis);
  }
  Regridding grid{dims, glm::dmat4(1), true};
  for (int axis = 0; axis < 3; ++axis) {
    const bool periodic = edges[axis] == Edge::periodic;
    grid.old_from_new[axis][axis] = periodic ? volume.dims[axis] / dims[axis] : steps[axis];
    grid.old_from_new[3][axis] = periodic ? 0 : (volume.dims[axis] - 1 - (dims[axis] - 1) * steps[axis]) / 2;
    grid.keeps_period &= periodic;
  }
  return grid;
}

}  // namespace

Regridding regrid_to_dims(const Volume& volume, Edges edges, glm::dvec3 dims) {
  return centred_grid(volume, edges, dims, glm::dvec3(volume.dims) / dims);
}

Regridding regrid_to_spacing(const Volume& volume, Edges edges, glm::dvec3 spacing) {
  const glm::dvec3 steps = spacing / volume.spacing();
  return centred_grid(volume, edges, glm::max(glm::round(glm::dvec3(volume.dims) / steps), 1.0), steps);
}

Regridding regrid_like(const Volume& volume, const Volume& model) {
  return {model.dims,
          glm::inverse(volume.world_from_voxel) * world_from_other_world(volume, model) * model.world_from_voxel};
}

Volume resampled(Volume volume, const Regridding& grid, Filter filter, Edges edges, const Progress& progress) {
  const CpuSampler sampler(volume, filter, edges);
  volume.voxels = {};
  volume.stored_type.clear();
  volume.dims = grid.dims;
  volume.world_from_voxel *= grid.old_from_new;
  volume.periodic = grid.keeps_period;
  if (filter != Filter::nearest && volume.quantity == Quantity::labels) volume.quantity = Quantity::unknown;
  Block voxels(grid.dims, ScalarType::float32);

  constexpr size_t batch = 1 << 18;
  const size_t width = grid.dims.x, height = grid.dims.y;
  std::vector<glm::dvec3> points;
  for (size_t first = 0; first < voxels.size(); first += batch) {
    progress(static_cast<double>(first) / static_cast<double>(voxels.size()));
    points.clear();
    for (size_t i = first; i < std::min(first + batch, voxels.size()); ++i) {
      points.emplace_back(grid.old_from_new * glm::dvec4(i % width, i / width % height, i / width / height, 1));
    }
    std::ranges::transform(sampler.sample(points, Coordinates::index), &voxels.as<float>()[first], &Sample::value);
  }
  return {volume, std::move(voxels), volume.frame};
}

}  // namespace splinecast
