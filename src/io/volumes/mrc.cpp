// MRC2014 and CCP4 maps, and the older MRC files without their signature.
#include <cmath>
#include <glm/glm.hpp>

#include "io/volumes/format.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

constexpr size_t mrc_header_bytes = 1024;

// Byte offsets, under the specification's names.
namespace mrc_at {
constexpr size_t counts = 0, mode = 12, starts = 16, intervals = 28, cella = 40, cellb = 52, axis_order = 64, dmin = 76,
                 dmax = 80, ispg = 88, nsymbt = 92, lskflg = 96, nversion = 108, imod_stamp = 152, imod_flags = 156,
                 origin = 196, map = 208;
}

bool has_mrc_signature(std::string_view head) {
  // The high byte of the mode is 0, which tells it from text that has the word there.
  return head.size() >= mrc_header_bytes && head.substr(mrc_at::map, 3) == "MAP" && head[mrc_at::mode + 1] == 0;
}

template <typename T>
glm::vec<3, T> mrc_triple(const BinaryHeader& header, size_t offset) {
  return {header.get<T>(offset, 0), header.get<T>(offset, 1), header.get<T>(offset, 2)};
}

// Machine stamps are often missing or wrong. Small numbers look huge in the wrong order.
std::endian mrc_byte_order(std::string_view bytes) {
  const auto size = [&](std::endian order) {
    const BinaryHeader header{bytes, order};
    double sum = header.get<uint32_t>(mrc_at::mode) + 0.0;
    for (size_t i = 0; i < 3; ++i)
      sum += header.get<uint32_t>(mrc_at::counts, i) + 0.0 + header.get<uint32_t>(mrc_at::axis_order, i);
    return sum;
  };
  return size(std::endian::big) < size(std::endian::little) ? std::endian::big : std::endian::little;
}

ScalarType mrc_byte_type(const BinaryHeader& header, const ReadOptions& options, FloatFrame& volume) {
  if (const auto type = find_scalar_type(options.type); type && width_of(*type) == 1) return *type;
  constexpr int32_t imod = 1146047817;
  const float low = header.get<float>(mrc_at::dmin), high = header.get<float>(mrc_at::dmax);
  const bool is_unsigned = header.get<int32_t>(mrc_at::imod_stamp) == imod
                               ? (header.get<int32_t>(mrc_at::imod_flags) & 1) == 0
                               : header.get<int32_t>(mrc_at::nversion) < 20140 && low >= 0 && high > 127 && high <= 255;
  if (is_unsigned)
    volume.warnings.emplace_back(
        "the header marks its bytes as unsigned, as older IMOD does; --type int8 overrides this");
  return is_unsigned ? ScalarType::uint8 : ScalarType::int8;
}

// The type, and how many of it make a voxel.
std::pair<ScalarType, int> mrc_type(const BinaryHeader& header, const ReadOptions& options, FloatFrame& volume) {
  using enum ScalarType;
  const int mode = header.get<int32_t>(mrc_at::mode);
  if (mode == 0) return {mrc_byte_type(header, options, volume), 1};
  constexpr std::tuple<int, ScalarType, int> modes[] = {
      {1, int16, 1}, {2, float32, 1}, {3, int16, 2}, {4, float32, 2}, {6, uint16, 1}, {12, float16, 1}, {16, uint8, 3}};
  for (const auto& [known, type, count] : modes) {
    if (known == mode) return {type, count};
  }
  fail("MRC mode {} is not supported, only 0 to 4, 6, 12 and 16", mode);
}

// Unit vectors along the cell's edges: a along x, and b in the xy plane.
glm::dmat3 cell_directions(glm::dvec3 degrees) {
  if (degrees == glm::dvec3(0)) degrees = glm::dvec3(90);
  const glm::dvec3 cosine = glm::sin(glm::radians(90.0 - degrees));  // exactly 0 at a right angle
  const double sine = std::sqrt(1 - cosine.z * cosine.z);
  const double c_y = (cosine.x - cosine.y * cosine.z) / sine;
  const double c_z = std::sqrt(1 - cosine.y * cosine.y - c_y * c_y);
  if (!(c_z > 0)) fail("the angles {}, {} and {} make no cell", degrees.x, degrees.y, degrees.z);
  return {1, 0, 0, cosine.z, sine, 0, cosine.y, c_y, c_z};
}

