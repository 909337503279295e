// MRC2014 and CCP4 maps, with the dialects of IMOD and DeltaVision, and older files without a signature.
#include <cmath>
#include <glm/glm.hpp>

#include "io/streams/binary.h"
#include "io/volumes/array_source.h"
#include "io/volumes/format.h"
#include "io/writers/notes.h"

namespace splinecast::io {
namespace {

constexpr size_t mrc_header_bytes = 1024;

// Byte offsets, under the specification's names.
namespace mrc_at {
constexpr size_t counts = 0, mode = 12, starts = 16, intervals = 28, cella = 40, cellb = 52, axis_order = 64, dmin = 76,
                 dmax = 80, ispg = 88, nsymbt = 92, lskflg = 96, skwmat = 100, skwtrn = 136, nversion = 108,
                 origin = 196, map = 208, machst = 212, labels = 224;
constexpr size_t nint = 128, nreal = 130, imod_stamp = 152, imod_flags = 156, idtype = 160, old_origin = 208;  // IMOD
constexpr size_t dvid = 96, num_times = 180, img_sequence = 182, num_waves = 196, waves = 198;  // DeltaVision
}  // namespace mrc_at

constexpr int imod_signed_bytes = 1, imod_standard_origin = 4, imod_packed_bytes = 16;

// Empty unless IMOD wrote the file.
std::optional<int> imod_flags(const BinaryHeader& header) {
  if (header.get<int32_t>(mrc_at::imod_stamp) != 1146047817) return std::nullopt;
  return header.get<int32_t>(mrc_at::imod_flags);
}

bool is_deltavision(const BinaryHeader& header) { return header.get<uint16_t>(mrc_at::dvid) == 0xC0A0; }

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
      sum += header.get<uint32_t>(mrc_at::counts, i) + std::abs(header.get<int32_t>(mrc_at::axis_order, i) + 0.0);
    return sum;
  };
  return size(std::endian::big) < size(std::endian::little) ? std::endian::big : std::endian::little;
}

ScalarType mrc_byte_type(const BinaryHeader& header, const ReadOptions& options, GridInfo& info) {
  if (const auto type = find_scalar_type(options.type); type && width_of(*type) == 1) return *type;
  if (is_deltavision(header)) return ScalarType::uint8;
  const float low = header.get<float>(mrc_at::dmin), high = header.get<float>(mrc_at::dmax);
  const bool is_unsigned = imod_flags(header)
                               ? (*imod_flags(header) & imod_signed_bytes) == 0
                               : header.get<int32_t>(mrc_at::nversion) < 20140 && low >= 0 && high > 127 && high <= 255;
  if (is_unsigned)
    info.warnings.emplace_back(
        "the header marks its bytes as unsigned, as older IMOD does; --type int8 overrides this");
  return is_unsigned ? ScalarType::uint8 : ScalarType::int8;
}

// The type, and how many of it make a voxel.
std::pair<ScalarType, int> mrc_type(const BinaryHeader& header, const ReadOptions& options, GridInfo& info) {
  using enum ScalarType;
  const int mode = header.get<int32_t>(mrc_at::mode);
  if (is_deltavision(header) && (mode == 5 || mode == 7)) return {mode == 5 ? int16 : int32, 1};
  if (mode == 0) return {mrc_byte_type(header, options, info), 1};
  constexpr std::tuple<int, ScalarType, int> modes[] = {
      {1, int16, 1}, {2, float32, 1}, {3, int16, 2}, {4, float32, 2}, {6, uint16, 1}, {12, float16, 1}, {16, uint8, 3}};
  for (const auto& [known, type, count] : modes) {
    if (known == mode) return {type, count};
  }
  fail("MRC mode {} is not supported, only 0 to 4, 6, 12, 16 and 101", mode);
}

// Rows of 4-bit values, the low half of each byte first, as bytes. A row of odd length ends in padding.
Stream from_nibbles(Stream packed, int64_t row_length) {
  const uint64_t most_bytes = 2 * packed.most_left();
  auto pull = [source = std::make_shared<Stream>(std::move(packed)), row_length, column = int64_t{0}](
                  char* bytes, size_t count) mutable {
    const std::string_view input = source->peek(1);
    size_t taken = 0, given = 0;
    while (taken < input.size() && given < count) {
      bytes[given++] = static_cast<char>(static_cast<uint8_t>(input[taken]) >> (column % 2 * 4) & 15);
      if (++column == row_length) column = 0;
      taken += column % 2 == 0;
    }
    source->consume(taken);
    return given;
  };
  return Stream({std::move(pull), most_bytes});
}

