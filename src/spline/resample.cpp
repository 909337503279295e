#include "spline/resample.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/error.h"
#include "data/meaning.h"
#include "spline/cpu_sampler.h"
#include "spline/host_kernels.h"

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

glm::dvec3 old_index(const Regridding& grid, size_t i) {
  const size_t width = grid.dims.x, height = grid.dims.y;
  return grid.old_from_new * glm::dvec4(i % width, i / width % height, i / width / height, 1);
}

// Calls `work(begin, end)` for the new grid's voxels, a batch at a time.
void in_batches(const Regridding& grid, const Progress& progress, const std::function<void(size_t, size_t)>& work) {
  constexpr size_t batch = 1 << 18;
  const size_t count = voxel_count(grid.dims);
  for (size_t first = 0; first < count; first += batch) {
    progress(static_cast<double>(first) / static_cast<double>(count));
    work(first, std::min(first + batch, count));
  }
}

// Copies the stored numbers. Empty if a voxel lies outside the old box, and is no label.
std::optional<Block> nearest_voxels(const Volume& volume, const Regridding& grid, Edges edges,
                                    const Progress& progress) {
  const host_kernels::Placement placement = host_kernels::placement_of({volume, edges}, Coordinates::index);
  const bool has_background = is_categorical(volume.quantity) && volume.scale.intercept == 0;
  const size_t width = width_of(volume.type);
  Block voxels(grid.dims, volume.type, volume.scale);
  bool whole = true;
  in_batches(grid, progress, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end && (whole || has_background); ++i) {
      const glm::dvec3 point = old_index(grid, i);
      const host_kernels::Location at = host_kernels::locate(placement, point);
      whole &= at.inside;
      if (!at.inside) {
        std::memset(voxels.at(i), 0, width);
        continue;
      }
      const glm::ivec3 old = (at.cell + glm::ivec3(at.t.x >= 0.5f, at.t.y >= 0.5f, at.t.z >= 0.5f)) % volume.dims;
      std::memcpy(voxels.at(i), volume.voxels.at(volume.index(old.x, old.y, old.z)), width);
    }
  });
  return whole || has_background ? std::optional(std::move(voxels)) : std::nullopt;
}

Block interpolated_voxels(const CpuSampler& sampler, const Regridding& grid, bool floats, const Progress& progress) {
  Block voxels(grid.dims, floats ? ScalarType::float32 : ScalarType::float64);
  std::vector<glm::dvec3> points;
  in_batches(grid, progress, [&](size_t begin, size_t end) {
    points.clear();
    for (size_t i = begin; i < end; ++i) points.push_back(old_index(grid, i));
    if (floats) {
      sampler.sample({points, Coordinates::index}, SampleSink{.floats = {&voxels.as<float>()[begin]}});
    } else {
      sampler.sample({points, Coordinates::index}, SampleSink{.doubles = {&voxels.as<double>()[begin]}});
    }
  });
  return voxels;
}

}  // namespace

Regridding regrid_to_dims(const Volume& volume, Edges edges, glm::dvec3 dims) {
  return centred_grid(volume, edges, dims, glm::dvec3(volume.dims) / dims);
}

Regridding regrid_to_spacing(const Volume& volume, Edges edges, glm::dvec3 spacing) {
  const glm::dvec3 steps = spacing / volume.spacing();
  return centred_grid(volume, edges, glm::max(glm::round(glm::dvec3(volume.dims) / steps), 1.0), steps);
}

Regridding regrid_like(const Volume& volume, const GridInfo& model) {
  return {model.dims, voxel_from_other_voxel(volume, model)};
}

Volume resampled(Volume volume, const Regridding& grid, Filter filter, Edges edges, const Progress& progress) {
  if (filter == Filter::automatic) filter = automatic_filter(volume);
  std::optional<Block> voxels =
      filter == Filter::nearest ? nearest_voxels(volume, grid, edges, progress) : std::nullopt;
  if (!voxels) {
    const CpuSampler sampler(volume, filter, edges);
    volume.voxels = {};
    const bool doubles =
        volume.stored_type_name() == name(ScalarType::float64) || !sampler.geometry().coding().is_plain();
    voxels = interpolated_voxels(sampler, grid, !doubles, progress);
    volume.stored_type.clear();
    volume.missing.clear();
  }
  if (filter != Filter::nearest && is_categorical(volume.quantity)) {
    volume.quantity = Quantity::unknown;
    volume.quantity_reason = "labels were interpolated";
  }
  volume.world_from_voxel *= grid.old_from_new;
  volume.periodic = grid.keeps_period;
  return {volume, std::move(*voxels), volume.frame};
}

}  // namespace splinecast