void place_mrc(const BinaryHeader& header, bool has_origin_field, FloatFrame& volume) {
  glm::ivec3 order = mrc_triple<int32_t>(header, mrc_at::axis_order);
  if (order == glm::ivec3(0)) {
    order = {1, 2, 3};
    volume.warnings.emplace_back("the header gives no axis order; x, y, z is used");
  }
  if (!std::ranges::is_permutation(std::array{order.x, order.y, order.z}, std::array{1, 2, 3})) {
    fail("MAPC, MAPR and MAPS are {}, {} and {}, and must be 1, 2 and 3 in some order", order.x, order.y, order.z);
  }
  const glm::dmat3 directions = cell_directions(mrc_triple<float>(header, mrc_at::cellb));
  const glm::dvec3 lengths = mrc_triple<float>(header, mrc_at::cella);
  const glm::ivec3 intervals = mrc_triple<int32_t>(header, mrc_at::intervals);
  glm::dmat3 axes(1);
  for (int stored = 0; stored < 3; ++stored) {
    const int edge = order[stored] - 1;
    const double step = lengths[edge] / (intervals[edge] > 0 ? intervals[edge] : volume.dims[stored]);
    if (step == 0)
      volume.warnings.emplace_back(
          "the cell has an edge of no length; a step of 1 is used, and --spacing overrides it");
    axes[stored] = directions[edge] * (step == 0 ? 1 : step);
  }
  volume.unit = lengths == glm::dvec3(0) ? "voxel" : "angstrom";

  const glm::dvec3 starts = mrc_triple<int32_t>(header, mrc_at::starts);
  const glm::dvec3 origin = mrc_triple<float>(header, mrc_at::origin);
  const bool use_origin = has_origin_field && std::isnormal(glm::length(origin));
  volume.world_from_voxel = affine(axes, use_origin ? origin : axes * starts);
  if (use_origin && starts != glm::dvec3(0) && glm::distance(origin, axes * starts) > 0.01 * volume.finest_spacing()) {
    volume.warnings.emplace_back(
        "both the start indices and ORIGIN are set; ORIGIN is used, and --origin overrides it");
  }
  if (header.get<int32_t>(mrc_at::lskflg) == 1)
    volume.warnings.emplace_back("the header's skew transformation is not applied");
}

FloatFrame read_mrc(const Request& request) {
  Stream stream = open_stream(request);
  const std::string bytes = stream.read(mrc_header_bytes);
  const BinaryHeader header{bytes, mrc_byte_order(bytes)};
  FloatFrame volume{.quantity = Quantity::density_map};
  const auto [type, components] = mrc_type(header, request.options, volume);
  volume.stored_type = name(type);
  if (components == 2) volume.warnings.emplace_back(complex_warning);

  Layout layout{.dims = mrc_triple<int32_t>(header, mrc_at::counts), .frames = {components, 1, 1, 1}};
  const int group = header.get<int32_t>(mrc_at::ispg);
  const int sections = header.get<int32_t>(mrc_at::intervals, 2);
  if (group >= 401 && group <= 630) {
    if (sections < 1 || layout.dims.z % sections != 0)
      fail("{} sections make no stack of volumes with {} each", layout.dims.z, sections);
    layout.add_frames(3, layout.dims.z / sections);
    layout.dims.z = sections;
  }
  const int extended = header.get<int32_t>(mrc_at::nsymbt);
  if (extended < 0) fail("the extended header's size is {}", extended);
  stream.skip(extended);
  read_binary_frame(volume, layout, request, stream, {type, header.order});
  check_end(volume, stream);
  place_mrc(header, has_mrc_signature(bytes), volume);
  return volume;
}

}  // namespace

extern const Format mrc_format{"mrc", ".mrc .map .ccp4 .mrcs .rec .st .ali", has_mrc_signature, read_mrc};

}  // namespace splinecast::io
