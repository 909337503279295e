#include "io/volumes/vtk/vtk.h"

#include <glm/glm.hpp>

#include "base/text.h"

namespace splinecast::io {

int vtk_preference(const VtkArray& array, const ReadOptions& options) {
  if (!options.series.empty() && lowercase(array.name) != lowercase(options.series)) return -1;
  const bool bookkeeping = array.name == "vtkGhostType" || array.name == "vtkValidPointMask";
  return 8 * !bookkeeping + 4 * array.is_scalars + 2 * (array.components == 1) + !array.on_cells;
}

void report_vtk_choice(const std::vector<VtkArray>& arrays, const VtkArray* chosen, const ReadOptions& options,
                       GridInfo& info) {
  constexpr size_t most_listed = 20;
  std::string names;
  for (size_t i = 0; i < std::min(arrays.size(), most_listed); ++i)
    names += (i > 0 ? ", " : "") + excerpt(arrays[i].name);
  if (arrays.empty()) fail("the file holds no array of numbers on its points or cells");
  if (!chosen) fail("no array is named {}; the arrays are {}", excerpt(options.series), names);
  const bool marked = chosen->is_scalars && std::ranges::count(arrays, true, &VtkArray::is_scalars) == 1;
  if (arrays.size() > 1 && options.series.empty() && !marked) {
    info.warnings.push_back(
        fmt::format("of the arrays {}, {} is read; --series picks another", names, excerpt(chosen->name)));
  }
}

Layout vtk_layout(glm::i64vec3 points, const VtkArray& array) {
  Layout layout{.dims = points};
  layout.value_count();
  if (array.on_cells) layout.dims = glm::max(points - int64_t{1}, int64_t{1});
  layout.add_axis(Layout::within_voxel, array.is_colour ? FrameAxis::Kind::channel : FrameAxis::Kind::component,
                  array.components, array.is_colour ? colour_names(array.components) : array.component_names);
  return layout;
}

glm::dmat4 vtk_placement(const glm::dmat4& world_from_point, glm::i64vec3 points, const VtkArray& array) {
  glm::dmat4 matrix =
      world_from_point * affine(glm::dvec3(1), glm::dvec3(points - vtk_layout(points, array).dims) / 2.0);
  if (points.z == 1 && matrix[2] == glm::dvec4(0)) matrix = affine(complete_axes(matrix, 2), matrix[3]);
  return matrix;
}

}  // namespace splinecast::io
