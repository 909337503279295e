// NIfTI-1 and -2, as one file or a pair, and Analyze 7.5, which they grew from.
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "base/text.h"
#include "io/volumes/analyze.h"
#include "io/volumes/array_source.h"
#include "io/volumes/format.h"
#include "io/writers/notes.h"

namespace splinecast::io {
namespace {

constexpr int nifti1_bytes = 348;
constexpr int nifti2_bytes = 540;

struct NiftiHeader {
  std::string bytes;  // with the first of any extensions
  std::string description;
  int size = 0;
  std::endian order{};
  bool analyze = false;
  bool paired = false;
  int datatype = 0;
  int intent = 0;
  int units = 0;  // of space in the low three bits, and of the fourth axis in the next three
  int qform_code = 0;
  int sform_code = 0;
  double data_offset = 0;
  double slope = 0;
  double intercept = 0;
  Interval shown;  // cal_min and cal_max
  std::array<int64_t, 8> dim{};
  std::array<double, 8> pixdim{};
  std::array<double, 18> forms{};  // quaternion b, c, d; its offset; the sform's three rows
};

std::optional<BinaryHeader> sized_nifti_header(std::string_view head) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const int size = head.size() >= 4 ? load<int32_t>(head.data(), order) : 0;
    if (size == nifti1_bytes || size == nifti2_bytes) return BinaryHeader{head.substr(0, size), order};
  }
  return std::nullopt;
}

std::string_view nifti_magic(const BinaryHeader& raw) {
  const int size = raw.get<int32_t>(0);
  if (std::ssize(raw.bytes) < size) return "";
  const std::string_view magic = raw.bytes.substr(size == nifti1_bytes ? 344 : 4, 3);
  return magic == "n+1" || magic == "ni1" || magic == "n+2" || magic == "ni2" ? magic : "";
}

bool has_nifti_signature(std::string_view head) {
  const auto raw = sized_nifti_header(head);
  return raw && !nifti_magic(*raw).empty();
}

NiftiHeader read_nifti_header(Stream& stream) {
  constexpr size_t searched_bytes = 1 << 16;
  const std::string_view head = stream.peek(searched_bytes);
  const auto raw = sized_nifti_header(head);
  if (!raw) fail("not a NIfTI header: it does not begin with its size, 348 or 540");
  NiftiHeader header{.size = raw->get<int32_t>(0), .order = raw->order};
  if (std::ssize(raw->bytes) < header.size) fail("the file is cut short within its header");
  header.analyze = nifti_magic(*raw).empty();
  header.paired = header.analyze || nifti_magic(*raw)[1] == 'i';

  const bool wide = header.size == nifti2_bytes;
  const auto real = [&](size_t first_version, size_t second_version, size_t index = 0) {
    return wide ? raw->get<double>(second_version, index) : raw->get<float>(first_version, index);
  };
  const auto code = [&](size_t first_version, size_t second_version) {
    return header.analyze ? 0 : wide ? raw->get<int32_t>(second_version) : raw->get<int16_t>(first_version);
  };
  for (size_t i = 0; i < 8; ++i) {
    header.dim[i] = wide ? raw->get<int64_t>(16, i) : raw->get<int16_t>(40, i);
    header.pixdim[i] = real(76, 104, i);
  }
  for (size_t i = 0; i < header.forms.size(); ++i) header.forms[i] = real(256, 352, i);
  header.datatype = raw->get<int16_t>(wide ? 12 : 70);
  header.data_offset = wide ? static_cast<double>(raw->get<int64_t>(168)) : raw->get<float>(108);
  header.slope = real(112, 176);
  header.intercept = real(116, 184);
  header.shown = {real(128, 200), real(124, 192)};
  header.intent = code(68, 504);
  header.qform_code = code(252, 344);
  header.sform_code = code(254, 348);
  header.units = header.analyze ? 0 : (wide ? raw->get<int32_t>(500) : raw->get<uint8_t>(123));
  header.description = raw->bytes.substr(wide ? 240 : 148, 80);
  if (!(header.data_offset >= 0 && header.data_offset < 0x1p53)) fail("vox_offset is {}", header.data_offset);
  // Four bytes that flag extensions follow the header of a single file.
  if (!header.paired) header.data_offset = std::max<double>(header.data_offset, header.size + 4);
  header.bytes = header.paired ? head : head.substr(0, static_cast<size_t>(header.data_offset));
  return header;
}

