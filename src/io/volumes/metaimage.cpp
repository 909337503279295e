// ITK's MetaImage: .mha and .mhd.
#include <cmath>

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

std::vector<std::string> meta_file_names(const Fields& fields, const std::filesystem::path& folder, TextReader& text,
                                         int64_t slices) {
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
  std::error_code ignored;
  if (field.find('%') == field.npos || exists(find_companion(folder, field), ignored)) return {field};
  const int64_t first = range.empty() ? 1 : range[0];
  // With no step, ITK spreads the slices over the range.
  const int64_t spread = range.size() == 2 ? (range[1] - first) / std::max<int64_t>(slices, 1) : 1;
  const int64_t step = range.size() == 3 ? range[2] : std::max<int64_t>(spread, 1);
  const int64_t last = range.size() < 2 || spread > 1 ? first + (slices - 1) * step : range[1];
  return numbered_names({field.data(), words.back().end()}, first, last, step);
}

// ITK and VTK ignore further numbers, such as a third spacing in an image of two axes.
std::vector<double> meta_numbers(const Fields& fields, std::initializer_list<std::string_view> names, size_t least) {
  const std::string_view name = meta_synonym(fields, names);
  return fields.numbers(name, std::max(least, split_words(fields.text(name), "(),").size()));
}

// Also adds the axes past the third, of which ITK takes the first for time.
void place_metaimage(const Fields& fields, const std::vector<int64_t>& sizes, Layout& layout, GridInfo& info) {
  const size_t rank = sizes.size();
  const auto spacing = meta_numbers(fields, {"ElementSpacing", "ElementSize"}, rank);
  const auto offset = meta_numbers(fields, {"Offset", "Position", "Origin"}, rank);
  const auto matrix = meta_numbers(fields, {"TransformMatrix", "Rotation", "Orientation"}, rank * rank);
  const auto side = static_cast<size_t>(std::sqrt(matrix.size()));
  const int spatial = std::min<int>(3, static_cast<int>(rank));
  glm::dmat3 axes(1);
  glm::dvec3 origin(0);
  for (int axis = 0; axis < spatial; ++axis) {
    for (int i = 0; i < spatial && !matrix.empty(); ++i) axes[axis][i] = matrix[axis * side + i];
    if (!spacing.empty()) axes[axis] *= spacing[axis];
    if (!offset.empty()) origin[axis] = offset[axis];
    layout.dims[axis] = sizes[axis];
  }
  if (rank > 3) layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, sizes[3], {}, spacing.empty() ? 0 : spacing[3]);
  for (size_t axis = 4; axis < rank; ++axis) layout.add_axis(Layout::by_grid, FrameAxis::Kind::component, sizes[axis]);
  info.world_from_voxel = affine(complete_axes(axes, spatial), origin);
  info.space = Space::lps;
  const std::string unit = fields.text("DistanceUnits", "?");
  info.unit = unit == "?" ? "mm" : length_unit(unit);
}

void read_meta_meaning(const Fields& fields, GridInfo& info) {
  info.scale = {fields.number("ElementToIntensityFunctionSlope", 1),
                fields.number("ElementToIntensityFunctionOffset", 0)};
  if (!std::isnormal(info.scale.slope) || !std::isfinite(info.scale.intercept)) info.scale = {};
  const std::string modality = fields.text("Modality");
  if (modality != "MET_MOD_CT" && modality != "MET_MOD_MR") return;
  info.quantity = modality == "MET_MOD_CT" ? Quantity::ct : Quantity::mri;
  info.quantity_reason = "the modality is " + modality.substr(modality.size() - 2);
}

std::unique_ptr<VolumeSource> open_metaimage(const Request& request) {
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
  auto sizes = fields.integers("DimSize", std::max<size_t>(rank, split_words(fields.text("DimSize"), "(),").size()));
  if (std::any_of(sizes.begin() + rank, sizes.end(), [](int64_t size) { return size > 1; }))
    fields.refuse("DimSize", "has more axes than NDims says");
  sizes.resize(rank);
  GridInfo info{.type = meta_type(fields)};
  Layout layout;
  // The one field serves colours, which are bytes, other channels, and vectors, which are floats.
  const int64_t channels = fields.integer("ElementNumberOfChannels", 1);
  layout.add_axis(Layout::within_voxel, is_integer(info.type) ? FrameAxis::Kind::channel : FrameAxis::Kind::component,
                  channels, colour_names(info.type == ScalarType::uint8 ? channels : 0));
  place_metaimage(fields, sizes, layout, info);
  layout.value_count();
  read_meta_meaning(fields, info);

  DataFiles files{
      .header_bytes = stream.position(), .header_lines = text.next_line() - 1, .skip_after_inflation = false};
  files.names = meta_file_names(fields, request.path.parent_path(), text, sizes.back());
  const bool big = meta_flag(fields, meta_synonym(fields, {"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}), false);
  files.order = big ? std::endian::big : std::endian::little;
  if (meta_flag(fields, "CompressedData", false)) files.packing = DataFiles::Packing::compressed;
  if (!meta_flag(fields, "BinaryData", true)) files.packing = DataFiles::Packing::text;
  files.byte_skip = fields.integer("HeaderSize", 0);
  if (files.names.empty() && files.byte_skip > 0) {
    if (std::cmp_less(files.byte_skip, files.header_bytes))
      fields.refuse("HeaderSize", "is less than the header's own size");
    files.byte_skip -= static_cast<int64_t>(files.header_bytes);
  }
  if (files.byte_skip == -1 && files.packing != DataFiles::Packing::raw) files.byte_skip = 0;
  return open_data_files(request.path, files, std::move(info), layout);
}

}  // namespace

extern const Format metaimage_format{
    .name = "metaimage", .extensions = ".mha .mhd", .resembles = resembles_metaimage, .open = open_metaimage};

}  // namespace splinecast::io