// DeltaVision's sections run through depth, time and wavelength in one of three orders.
void add_deltavision_axes(const BinaryHeader& header, Layout& layout) {
  const int waves = std::max<int>(header.get<int16_t>(mrc_at::num_waves), 1);
  const int times = std::max<int>(header.get<int16_t>(mrc_at::num_times), 1);
  const int sequence = header.get<int16_t>(mrc_at::img_sequence);  // ZTW, WZT or ZWT, the fastest first
  if (layout.dims.z % (int64_t{waves} * times) != 0 || sequence < 0 || sequence > 2)
    fail("{} sections make no series of {} wavelengths and {} times in order {}", layout.dims.z, waves, times,
         sequence);
  layout.dims.z /= int64_t{waves} * times;
  std::vector<std::string> names;
  for (int i = 0; i < std::min(waves, 5); ++i) names.push_back(std::to_string(header.get<int16_t>(mrc_at::waves, i)));
  if (sequence == 0) layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, times);
  layout.add_axis(sequence == 1 ? Layout::by_plane : Layout::by_grid, FrameAxis::Kind::channel, waves, names);
  if (sequence != 0) layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, times);
}

// Whether SerialEM's extended header gives each section a tilt angle or a place in a montage.
bool has_tilts_or_tiles(const BinaryHeader& header) {
  // `nreal` flags the items, if their sizes add up to `nint`.
  constexpr int item_bytes[] = {2, 6, 4, 2, 2, 4, 2, 4, 2, 4, 2};
  const int items = header.get<uint16_t>(mrc_at::nreal);
  int bytes = 0;
  for (size_t i = 0; i < std::size(item_bytes); ++i) bytes += (items >> i & 1) * item_bytes[i];
  return header.get<int32_t>(mrc_at::nsymbt) > 0 && bytes == header.get<int16_t>(mrc_at::nint) && (items & 3) != 0;
}

// Takes the sections that are not slices out of the third axis.
void add_mrc_stack(const BinaryHeader& header, const std::filesystem::path& path, Layout& layout, GridInfo& info) {
  if (is_deltavision(header)) return add_deltavision_axes(header, layout);
  const int group = header.get<int32_t>(mrc_at::ispg);
  const glm::ivec3 intervals = mrc_triple<int32_t>(header, mrc_at::intervals);
  if (group >= 401 && group <= 630) {
    if (intervals.z < 1 || layout.dims.z % intervals.z != 0)
      fail("{} sections make no stack of volumes with {} each", layout.dims.z, intervals.z);
    layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, layout.dims.z / intervals.z);
    layout.dims.z = intervals.z;
  }
  // Space group 0 means images, but many volumes carry it too, so a second sign is needed.
  const bool tilt_series = imod_flags(header) && header.get<int16_t>(mrc_at::idtype) == 1;
  if (group == 0 && layout.dims.z > 1 &&
      ((intervals.z == 1 && intervals.x > 1) || tilt_series || has_tilts_or_tiles(header) ||
       has_extension(path, ".mrcs"))) {
    layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, std::exchange(layout.dims.z, 1));
    info.warnings.emplace_back("the file is a stack of images and no volume, so each section is a frame");
  }
}

// Where the header puts the first sample; 0 where it does not say.
glm::dvec3 mrc_origin(const BinaryHeader& header) {
  const char stamp = header.bytes[mrc_at::machst];
  const bool has_stamp = (stamp == 0x44 || stamp == 0x11) && header.bytes.substr(mrc_at::machst + 2).starts_with('\0');
  // IMOD's own origin is the opposite: the place of the world's origin, from the first sample.
  if (!has_mrc_signature(header.bytes) && (!has_stamp || is_deltavision(header))) {
    const glm::dvec3 zxy = mrc_triple<float>(header, mrc_at::old_origin);
    return glm::dvec3(zxy[1], zxy[2], zxy[0]) * (is_deltavision(header) ? 1.0 : -1.0);
  }
  const bool opposite = imod_flags(header) && (*imod_flags(header) & imod_standard_origin) == 0 &&
                        header.get<int32_t>(mrc_at::nversion) < 20140;
  return glm::dvec3(mrc_triple<float>(header, mrc_at::origin)) * (opposite ? -1.0 : 1.0);
}