// The type, and how many of it make a voxel.
std::pair<ScalarType, int> nifti_type(int datatype) {
  using enum ScalarType;
  constexpr std::tuple<int, ScalarType, int> types[] = {
      {2, uint8, 1},    {4, int16, 1},     {8, int32, 1},      {16, float32, 1}, {32, float32, 2},
      {64, float64, 1}, {128, uint8, 3},   {256, int8, 1},     {512, uint16, 1}, {768, uint32, 1},
      {1024, int64, 1}, {1280, uint64, 1}, {1792, float64, 2}, {2304, uint8, 4}};
  for (const auto& [code, type, count] : types) {
    if (code == datatype) return {type, count};
  }
  fail(
      "datatype {} is not supported: only integers of 8 to 64 bits, floats of 32 or 64, complex numbers and colours "
      "are",
      datatype);
}

glm::dvec3 nifti_spacing(const NiftiHeader& header, GridInfo& info) {
  glm::dvec3 spacing(1);
  for (int axis = 0; axis < 3; ++axis) {
    const double step = std::abs(header.pixdim[axis + 1]);
    if (std::isnormal(step)) {
      spacing[axis] = step;
    } else if (axis < header.dim[0] && header.dim[axis + 1] > 1) {
      info.warnings.push_back(fmt::format("pixdim[{}] is {}; 1 is used, and --spacing overrides it", axis + 1, step));
    }
  }
  return spacing;
}

glm::dmat4 nifti_qform(const NiftiHeader& header, glm::dvec3 spacing) {
  const glm::dvec3 vector(header.forms[0], header.forms[1], header.forms[2]);
  // Stored floats cannot tell a turn this close to 180 degrees from one of exactly that.
  const double square = 1 - glm::dot(vector, vector);
  const glm::dquat turn(square < 1e-7 ? 0 : std::sqrt(square), vector);
  if (header.pixdim[0] < 0) spacing.z = -spacing.z;
  return affine(glm::mat3_cast(glm::normalize(turn)), {header.forms[3], header.forms[4], header.forms[5]}) *
         affine(spacing);
}

Reference nifti_reference(int code) {
  return code <= static_cast<int>(Reference::other_template) ? static_cast<Reference>(code) : Reference::unknown;
}

void place_nifti(const NiftiHeader& header, GridInfo& info) {
  info.unit = (header.units & 7) == 1 ? "m" : (header.units & 7) == 3 ? "um" : "mm";
  info.space = header.sform_code > 0 || header.qform_code > 0 ? Space::ras : Space::none;
  glm::dmat4 sform(1);
  for (int i = 0; i < 12; ++i) sform[i % 4][i / 4] = header.forms[6 + i];
  if (header.dim[0] < 3 && sform[2] == glm::dvec4(0)) sform = affine(complete_axes(sform, 2), sform[3]);

  if (header.sform_code > 0 && (header.qform_code <= 0 || std::isnormal(glm::determinant(sform)))) {
    info.world_from_voxel = sform;
    info.reference = nifti_reference(header.sform_code);
    if (header.qform_code != header.sform_code) return;
    GridInfo ignored;
    const double apart = grid_distance(sform, nifti_qform(header, nifti_spacing(header, ignored)), info.dims);
    if (apart > info.finest_spacing()) {
      info.warnings.push_back(
          fmt::format("the qform and the sform are {:.3g} {} apart; the sform is used", apart, info.unit));
    }
  } else if (header.qform_code > 0) {
    info.world_from_voxel = nifti_qform(header, nifti_spacing(header, info));
    info.reference = nifti_reference(header.qform_code);
    if (header.sform_code > 0) info.warnings.emplace_back("the sform is singular; the qform is used");
  } else {
    info.world_from_voxel = affine(nifti_spacing(header, info));
    if (header.analyze) return;
    info.warnings.emplace_back("the header has no sform or qform: only the spacing is known, not left from right");
  }
}

