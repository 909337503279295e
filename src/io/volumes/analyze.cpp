#include "io/volumes/analyze.h"

#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"

namespace splinecast::io {
namespace {

// The first 4 x 4 matrix of each numeric variable in a MATLAB file.
using MatlabMatrices = std::map<std::string, glm::dmat4>;

void add_matlab_matrix(const std::string& variable, std::optional<ScalarType> type, std::endian order,
                       std::string bytes, MatlabMatrices& matrices) {
  if (!type || bytes.size() < 16 * width_of(*type)) return;
  to_native_order(*type, order, bytes.data(), 16);
  to_doubles(*type, {}, bytes.data(), {glm::value_ptr(matrices[variable]), 16});
}

std::string read_matlab_bytes(Stream& stream, uint64_t count) {
  if (count > max_header_bytes) fail("a variable is longer than the limit of {} bytes", max_header_bytes);
  return stream.read(count);
}

// Each variable is its type, rows, columns, complex flag and name's length, and then its name and its doubles.
MatlabMatrices read_matlab4(Stream& stream) {
  MatlabMatrices matrices;
  while (!stream.peek(1).empty()) {
    const std::string bytes = stream.read(20);
    const BinaryHeader head{bytes, bytes[3] == 0 ? std::endian::little : std::endian::big};
    if (head.get<uint32_t>(0) % 1000 != 0) fail("it holds something other than doubles");
    const std::string variable = read_matlab_bytes(stream, head.get<uint32_t>(16));
    const uint64_t count = std::min<uint64_t>(uint64_t{head.get<uint32_t>(4)} * head.get<uint32_t>(8), UINT32_MAX);
    add_matlab_matrix(variable.substr(0, variable.find('\0')), ScalarType::float64, head.order,
                      read_matlab_bytes(stream, count * sizeof(double)), matrices);
  }
  return matrices;
}

// Elements are tagged with a type and a length. A matrix is one, made of its flags, sizes, name and numbers.
MatlabMatrices read_matlab5(Stream& file) {
  constexpr uint32_t compressed = 15;
  constexpr std::string_view types[] = {"", "i8", "u8", "i16", "u16", "i32", "u32", "f32", "", "f64"};
  const std::endian order = file.read(128).ends_with("IM") ? std::endian::little : std::endian::big;
  const auto word = [&](Stream& stream) { return load<uint32_t>(stream.read(4).data(), order); };
  const auto element = [&](Stream& stream) {
    const uint32_t tag = word(stream);
    const bool small = tag >> 16 != 0;  // its length is in the tag
    const uint64_t length = small ? tag >> 16 : word(stream);
    const uint64_t padded = small ? 4 : tag == compressed ? length : (length + 7) / 8 * 8;
    return std::pair(tag & 0xFFFF, read_matlab_bytes(stream, padded).substr(0, length));
  };
  MatlabMatrices matrices;
  while (!file.peek(1).empty()) {
    const auto [tag, content] = element(file);
    Stream matrix = stream_over(content);
    if (tag == compressed) (matrix = decompress(std::move(matrix))).skip(8);
    element(matrix);
    element(matrix);
    const std::string variable = element(matrix).second;
    const auto [type, numbers] = element(matrix);
    add_matlab_matrix(variable, find_scalar_type(type < std::size(types) ? types[type] : ""), order, numbers, matrices);
  }
  return matrices;
}

void apply_spm_matrix(const std::filesystem::path& path, GridInfo& info) {
  Stream stream(path);
  const bool version5 = stream.peek(6).starts_with("MATLAB");
  // Version 4 begins with a small number. FSL keeps text under such names, which is about something else.
  if (!version5 && stream.peek(4).substr(0, 4).find('\0') == std::string_view::npos) return;
  MatlabMatrices matrices = version5 ? read_matlab5(stream) : read_matlab4(stream);
  if (!matrices.contains("mat") && !matrices.contains("M")) return;
  // `M` leaves out the flip of x, which was a setting of each site. Both count voxels from 1.
  if (matrices.contains("mat")) info.space = Space::ras;
  info.world_from_voxel = matrices.contains("mat") ? matrices["mat"] : affine({-1, 1, 1}) * matrices["M"];
  info.world_from_voxel *= affine(glm::dvec3(1), glm::dvec3(1));
}

}  // namespace

void place_analyze(const BinaryHeader& header, const std::filesystem::path& mat_file, GridInfo& info) {
  constexpr size_t units_at = 56, origin_at = 253;
  const std::string_view units = header.bytes.substr(units_at, 4);
  if (const std::string unit = length_unit(units.substr(0, units.find('\0'))); metres_per(unit)) info.unit = unit;

  // SPM's origin is the voxel, from 1, at which the world's lies. Others keep text there, which is far out of range.
  const glm::ivec3 origin(header.get<int16_t>(origin_at, 0), header.get<int16_t>(origin_at, 1),
                          header.get<int16_t>(origin_at, 2));
  if (origin != glm::ivec3(0) && glm::all(glm::greaterThan(origin, -info.dims)) &&
      glm::all(glm::lessThan(origin, 2 * info.dims))) {
    const glm::dvec3 steps = info.spacing() * glm::dvec3(-1, 1, 1);
    info.world_from_voxel = affine(steps, steps * glm::dvec3(1 - origin));
  }
  if (std::error_code ignored; is_regular_file(mat_file, ignored)) {
    info.files.push_back(mat_file);
    with_context(excerpt(mat_file.filename().string()), [&] { apply_spm_matrix(mat_file, info); });
  }
  if (info.space == Space::none) info.warnings.emplace_back("an Analyze header does not tell left from right");
}

Scale analyze_calibration(const BinaryHeader& header) {
  const double high = header.get<float>(124), low = header.get<float>(128);
  const double stored_high = header.get<int32_t>(140), stored_low = header.get<int32_t>(144);
  const double slope = (high - low) / (stored_high - stored_low);
  return std::isnormal(slope) ? Scale{slope, low - slope * stored_low} : Scale{};
}

}  // namespace splinecast::io
