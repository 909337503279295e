// ITK's MetaImage: .mha and .mhd.
#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/data_files.h"
#include "io/volumes/fields.h"

namespace splinecast::io {
namespace {

bool resembles_metaimage(std::string_view /*name*/, std::string_view head) {
  return head.find("NDims") != head.npos && head.find("DimSize") != head.npos;
}

// The first of several names for one field that the header uses.
std::string_view meta_synonym(const Fields& fields, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find_if(names, [&](std::string_view name) { return fields.has(name); });
  return found == names.end() ? *names.begin() : *found;
}

bool meta_flag(const Fields& fields, std::string_view name, bool absent) {
  const std::string value = lowercase(fields.text(name, absent ? "true" : "false"));
  if (value.find_first_of("tf01") != 0) fields.refuse(name, "is neither True nor False");
  return value[0] == 't' || value[0] == '1';
}

ScalarType meta_type(const Fields& fields) {
  std::string text = lowercase(fields.require("ElementType"));
  if (text.starts_with("met_")) text.erase(0, 4);
  if (text.ends_with("_array")) text.resize(text.size() - 6);
  // Here a long has 32 bits on every platform.
  const auto type = find_scalar_type(text == "long" ? "int32" : text == "ulong" ? "uint32" : text);
  if (!type) fields.refuse("ElementType", "is not an integer or floating-point type");
  return *type;
}

std::vector<std::string> meta_file_names(const Fields& fields, TextReader& text, int64_t slices) {
  const std::string field = fields.text("ElementDataFile");
  auto words = split_words(field);
  if (words.empty()) fields.refuse("ElementDataFile", "names no file");
  if (lowercase(field) == "local") return {};
  if (words[0] == "LIST") return listed_names(text);

  // A pattern is followed by the first number, the last and the step, from the left as far as they are given.
  std::vector<int64_t> range;
  while (words.size() > 1 && range.size() < 3 && parse_integer(words.back())) {
    range.insert(range.begin(), *parse_integer(words.back()));
    words.pop_back();
  }
  if (field.find('%') == field.npos || range.empty()) return {field};
  const int64_t last = range.size() > 1 ? range[1] : range[0] + slices - 1;
  return numbered_names({field.data(), words.back().end()}, range[0], last, range.size() > 2 ? range[2] : 1);
}

void place_metaimage(const Fields& fields, size_t rank, FloatFrame& volume) {
  const auto spacing = fields.numbers(meta_synonym(fields, {"ElementSpacing", "ElementSize"}), rank);
  const auto offset = fields.numbers(meta_synonym(fields, {"Offset", "Position", "Origin"}), rank);
  const auto matrix = fields.numbers(meta_synonym(fields, {"TransformMatrix", "Rotation", "Orientation"}), rank * rank);
  const int spatial = std::min<int>(3, static_cast<int>(rank));
  glm::dmat3 axes(1);
  glm::dvec3 origin(0);
  for (int axis = 0; axis < spatial; ++axis) {
    for (int i = 0; i < spatial && !matrix.empty(); ++i) axes[axis][i] = matrix[axis * rank + i];
    if (!spacing.empty()) axes[axis] *= spacing[axis];
    if (!offset.empty()) origin[axis] = offset[axis];
  }
  volume.world_from_voxel = affine(complete_axes(axes, spatial), origin);
  volume.space = Space::lps;
  const std::string unit = fields.text("DistanceUnits", "?");
  volume.unit = unit == "?" ? "mm" : length_unit(unit);
}

FloatFrame read_metaimage(const Request& request) {
  Stream stream = open_stream(request.path);
  TextReader text(stream);
  Fields fields;
  while (!fields.has("ElementDataFile")) {
    const std::string line = text.require_filled_line("the ElementDataFile field");
    if (line.starts_with('#') || line.starts_with("//")) continue;
    const size_t equals = line.find_first_of("=:");
    if (equals == line.npos) text.fail("{} is not a field such as \"NDims = 3\"", excerpt(line));
    fields.add(std::string_view(line).substr(0, equals), std::string_view(line).substr(equals + 1),
               text.next_line() - 1);
  }
  if (lowercase(fields.text("ObjectType", "image")) != "image") fields.refuse("ObjectType", "is not Image");
  const int64_t rank = fields.integers("NDims", 1)[0];
  if (rank < 1 || rank > 10) fields.refuse("NDims", "must be 1 to 10");
  const auto sizes = fields.integers("DimSize", rank);
  Layout layout;
  layout.add_frames(0, fields.integer("ElementNumberOfChannels", 1));
  for (int axis = 0; axis < rank; ++axis) {
    if (axis < 3) layout.dims[axis] = sizes[axis];
    if (axis >= 3) layout.add_frames(3, sizes[axis]);
  }

  DataFiles files{
      .header_bytes = stream.position(), .header_lines = text.next_line() - 1, .skip_after_inflation = false};
  files.names = meta_file_names(fields, text, sizes.back());
  files.encoding.type = meta_type(fields);
  const bool big = meta_flag(fields, meta_synonym(fields, {"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}), false);
  files.encoding.order = big ? std::endian::big : std::endian::little;
  if (meta_flag(fields, "CompressedData", false)) files.packing = DataFiles::Packing::compressed;
  if (!meta_flag(fields, "BinaryData", true)) files.packing = DataFiles::Packing::text;
  files.byte_skip = fields.integer("HeaderSize", 0);
  if (files.names.empty() && files.byte_skip > 0) {
    if (std::cmp_less(files.byte_skip, files.header_bytes))
      fields.refuse("HeaderSize", "is less than the header's own size");
    files.byte_skip -= static_cast<int64_t>(files.header_bytes);
  }
  if (files.byte_skip == -1 && files.packing != DataFiles::Packing::raw) files.byte_skip = 0;

  FloatFrame volume;
  place_metaimage(fields, rank, volume);
  read_data_files(volume, request, layout, files);
  if (fields.text("Modality") == "MET_MOD_CT") volume.quantity = Quantity::ct;
  if (fields.text("Modality") == "MET_MOD_MR") volume.quantity = Quantity::mri;
  if (fields.number("ElementToIntensityFunctionSlope", 1) != 1 ||
      fields.number("ElementToIntensityFunctionOffset", 0) != 0) {
    volume.warnings.emplace_back("the header's ElementToIntensityFunction is not applied");
  }
  return volume;
}

}  // namespace

extern const Format metaimage_format{"metaimage", ".mha .mhd", nullptr, read_metaimage, resembles_metaimage};

}  // namespace splinecast::io
