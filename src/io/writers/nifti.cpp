// NIfTI-1, or NIfTI-2 where the first version's numbers are too narrow.
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "data/meaning.h"
#include "io/volumes/geometry.h"
#include "io/writers/output_format.h"

namespace splinecast::io {
namespace {

// Puts a field at its offset in NIfTI-1 or NIfTI-2, in that version's type.
struct NiftiBytes {
  bool wide = false;
  std::string bytes = std::string(wide ? 544 : 352, '\0');

  template <typename Narrow, typename Wide>
  void put(size_t narrow_offset, size_t wide_offset, double value, size_t index = 0) {
    const auto narrow_value = static_cast<Narrow>(wide ? 0 : value);
    const auto wide_value = static_cast<Wide>(value);
    if (wide) std::memcpy(&bytes[wide_offset + index * sizeof(Wide)], &wide_value, sizeof(Wide));
    if (!wide) std::memcpy(&bytes[narrow_offset + index * sizeof(Narrow)], &narrow_value, sizeof(Narrow));
  }
  void put_real(size_t narrow_offset, size_t wide_offset, double value, size_t index = 0) {
    put<float, double>(narrow_offset, wide_offset, value, index);
  }
};

using NiftiDims = std::array<int, 8>;

bool begins_with_time(const GridInfo& grid) { return !grid.axes.empty() && grid.axes[0].kind == FrameAxis::Kind::time; }

// The fourth axis is time's. By custom it also holds a scan's echoes or diffusion directions, where there is no time.
NiftiDims nifti_dims(const GridInfo& grid) {
  NiftiDims dim = {3, grid.dims.x, grid.dims.y, grid.dims.z, 1, 1, 1, 1};
  if (grid.axes.empty()) return dim;
  if (!begins_with_time(grid) && (grid.axes[0].kind == FrameAxis::Kind::channel || grid.format == "nifti")) ++dim[0];
  for (const FrameAxis& axis : grid.axes) {
    dim[0] = std::min(dim[0] + 1, 7);
    dim[dim[0]] *= axis.count;
  }
  return dim;
}

bool needs_nifti2(const GridInfo& grid, const NiftiDims& dim) {
  const double moved = grid_distance(glm::mat4(grid.world_from_voxel), grid.world_from_voxel, grid.dims);
  const auto rounding = [](double number) { return std::abs(static_cast<float>(number) - number); };
  const Scale scale = grid.scale;
  // Floats may cost a thousandth of a stored step, except where values are compared for equality.
  const bool compared = grid.quantity == Quantity::labels || !grid.missing.empty();
  const double allowed = compared ? 0 : 1e-3 * std::abs(scale.slope);
  return std::ranges::max(dim) > INT16_MAX || !(moved <= most_misplacement_voxels * grid.finest_spacing()) ||
         1e4 * rounding(scale.slope) > allowed || rounding(scale.intercept) > allowed;
}

void put_nifti_forms(GridInfo& grid, NiftiBytes& header) {
  const glm::dvec3 spacing = grid.spacing();
  for (int axis = 0; axis < 3; ++axis) header.put_real(76, 104, spacing[axis], axis + 1);
  // Any form would tell left from right. Without one, the spacing alone places the grid.
  const bool by_spacing = grid.world_from_voxel == affine(spacing);
  const bool had_no_form = grid.format == "nifti" && grid.reference == Reference::unknown;
  if (grid.space == Space::none && (by_spacing || had_no_form)) {
    if (!by_spacing) {
      grid.warnings.emplace_back(
          "the input does not tell left from right, so only its spacing is written; .nrrd also keeps its origin");
    }
    grid.reference = Reference::unknown;
    return;
  }

  if (grid.reference == Reference::unknown) grid.reference = Reference::aligned;
  const int code = static_cast<int>(grid.reference);
  const glm::dmat4 ras_from_voxel = glm::dmat4(ras_from(grid.space)) * grid.world_from_voxel;
  header.put<int16_t, int32_t>(254, 348, code);
  for (int i = 0; i < 12; ++i) header.put_real(280, 400, ras_from_voxel[i % 4][i / 4], i);

  glm::dmat3 turn(ras_from_voxel);
  const double handedness = glm::determinant(turn) < 0 ? -1 : 1;
  header.put_real(76, 104, handedness);
  for (int axis = 0; axis < 3; ++axis) turn[axis] *= (axis == 2 ? handedness : 1) / spacing[axis];
  const glm::dvec3 shear(glm::dot(turn[0], turn[1]), glm::dot(turn[1], turn[2]), glm::dot(turn[2], turn[0]));
  if (glm::length(shear) > 1e-4) {  // which a qform cannot hold
    grid.warnings.emplace_back(
        "the grid is sheared, which ITK and programs built on it refuse in NIfTI; add --resample upright, or write "
        ".nrrd");
    return;
  }
  glm::dquat quaternion = glm::quat_cast(turn);
  if (quaternion.w < 0) quaternion = -quaternion;
  header.put<int16_t, int32_t>(252, 344, code);
  const double qform[] = {quaternion.x,        quaternion.y,        quaternion.z,
                          ras_from_voxel[3].x, ras_from_voxel[3].y, ras_from_voxel[3].z};
  for (size_t i = 0; i < std::size(qform); ++i) header.put_real(256, 352, qform[i], i);
}

// A comment extension, where there is more to say than the header has fields for.
void append_nifti_notes(Output& output, bool names_unit, NiftiBytes& header) {
  const GridInfo& grid = output.grid;
  Notes notes = notes_beside_unit(output, names_unit ? grid.unit : "mm");
  for (const char* key : {"space", "reference"}) notes.erase(key);
  if (grid.space == Space::none && grid.reference != Reference::unknown) notes["space"] = name(Space::none);
  if (grid.axes.size() == 1 && begins_with_time(grid) && grid.axes[0].names.empty()) notes.erase("axis0");
  // Labels have an intent code, and a mask shows in its values.
  if (is_categorical(grid.quantity)) notes.erase("quantity");
  if (notes.empty()) return;

  std::string extension = std::string(8, '\0') + notes_text(notes, "", "\n");
  extension.resize((extension.size() + 15) / 16 * 16);
  const int32_t size_and_code[] = {static_cast<int32_t>(extension.size()), 6};
  std::memcpy(extension.data(), size_and_code, sizeof size_and_code);
  header.bytes[header.bytes.size() - 4] = 1;
  header.bytes += extension;
}

std::string nifti_output_header(Output& output) {
  using std::string_view_literals::operator""sv;
  GridInfo& grid = output.grid;
  if (grid.unit == "cm") {
    grid.unit = "mm";
    grid.world_from_voxel = affine(glm::dvec3(10)) * grid.world_from_voxel;
  }
  const NiftiDims dim = nifti_dims(grid);
  NiftiBytes header{needs_nifti2(grid, dim)};
  header.put<int32_t, int32_t>(0, 0, header.wide ? 540 : 348);
  const std::string_view magic = header.wide ? "n+2\0\r\n\032\n"sv : "n+1\0"sv;
  header.bytes.replace(header.wide ? 4 : 344, magic.size(), magic);
  const double seconds = begins_with_time(grid) ? grid.axes[0].step : 0;
  for (size_t i = 0; i < dim.size(); ++i) {
    header.put<int16_t, int64_t>(40, 16, dim[i], i);
    header.put_real(76, 104, i == 4 && seconds > 0 ? seconds : 1, i);
  }
  constexpr int datatypes[] = {2, 256, 512, 4, 768, 8, 1280, 1024, 0, 16, 64};  // by ScalarType
  header.put<int16_t, int16_t>(70, 12, datatypes[static_cast<int>(grid.type)]);
  header.put<int16_t, int16_t>(72, 14, 8 * static_cast<double>(width_of(grid.type)));
  header.put_real(112, 176, grid.scale.slope);
  header.put_real(116, 184, grid.scale.intercept);
  constexpr int label_intent = 1002, vector_intent = 1007;
  header.put<int16_t, int32_t>(68, 504,
                               grid.quantity == Quantity::labels ? label_intent
                               : dim[0] == 5                     ? vector_intent
                                                                 : 0);
  const int length_code = grid.unit == "m" ? 1 : grid.unit == "mm" ? 2 : grid.unit == "um" ? 3 : 0;
  header.put<uint8_t, int32_t>(123, 500, length_code + (seconds > 0 ? 8 : 0));
  put_nifti_forms(grid, header);
  append_nifti_notes(output, length_code != 0, header);
  header.put<float, int64_t>(108, 168, static_cast<double>(header.bytes.size()));
  return header.bytes;
}

}  // namespace

const OutputFormat nifti_output{.extensions = ".nii",
                                .has_type = [](ScalarType type) { return type != ScalarType::float16; },
                                .header = nifti_output_header,
                                .has_scale = true,
                                .notes_missing = true,
                                .time = TimeAxis::fastest};

}  // namespace splinecast::io