// CCP4 may give the map a frame of its own: map = S (world - t), with S by rows.
void apply_mrc_skew(const BinaryHeader& header, GridInfo& info) {
  if (header.get<int32_t>(mrc_at::lskflg) != 1) return;
  glm::dmat3 skew(1);
  for (int i = 0; i < 9; ++i) skew[i % 3][i / 3] = header.get<float>(mrc_at::skwmat, i);
  if (!std::isnormal(glm::determinant(skew))) return;  // other programs use these bytes otherwise
  info.world_from_voxel = affine(glm::inverse(skew), mrc_triple<float>(header, mrc_at::skwtrn)) * info.world_from_voxel;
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

void place_mrc(const BinaryHeader& header, GridInfo& info) {
  glm::ivec3 order = mrc_triple<int32_t>(header, mrc_at::axis_order);
  const bool top_row_first = order.y == -2;  // IMOD's code
  if (top_row_first) order.y = 2;
  if (order == glm::ivec3(0)) {
    order = {1, 2, 3};
    info.warnings.emplace_back("the header gives no axis order; x, y, z is used");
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
    const double step = lengths[edge] / (intervals[edge] > 0 ? intervals[edge] : info.dims[stored]);
    if (step == 0)
      info.warnings.emplace_back("the cell has an edge of no length; a step of 1 is used, and --spacing overrides it");
    axes[stored] = directions[edge] * (step == 0 ? 1 : step);
  }
  info.unit = lengths == glm::dvec3(0) ? "voxel" : is_deltavision(header) ? "um" : "angstrom";

  const glm::dvec3 starts = mrc_triple<int32_t>(header, mrc_at::starts);
  const glm::dvec3 origin = mrc_origin(header);
  const bool use_origin = std::isnormal(glm::length(origin));
  info.world_from_voxel = affine(axes, use_origin ? origin : axes * starts);
  if (use_origin && starts != glm::dvec3(0) && glm::distance(origin, axes * starts) > 0.01 * info.finest_spacing()) {
    info.warnings.emplace_back("both the start indices and ORIGIN are set; ORIGIN is used, and --origin overrides it");
  }
  if (top_row_first) info.world_from_voxel *= affine(glm::dvec3(1, -1, 1), {0, info.dims.y - 1, 0});
  apply_mrc_skew(header, info);
}

std::unique_ptr<VolumeSource> open_mrc(const Request& request) {
  const auto file = std::make_shared<const File>(request.path);
  const std::string bytes = open_stream(file).read(mrc_header_bytes);
  const BinaryHeader header{bytes, mrc_byte_order(bytes)};
  const int mode = header.get<int32_t>(mrc_at::mode), extended = header.get<int32_t>(mrc_at::nsymbt);
  if (extended < 0) fail("the extended header's size is {}", extended);

  GridInfo info;
  Layout layout{.dims = mrc_triple<int32_t>(header, mrc_at::counts)};
  StoredValues stored{.open = content_from(file, mrc_header_bytes + extended), .order = header.order};
  const bool counts_pairs = mode == 0 && (imod_flags(header).value_or(0) & imod_packed_bytes) != 0;
  if (mode == 101 || counts_pairs) {
    info.type = ScalarType::uint8;
    if (counts_pairs) layout.dims.x *= 2;
    stored.open = [open = stored.open, row = layout.dims.x](size_t part) { return from_nibbles(open(part), row); };
  } else {
    const auto [type, components] = mrc_type(header, request.options, info);
    info.type = type;
    layout.add_complex_or_colour(components, info);
  }
  add_mrc_stack(header, request.path, layout, info);
  if (!is_deltavision(header)) {
    info.quantity = Quantity::density_map;
    info.quantity_reason = "it is an MRC or CCP4 map";
  }
  auto source = open_array(std::move(info), layout, std::move(stored));
  place_mrc(header, source->info);
  read_notes(header.bytes.substr(mrc_at::labels), source->info);
  return source;
}

}  // namespace

extern const Format mrc_format{.name = "mrc",
                               .extensions = ".mrc .map .ccp4 .mrcs .rec .st .ali .dv",
                               .has_signature = has_mrc_signature,
                               .open = open_mrc};

}  // namespace splinecast::io
