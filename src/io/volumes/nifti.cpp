// NIfTI-1 and -2, as one file or a pair, and Analyze 7.5, which they grew from.
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "base/text.h"
#include "io/volumes/format.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

constexpr int nifti1_bytes = 348;
constexpr int nifti2_bytes = 540;

struct NiftiHeader {
  int size = 0;
  std::endian order{};
  bool analyze = false;
  bool paired = false;
  int datatype = 0;
  int intent = 0;
  int units = 0;
  int qform_code = 0;
  int sform_code = 0;
  double data_offset = 0;
  double slope = 0;
  double intercept = 0;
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
  const auto raw = sized_nifti_header(stream.peek(nifti2_bytes));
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
  header.intent = code(68, 504);
  header.qform_code = code(252, 344);
  header.sform_code = code(254, 348);
  header.units = header.analyze ? 0 : (wide ? raw->get<int32_t>(500) : raw->get<uint8_t>(123)) & 7;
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

glm::dvec3 nifti_spacing(const NiftiHeader& header, FloatFrame& volume) {
  glm::dvec3 spacing(1);
  for (int axis = 0; axis < 3; ++axis) {
    const double step = std::abs(header.pixdim[axis + 1]);
    if (std::isnormal(step)) {
      spacing[axis] = step;
    } else if (axis < header.dim[0] && header.dim[axis + 1] > 1) {
      volume.warnings.push_back(fmt::format("pixdim[{}] is {}; 1 is used, and --spacing overrides it", axis + 1, step));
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

void place_nifti(const NiftiHeader& header, FloatFrame& volume) {
  volume.unit = header.units == 1 ? "m" : header.units == 3 ? "um" : "mm";
  volume.space = header.analyze ? Space::none : Space::ras;
  glm::dmat4 sform(1);
  for (int i = 0; i < 12; ++i) sform[i % 4][i / 4] = header.forms[6 + i];
  if (header.dim[0] < 3 && sform[2] == glm::dvec4(0)) sform = affine(complete_axes(sform, 2), sform[3]);

  if (header.sform_code > 0 && (header.qform_code <= 0 || std::isnormal(glm::determinant(sform)))) {
    volume.world_from_voxel = sform;
    if (header.qform_code != header.sform_code) return;
    FloatFrame unheard;
    const double apart = grid_distance(sform, nifti_qform(header, nifti_spacing(header, unheard)), volume.dims);
    if (apart > volume.finest_spacing()) {
      volume.warnings.push_back(
          fmt::format("the qform and the sform are {:.3g} {} apart; the sform is used", apart, volume.unit));
    }
  } else if (header.qform_code > 0) {
    volume.world_from_voxel = nifti_qform(header, nifti_spacing(header, volume));
    if (header.sform_code > 0) volume.warnings.emplace_back("the sform is singular; the qform is used");
  } else {
    volume.world_from_voxel = affine(nifti_spacing(header, volume));
    volume.warnings.emplace_back("the header has no sform or qform: only the spacing is known, not left from right");
  }
}

// The other file of a pair.
std::filesystem::path nifti_partner(const std::filesystem::path& path, std::string_view extension) {
  const std::string name = plain_name(path);
  return find_companion(path.parent_path(),
                        path.filename().string().substr(0, std::min(name.rfind('.'), name.size())).append(extension));
}

FloatFrame read_nifti(const Request& request) {
  const bool given_data =
      plain_name(request.path).ends_with(".img") && !has_nifti_signature(open_stream(request.path).peek(nifti2_bytes));
  const auto open_partner = [&](std::string_view extension) {
    const auto path = nifti_partner(request.path, extension);
    return with_context(excerpt(path.filename().string()),
                        [&] { return open_stream(path, request.progress.part(0, !given_data), request.index); });
  };
  Stream stream = given_data
                      ? open_partner(".hdr")
                      : open_stream(request.path, request.progress.part(0, !plain_name(request.path).ends_with(".hdr")),
                                    request.index);
  const NiftiHeader header = read_nifti_header(stream);
  if (header.intent >= 3000 && header.intent < 3100) fail("this is a CIFTI file, which holds a matrix and no volume");
  if (header.dim[0] < 1 || header.dim[0] > 7) fail("dim[0] is {}, and must be 1 to 7", header.dim[0]);
  if (header.analyze && plain_name(request.path).ends_with(".nii")) fail("the header lacks NIfTI's signature");

  const auto [type, components] = nifti_type(header.datatype);
  Layout layout{.frames = {components, 1, 1, 1}};
  for (int axis = 0; axis < header.dim[0]; ++axis) {
    if (axis < 3) layout.dims[axis] = header.dim[axis + 1];
    // Some writers leave 0 for an axis that they do not use.
    if (axis >= 3 && header.dim[axis + 1] != 0) layout.add_frames(3, header.dim[axis + 1]);
  }
  Encoding encoding{type, header.order};
  if (std::isfinite(header.slope) && header.slope != 0 && components < 3) {
    encoding.slope = header.slope;
    encoding.intercept = std::isfinite(header.intercept) ? header.intercept : 0;
  }
  if (!(header.data_offset >= 0 && header.data_offset < 0x1p53)) fail("vox_offset is {}", header.data_offset);

  FloatFrame volume{.stored_type = std::string(name(type))};
  if (header.paired) stream = given_data ? open_stream(request) : open_partner(".img");
  // Four bytes that flag extensions follow the header of a single file.
  stream.skip(std::max<uint64_t>(static_cast<uint64_t>(header.data_offset), header.paired ? 0 : header.size + 4));
  read_binary_frame(volume, layout, request, stream, encoding);
  check_end(volume, stream);

  place_nifti(header, volume);
  if (header.intent == 1002 || header.intent == 1003) volume.quantity = Quantity::labels;
  if (components == 2) volume.warnings.emplace_back(complex_warning);
  return volume;
}

}  // namespace

extern const Format nifti_format{"nifti", ".nii .hdr .img", has_nifti_signature, read_nifti};

}  // namespace splinecast::io
