// VTK's legacy files: structured points, and rectilinear grids with even steps.
#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "io/volumes/vtk/vtk.h"

namespace splinecast::io {
namespace {

bool has_vtk_signature(std::string_view head) {
  return lowercase(head.substr(0, 24)).find("vtk datafile") != head.npos;
}

// Names have %20 for a blank.
std::string unescaped_vtk_name(std::string name) {
  for (size_t at = 0; (at = name.find("%20", at)) != name.npos;) name.replace(at, 3, " ");
  return name;
}

class LegacyVtkReader {
 public:
  explicit LegacyVtkReader(const Request& request)
      : options_(request.options),
        file_(std::make_shared<const File>(request.path)),
        stream_(open_stream(file_, request.progress)),
        text_(stream_) {}

  std::unique_ptr<VolumeSource> open() {
    if (!has_vtk_signature(text_.require_filled_line("its first line")))
      text_.fail("a legacy VTK file begins with \"# vtk DataFile\"");
    std::string mode = lowercase(trim(text_.require_line("the title")));
    const std::string after_title = lowercase(text_.peek_word());
    if (after_title != "dataset") mode = lowercase(text_.word());
    if (mode != "ascii" && mode != "binary") text_.fail("{} stands where ASCII or BINARY is due", excerpt(mode));
    binary_ = mode == "binary";

    for (std::string keyword; !(keyword = lowercase(text_.word())).empty();) {
      if (!read_geometry(keyword)) read_attribute(keyword);
    }
    GridInfo info{.type = type_};
    report_vtk_choice(arrays_, chosen_ ? &*chosen_ : nullptr, options_, info);
    text_.report_overflows(info.warnings);
    info.world_from_voxel =
        vtk_placement(affine(direction_, origin_) * affine(spacing_, first_ * spacing_), points_, *chosen_);
    const Layout layout = vtk_layout(points_, *chosen_);
    if (!binary_) return open_array(std::move(info), layout, std::move(parsed_));
    return open_array(std::move(info), layout,
                      {.open = content_from(file_, offset_), .order = std::endian::big, .check_rest = ignore_rest});
  }

  const std::vector<VtkArray>& arrays() const { return arrays_; }

 private:
  bool read_geometry(const std::string& keyword) {
    if (keyword == "dataset") {
      const std::string kind = text_.word();
      if (lowercase(kind) != "structured_points" && lowercase(kind) != "rectilinear_grid") {
        text_.fail("the dataset {} is no regular grid; resample it to an image first", excerpt(kind));
      }
    } else if (keyword == "dimensions" || keyword == "extent") {
      if (chosen_) text_.fail("the grid's size is given again after its data");
      for (int axis = 0; axis < 3; ++axis) {
        const int64_t first = keyword == "extent" ? text_.integer("an extent") : 0;
        points_[axis] = text_.integer("a dimension") - first + (keyword == "extent");
        first_[axis] = static_cast<double>(first);
      }
    } else if (keyword == "spacing" || keyword == "aspect_ratio") {
      spacing_ = text_.vector("the spacing");
    } else if (keyword == "origin") {
      origin_ = text_.vector("the origin");
    } else if (keyword == "direction") {
      direction_ = glm::transpose(
          glm::dmat3{text_.vector("the direction"), text_.vector("the direction"), text_.vector("the direction")});
    } else if (keyword == "x_coordinates" || keyword == "y_coordinates" || keyword == "z_coordinates") {
      read_coordinates(keyword[0] - 'x');
    } else if (keyword == "point_data" || keyword == "cell_data") {
      on_cells_ = keyword == "cell_data";
      tuples_ = text_.integer("the number of values");
      const uint64_t due = vtk_layout(points_, {.on_cells = on_cells_}).value_count();
      if (std::cmp_not_equal(tuples_, due))
        text_.fail("{} values are announced, and the dimensions call for {}", tuples_, due);
    } else {
      return false;
    }
    return true;
  }

