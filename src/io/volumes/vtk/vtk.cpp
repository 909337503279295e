#include "io/volumes/vtk/vtk.h"

#include <cmath>
#include <glm/glm.hpp>

#include "base/text.h"

namespace splinecast::io {
namespace {

constexpr std::string_view vtk_mask_name = "vtkValidPointMask";

class MaskedVtkSource : public VolumeSource {
 public:
  MaskedVtkSource(std::unique_ptr<VolumeSource> values, std::unique_ptr<VolumeSource> mask)
      : VolumeSource(values->info), values_(std::move(values)), mask_(std::move(mask)) {}

  Block read(int frame, const Region& region, const Progress& progress) override {
    Block block = values_->read(frame, region, progress);
    info.warnings = values_->info.warnings;
    const Block valid = mask_->read(0, region, {});
    for (size_t i = 0; i < block.size(); ++i) {
      if (*valid.at(i) != 0) continue;
      if (info.type == ScalarType::float32) block.as<float>()[i] = NAN;
      if (info.type == ScalarType::float64) block.as<double>()[i] = NAN;
    }
    return block;
  }

 private:
  std::unique_ptr<VolumeSource> values_;
  std::unique_ptr<VolumeSource> mask_;
};

}  // namespace

int vtk_preference(const VtkArray& array, const ReadOptions& options) {
  if (!options.series.empty() && lowercase(array.name) != lowercase(options.series)) return -1;
  const bool bookkeeping = array.name == "vtkGhostType" || array.name == vtk_mask_name;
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

std::unique_ptr<VolumeSource> with_vtk_mask(std::unique_ptr<VolumeSource> values, const std::vector<VtkArray>& arrays,
                                            const Request& request, decltype(Format::open) open) {
  if (is_integer(values->info.type) || request.options.series == vtk_mask_name ||
      std::ranges::count(arrays, vtk_mask_name, &VtkArray::name) == 0)
    return values;
  auto mask = open({request.path, {.series = std::string(vtk_mask_name)}, request.progress});
  if (mask->info.dims != values->info.dims || width_of(mask->info.type) != 1) return values;
  return std::make_unique<MaskedVtkSource>(std::move(values), std::move(mask));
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
