#include <fmt/core.h>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "io/writers/volume_writer.h"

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

// A qform can hold no shear, so a skewed grid has the sform alone.
void put_nifti_forms(const glm::dmat4& ras_from_voxel, NiftiBytes& header) {
  constexpr int aligned = 2;
  header.put<int16_t, int32_t>(254, 348, aligned);
  for (int i = 0; i < 12; ++i) header.put_real(280, 400, ras_from_voxel[i % 4][i / 4], i);

  glm::dmat3 turn(ras_from_voxel);
  const double handedness = glm::determinant(turn) < 0 ? -1 : 1;
  header.put_real(76, 104, handedness);
  for (int axis = 0; axis < 3; ++axis) {
    header.put_real(76, 104, glm::length(turn[axis]), axis + 1);
    turn[axis] = glm::normalize(turn[axis]) * (axis == 2 ? handedness : 1);
  }
  if (glm::length(glm::dvec3(glm::dot(turn[0], turn[1]), glm::dot(turn[1], turn[2]), glm::dot(turn[2], turn[0]))) >
      1e-4)
    return;
  glm::dquat quaternion = glm::quat_cast(turn);
  if (quaternion.w < 0) quaternion = -quaternion;
  header.put<int16_t, int32_t>(252, 344, aligned);
  const double qform[] = {quaternion.x,        quaternion.y,        quaternion.z,
                          ras_from_voxel[3].x, ras_from_voxel[3].y, ras_from_voxel[3].z};
  for (size_t i = 0; i < std::size(qform); ++i) header.put_real(256, 352, qform[i], i);
}

}  // namespace

WrittenHeader nifti_header_for(const Volume& volume, ScalarType type, int frames) {
  using std::string_view_literals::operator""sv;
  const int dim[] = {frames > 1 ? 4 : 3, volume.dims.x, volume.dims.y, volume.dims.z, frames, 1, 1, 1};
  NiftiBytes header{std::ranges::max(dim) > INT16_MAX};
  const auto size = static_cast<double>(header.bytes.size());
  header.put<int32_t, int32_t>(0, 0, size - 4);
  const std::string_view magic = header.wide ? "n+2\0\r\n\032\n"sv : "n+1\0"sv;
  header.bytes.replace(header.wide ? 4 : 344, magic.size(), magic);
  for (size_t i = 0; i < 8; ++i) {
    header.put<int16_t, int64_t>(40, 16, dim[i], i);
    header.put_real(76, 104, 1, i);
  }
  header.put<int16_t, int16_t>(70, 12,
                               type == ScalarType::uint8    ? 2
                               : type == ScalarType::int16  ? 4
                               : type == ScalarType::uint16 ? 512
                                                            : 16);
  header.put<int16_t, int16_t>(72, 14, 8 * static_cast<double>(width_of(type)));
  header.put<float, int64_t>(108, 168, size);
  header.put_real(112, 176, 1);
  if (volume.quantity == Quantity::labels) header.put<int16_t, int32_t>(68, 504, 1002);

  const int unit = volume.unit == "m"                           ? 1
                   : volume.unit == "mm" || volume.unit == "cm" ? 2
                   : volume.unit == "um"                        ? 3
                                                                : 0;
  header.put<uint8_t, int32_t>(123, 500, unit);
  put_nifti_forms(glm::dmat4(ras_from(volume.space) * (volume.unit == "cm" ? 10.0 : 1.0)) * volume.world_from_voxel,
                  header);
  WrittenHeader written{header.bytes};
  if (unit == 0 && metres_per(volume.unit)) {
    written.warnings.push_back(
        fmt::format("NIfTI cannot name the unit {0}; the numbers are kept, so read it with --unit {0}", volume.unit));
  }
  return written;
}

}  // namespace splinecast::io