void add_nifti_axes(const NiftiHeader& header, Layout& layout) {
  // Seconds are assumed where no unit is given, unless the step is 1, which writers also leave for none.
  const int unit = header.units >> 3 & 7;
  const double seconds[] = {header.analyze || header.pixdim[4] == 1 ? 0.0 : 1.0, 1, 1e-3, 1e-6};
  // Vectors belong on the fifth axis, but FSL and others put them on the fourth. Units from 4 on are of spectra.
  const bool vectors =
      (header.intent >= 1004 && header.intent <= 1010) || (header.intent >= 2003 && header.intent <= 2009);
  const bool timed = unit < 4 && !(vectors && (header.dim[0] == 4 || header.dim[5] <= 1));
  for (int axis = 1; axis <= header.dim[0]; ++axis) {
    const int64_t count = header.dim[axis];
    if (axis <= 3) {
      layout.dims[axis - 1] = count;
    } else if (count == 0) {  // some writers leave 0 for an axis that they do not use
      continue;
    } else if (axis == 4 && timed) {
      layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, count, {}, header.pixdim[4] * seconds[unit]);
    } else {
      layout.add_axis(Layout::by_grid, FrameAxis::Kind::component, count);
    }
  }
}

void read_nifti_intent(const NiftiHeader& header, GridInfo& info) {
  if (header.intent >= 3000 && header.intent < 3100) fail("this is a CIFTI file, which holds a matrix and no volume");
  if (header.intent == 1008 || header.intent == 1009)
    fail("the NIfTI intent is a surface's points or triangles, not a volume");
  if (header.intent == 1002 || header.intent == 1003) {
    info.quantity = Quantity::labels;
    info.quantity_reason = "the NIfTI intent is labels";
  } else if (header.intent >= 2 && header.intent <= 24) {
    info.quantity = Quantity::statistic;
    info.quantity_reason = "the NIfTI intent is a statistic";
  } else if (header.description.starts_with("SPM{")) {
    info.quantity = Quantity::statistic;
    info.quantity_reason = "the header's description names a statistic of SPM";
  }
}

// Another file of the same volume.
std::filesystem::path nifti_partner(const std::filesystem::path& path, std::string_view extension) {
  const std::string name = plain_name(path);
  return find_companion(path.parent_path(),
                        path.filename().string().substr(0, std::min(name.rfind('.'), name.size())).append(extension));
}

std::unique_ptr<VolumeSource> open_nifti(const Request& request) {
  const bool given_data =
      plain_name(request.path).ends_with(".img") && !has_nifti_signature(open_stream(request.path).peek(nifti2_bytes));
  GridInfo info;
  const auto open_file = [&](bool is_partner, std::string_view extension) {
    if (!is_partner) return std::make_shared<const File>(request.path);
    const auto path = info.files.emplace_back(nifti_partner(request.path, extension));
    return with_context(excerpt(path.filename().string()), [&] { return std::make_shared<const File>(path); });
  };
  auto file = open_file(given_data, ".hdr");
  Stream stream = open_stream(file);
  const NiftiHeader header = read_nifti_header(stream);
  read_nifti_intent(header, info);
  // SPM's Analyze files use these two for their scale.
  if (const auto [low, high] = header.shown; !header.analyze && low < high && std::isfinite(high - low))
    info.window = {high - low, (low + high) / 2};
  if (header.dim[0] < 1 || header.dim[0] > 7) fail("dim[0] is {}, and must be 1 to 7", header.dim[0]);
  if (header.analyze && plain_name(request.path).ends_with(".nii")) fail("the header lacks NIfTI's signature");

  const auto [type, components] = nifti_type(header.datatype);
  Layout layout;
  layout.add_complex_or_colour(components, info);
  add_nifti_axes(header, layout);
  info.type = type;
  const BinaryHeader raw{header.bytes, header.order};
  if (header.analyze) info.scale = analyze_calibration(raw);
  if (std::isfinite(header.slope) && header.slope != 0)
    info.scale = {header.slope, std::isfinite(header.intercept) ? header.intercept : 0};
  if (components > 2) info.scale = {};  // colours are never scaled

  if (header.paired) file = open_file(!given_data, ".img");
  auto source =
      open_array(std::move(info), layout,
                 {.open = content_from(file, static_cast<uint64_t>(header.data_offset)), .order = header.order});
  place_nifti(header, source->info);
  if (header.analyze) place_analyze(raw, nifti_partner(request.path, ".mat"), source->info);
  read_notes(header.bytes, source->info);
  return source;
}

}  // namespace

extern const Format nifti_format{
    .name = "nifti", .extensions = ".nii .hdr .img", .has_signature = has_nifti_signature, .open = open_nifti};

}  // namespace splinecast::io