  void read_coordinates(int axis) {
    const int64_t count = text_.integer("the number of coordinates");
    if (count != points_[axis]) text_.fail("there are {} coordinates for {} points", count, points_[axis]);
    const ScalarType type = begin_values(text_.word());
    const LargeVector<char> stored = read_values(type, Layout{.dims = {count, 1, 1}}.value_count());
    std::vector<double> places(count);
    to_doubles(type, {}, stored.data(), places);
    origin_[axis] = places[0];
    if (count > 1) spacing_[axis] = (places.back() - origin_[axis]) / static_cast<double>(count - 1);
    for (int i = 0; i < count; ++i) {
      if (std::abs(origin_[axis] + i * spacing_[axis] - places[i]) > 0.01 * std::abs(spacing_[axis])) {
        text_.fail("the coordinates are unevenly spaced; resample the grid to an image first");
      }
    }
  }

  void read_attribute(const std::string& keyword) {
    constexpr std::pair<std::string_view, int> fixed_sizes[] = {
        {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
        {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    if (keyword == "metadata") return skip_metadata();
    if (keyword == "field") return read_field();
    if (keyword.starts_with('#')) return static_cast<void>(text_.line());
    const auto* fixed = std::ranges::find(fixed_sizes, keyword, &std::pair<std::string_view, int>::first);
    const bool counted = keyword == "color_scalars" || keyword == "texture_coordinates" || keyword == "lookup_table";
    if (fixed == std::end(fixed_sizes) && !counted && keyword != "scalars") {
      text_.fail(
          "{} {}", excerpt(keyword),
          parse_number(keyword) ? "is one more sample than the header describes" : "is not a keyword of a VTK image");
    }
    VtkArray array{unescaped_vtk_name(text_.word()), 1, on_cells_, keyword.ends_with("scalars"),
                   keyword == "color_scalars"};
    if (counted) array.components = text_.integer("a count");
    if (fixed != std::end(fixed_sizes)) array.components = fixed->second;
    // Colours are bytes, which text writes as 0 to 1.
    const std::string colour_type = binary_ ? "unsigned_char" : "double";
    if (keyword == "lookup_table") return skip_array(colour_type, array.components, 4);
    if (array.is_colour) return read_array(array, colour_type, tuples_);

    const std::string type = text_.word();
    if (keyword == "scalars") {
      const std::string rest = text_.require_line("the samples");
      if (const auto numbers = leading_numbers(rest); !numbers.empty())
        array.components = text_.whole(numbers[0], "the number of components");
      const std::string_view next = stream_.peek(max_word_bytes).substr(0, max_word_bytes);
      if (lowercase(trim(next)).starts_with("lookup_table")) text_.filled_line();
      at_data_ = true;
    }
    read_array(array, type, tuples_);
  }

  void read_field() {
    text_.word();
    for (int64_t left = text_.integer("the number of arrays"); left > 0;) {
      const std::string name = text_.word();
      if (name == "METADATA") {
        skip_metadata();
        continue;
      }
      --left;
      if (name == "NULL_ARRAY") continue;
      const VtkArray array{unescaped_vtk_name(name), text_.integer("the number of components"), on_cells_};
      const int64_t tuples = text_.integer("the number of tuples");
      read_array(array, text_.word(), tuples);
    }
  }

  void skip_metadata() {
    text_.line();
    while (!trim(text_.line().value_or("")).empty()) {
    }
  }

  void read_array(const VtkArray& array, const std::string& type, int64_t tuples) {
    if (tuples_ == 0 || tuples != tuples_ || !scalar_type(type)) return skip_array(type, tuples, array.components);
    if (arrays_.size() == max_header_fields) text_.fail("the arrays pass the limit of {}", max_header_fields);
    arrays_.push_back(array);
    if (vtk_preference(array, options_) <= (chosen_ ? vtk_preference(*chosen_, options_) : -1))
      return skip_array(type, tuples, array.components);
    chosen_ = array;
    type_ = begin_values(type);
    offset_ = stream_.position();
    const uint64_t count = vtk_layout(points_, array).value_count();
    if (binary_) {
      skip_values(type_, count);
    } else {
      parsed_ = read_values(type_, count);
      if (array.is_colour) round_colours();
    }
    text_.restart_header();
  }

  void round_colours() {
    LargeVector<char> bytes(parsed_.size() / sizeof(double));
    for (size_t i = 0; i < bytes.size(); ++i) {
      const auto fraction = load<double>(&parsed_[i * sizeof(double)], std::endian::native);
      if (!(fraction >= 0 && fraction <= 1)) text_.fail("a colour is {}, and must be 0 to 1", fraction);
      bytes[i] = static_cast<char>(std::lround(255 * fraction));
    }
    parsed_ = std::move(bytes);
    type_ = ScalarType::uint8;
  }

  void skip_array(const std::string& type, int64_t tuples, int64_t components) {
    if (tuples < 0 || components < 0 ||
        static_cast<double>(tuples) * static_cast<double>(components) > max_stored_values) {
      text_.fail("an array of {} by {} values is outside the limits", tuples, components);
    }
    const uint64_t count = tuples * components;
    if (type == "string" || type == "utf8_string") {
      begin_data();
      for (uint64_t i = 0; i < count; ++i) skip_string();
    } else if (type == "bit") {
      skip_values(begin_values("unsigned_char"), binary_ ? (count + 7) / 8 : count);
    } else {
      skip_values(begin_values(type), count);
    }
    if (count > 0) text_.restart_header();
  }

  // In binary, the first two bits say whether the length has 8, 4, 2 or 1 bytes.
  void skip_string() {
    if (!binary_) return static_cast<void>(text_.require_line("a string"));
    const auto first = static_cast<unsigned char>(stream_.read(1)[0]);
    uint64_t length = first & 0x3F;
    for (const char byte : stream_.read((8 >> (first >> 6)) - 1))
      length = length << 8 | static_cast<unsigned char>(byte);
    stream_.skip(length);
  }

  static std::optional<ScalarType> scalar_type(const std::string& type) {
    const std::string plain = lowercase(type);
    if (plain == "vtkidtype") return ScalarType::int32;
    if (plain == "long" || plain == "unsigned_long") return plain == "long" ? ScalarType::int64 : ScalarType::uint64;
    return find_scalar_type(plain.starts_with("vtktype") ? plain.substr(7) : plain);
  }

  // Data begins on the line after its description.
  void begin_data() {
    if (!std::exchange(at_data_, false)) text_.line();
  }

  ScalarType begin_values(const std::string& type) {
    const auto scalar = scalar_type(type);
    if (!scalar)
      text_.fail("{}", type.empty() ? "the file is cut short before an array's type"
                                    : "the type " + excerpt(type) + " is not supported");
    begin_data();
    return *scalar;
  }

  void skip_values(ScalarType type, uint64_t count) {
    if (binary_) return stream_.skip(count * width_of(type));
    text_.require_samples(count);
    text_.skip_samples(count);
  }

  LargeVector<char> read_values(ScalarType type, uint64_t count) {
    binary_ ? stream_.require(count * width_of(type)) : text_.require_samples(count);
    LargeVector<char> values(count * width_of(type));
    if (binary_) {
      stream_.read(values.data(), values.size());
      to_native_order(type, std::endian::big, values.data(), count);
    } else {
      text_.samples(type, values.data(), count);
    }
    return values;
  }

  const ReadOptions& options_;
  std::shared_ptr<const File> file_;
  Stream stream_;
  TextReader text_;
  bool binary_ = false;
  bool at_data_ = false;

  glm::i64vec3 points_{0};
  glm::dvec3 first_{0};  // index
  glm::dvec3 spacing_{1};
  glm::dvec3 origin_{0};
  glm::dmat3 direction_{1};

  bool on_cells_ = false;
  int64_t tuples_ = 0;
  std::vector<VtkArray> arrays_;
  std::optional<VtkArray> chosen_;
  ScalarType type_{};
  uint64_t offset_ = 0;       // of the chosen array, if it is binary
  LargeVector<char> parsed_;  // its values, if it is text
};

std::unique_ptr<VolumeSource> open_legacy_vtk(const Request& request) {
  LegacyVtkReader reader(request);
  auto values = reader.open();
  return with_vtk_mask(std::move(values), reader.arrays(), request, open_legacy_vtk);
}

}  // namespace

extern const Format vtk_format{
    .name = "vtk", .extensions = ".vtk", .has_signature = has_vtk_signature, .open = open_legacy_vtk};

}  // namespace splinecast::io
