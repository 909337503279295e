// Zarr 2 and 3, and what OME-Zarr adds: axes, levels, channels and labels.
#include <charconv>
#include <deque>
#include <glm/glm.hpp>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/layout.h"
#include "io/volumes/zarr/array.h"
#include "io/volumes/zarr/image_choice.h"
#include "io/writers/notes.h"
#include "platform/locations.h"

namespace splinecast::io {
namespace zarr {
namespace {

constexpr size_t most_levels = 32;

// What each axis of an array is.
struct Axes {
  std::string letters;  // x, y, z, c, t, or ? for any other
  std::vector<std::string> units;

  int find(char letter) const { return static_cast<int>(letters.find(letter)); }
  glm::ivec3 space() const { return {find('x'), find('y'), find('z')}; }
};

// `described` has a name or an object for each axis, or is anything else. Axes that it does not explain are x, y, z,
// channel and time, from the last one back.
Axes axes_of(const Json& described, const Index& shape) {
  const size_t rank = shape.size();
  Axes axes{std::string(rank, ' '), std::vector<std::string>(rank)};
  for (size_t i = 0; described.is_array() && described.size() == rank && i < rank; ++i) {
    const Json& axis = described[i];
    const std::string name = lowercase(axis.is_string() ? axis.get<std::string>() : text_in(axis, "name"));
    const std::string type = text_in(axis, "type");
    char letter = type.empty() || type == "space" ? ' ' : '?';
    if (letter == ' ' && (name == "x" || name == "y" || name == "z")) letter = name[0];
    if (type == "time" || (type.empty() && (name == "t" || name == "time"))) letter = 't';
    if (type == "channel" || (type.empty() && (name == "c" || name.starts_with("channel")))) letter = 'c';
    if (axes.find(letter) < 0 || letter == '?') axes.letters[i] = letter;
    axes.units[i] = text_in(axis, "unit");
  }
  // Colours and vectors are stored last.
  if (axes.letters == "    " && shape[3] <= 4 && shape[0] > 4) axes.letters[3] = 'c';
  for (const char letter : std::string_view("xyzct")) {
    if (const size_t last = axes.letters.rfind(' '); axes.find(letter) < 0 && last < rank) axes.letters[last] = letter;
  }
  return axes;
}

// From indices to world coordinates, axis by axis.
struct Transform {
  explicit Transform(size_t rank) : scale(rank, 1), translation(rank, 0) {}

  void follow_with(const Json& holder) {
    for (const Json& step : list_in(holder, "coordinateTransformations")) {
      const std::string type = text_in(step, "type");
      if (type == "identity") continue;
      if (type != "scale" && type != "translation") fail("the transformation {} is not read", excerpt(type));
      const std::vector<double> numbers = numbers_in(step, type.c_str(), scale.size());
      for (size_t i = 0; i < numbers.size(); ++i) {
        if (type == "scale") scale[i] *= numbers[i];
        translation[i] = type == "scale" ? translation[i] * numbers[i] : translation[i] + numbers[i];
      }
    }
  }

  std::vector<double> scale;
  std::vector<double> translation;
};

void place_grid(const Axes& axes, const Transform& transform, GridInfo& info) {
  const glm::ivec3 space = axes.space();
  info.unit = space.x < 0 ? "unspecified" : length_unit(axes.units[space.x]);
  glm::dvec3 spacing(1), origin(0);
  for (int axis = 0; axis < 3; ++axis) {
    const int i = space[axis];
    const double factor = i < 0 ? 1 : length_in(info.unit, axes.units[i]);
    spacing[axis] = i < 0 ? std::min(std::abs(spacing.x), std::abs(spacing[axis / 2])) : transform.scale[i] * factor;
    origin[axis] = i < 0 ? 0 : transform.translation[i] * factor;
  }
  if (info.unit == "unspecified" && spacing == glm::dvec3(1)) info.unit = "voxel";
  info.world_from_voxel = affine(spacing, origin);
}

Level level_of(glm::ivec3 dims, const Transform& own, const Transform& finest, glm::ivec3 space,
               glm::ivec3 finest_dims) {
  Level level{dims};
  for (int axis = 0; axis < 3; ++axis) {
    if (space[axis] < 0) continue;
    const int i = space[axis];
    level.scale[axis] = own.scale[i] / finest.scale[i];
    level.offset[axis] = (own.translation[i] - finest.translation[i]) / finest.scale[i];
    if (dims[axis] > finest_dims[axis] || !(level.scale[axis] > 0.999 && level.scale[axis] <= max_axis_samples) ||
        !(std::abs(level.offset[axis]) <= max_axis_samples))
      fail("it is no coarser copy of the first level");
  }
  // Before version 0.4 levels had no scales.
  if (level.scale == glm::dvec3(1)) {
    level.scale = glm::dvec3(finest_dims) / glm::dvec3(dims);
    level.offset = (level.scale - 1.0) / 2.0;
  }
  return level;
}

std::optional<glm::dvec3> hex_colour(const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : "";
  if (text.starts_with('#')) text.erase(0, 1);
  unsigned bits = 0;
  if (text.size() != 6 || std::from_chars(text.data(), &text[6], bits, 16).ptr != &text[6]) return std::nullopt;
  return glm::dvec3(bits >> 16, bits >> 8 & 255, bits & 255) / 255.0;
}

std::vector<FrameAxis> frame_axes(const Node& node, const Axes& axes, const Index& shape, const Transform& transform) {
  std::vector<std::string> names;
  std::vector<glm::dvec3> colours;
  for (const Json& channel : list_in(node.ome("omero"), "channels")) {
    const Json& label = member(channel, "label");
    const std::string name = label.is_string() ? printable(trim(label.get<std::string>())) : "";
    names.push_back(name.empty() ? std::to_string(names.size()) : name);
    if (const auto colour = hex_colour(member(channel, "color"))) colours.push_back(*colour);
  }
  // Writers give white to channels that have no colour, and those are better told apart by the defaults.
  if (std::ranges::count(colours, glm::dvec3(1)) == std::ssize(colours)) colours.clear();
  Layout frames;
  for (size_t i = shape.size(); i-- > 0;) {
    using enum FrameAxis::Kind;
    const char letter = axes.letters[i];
    if (letter == 'c') frames.add_axis(Layout::by_grid, channel, shape[i], names, 0, colours);
    if (letter == 't')
      frames.add_axis(Layout::by_grid, time, shape[i], {}, transform.scale[i] * seconds_per(axes.units[i]));
    if (letter == '?' || letter == ' ') frames.add_axis(Layout::by_grid, component, shape[i]);
  }
  return frames.axes;
}

void read_labels(const Node& node, GridInfo& info) {
  const Json& labels = node.ome("image-label");
  if (labels.is_null() && std::filesystem::path(node.key).parent_path().filename() != "labels") return;
  info.quantity = Quantity::labels;
  info.quantity_reason = "the store calls it a label image";
  const auto value_of = [](const Json& entry) -> long double {
    const Json& value = member(entry, "label-value");
    if (!value.is_number()) fail("a label has no \"label-value\"");
    return value.is_number_unsigned() ? static_cast<long double>(value.get<uint64_t>()) : value.get<double>();
  };
  for (const Json& entry : list_in(labels, "colors")) {
    if (member(entry, "rgba").is_null()) continue;
    const std::vector<double> rgba = numbers_in(entry, "rgba", 4);
    info.label_colours[value_of(entry)] = glm::clamp(glm::dvec3(rgba[0], rgba[1], rgba[2]) / 255.0, 0.0, 1.0);
  }
  for (const Json& entry : list_in(labels, "properties")) {
    for (const char* key : {"class", "label", "name"}) {
      if (member(entry, key).is_string()) info.label_names[value_of(entry)] = printable(text_in(entry, key));
    }
  }
}

// What `convert` keeps beside the OME metadata.
void read_own_attributes(const Json& own, GridInfo& info) {
  Notes notes;
  for (const auto& [key, value] : own.items()) {
    if (value.is_string()) notes[key] = value.get<std::string>();
  }
  read_notes(notes_text(notes, "", "\n"), info);
  if (member(own, "directions").is_null()) return;
  const std::vector<double> directions = numbers_in(own, "directions", 9);
  const glm::dvec3 spacing = info.spacing();
  for (int i = 0; i < 9; ++i) info.world_from_voxel[i / 3][i % 3] = directions[i] * spacing[i / 3];
}

class ZarrSource : public VolumeSource {
 public:
  ZarrSource(std::unique_ptr<Store> store, const Request& request) : VolumeSource({}), store_(std::move(store)) {
    Hierarchy nodes(*store_, request.progress);
    const auto [node, multiscale] = choose_image(nodes, request.options.series, info.warnings);
    const Json none;
    const Json& image = multiscale ? *multiscale : none;
    const Json::array_t& datasets = list_in(image, "datasets");
    if (multiscale && datasets.empty()) fail("\"multiscales\" lists no data set");
    const auto key_of = [&, group = node](size_t level) {
      return key_within(group->key, text_in(datasets[level], "path"));
    };
    const auto transform_of = [&](size_t level) {
      Transform transform(axes_.letters.size());
      if (level < datasets.size()) transform.follow_with(datasets[level]);
      transform.follow_with(image);
      return transform;
    };

    const Node& first = multiscale ? nodes.at(key_of(0)) : *node;
    const ArrayLayout layout = layout_of(first);
    const Json* described = &member(image, "axes");
    if (!described->is_null() && described->size() != layout.shape.size())
      fail("\"axes\" lists {}, and the array has {}", described->size(), layout.shape.size());
    if (described->is_null()) described = &member(first.array, "dimension_names");
    if (described->is_null()) described = &member(first.attributes, "_ARRAY_DIMENSIONS");
    axes_ = axes_of(*described, layout.shape);
    const Array& finest = levels_.emplace_back(*store_, layout, axes_.space());
    info.dims = finest.in_space(layout.shape);
    info.chunk = glm::min(finest.in_space(layout.chunk), info.dims);
    info.type = layout.encoding.type;
    check_chunked_size(info.dims);
    const Transform transform = transform_of(0);
    place_grid(axes_, transform, info);
    info.axes = frame_axes(*node, axes_, layout.shape, transform);
    read_labels(*node, info);
    read_own_attributes(member(node->attributes, "splinecast"), info);
    check_matrix(info.world_from_voxel);

    for (size_t level = 1; level < std::min(datasets.size(), most_levels); ++level) {
      const Node* coarse = nodes.find(key_of(level));
      try {
        if (!coarse) fail("the store lacks {}", excerpt(key_of(level)));
        add_level(layout_of(*coarse), transform_of(level), transform);
      } catch (const Error& error) {
        info.warnings.push_back(fmt::format("the levels from {} on are left out: {}", level, error.what()));
        break;
      }
    }
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    return read_coarse(0, frame, region, progress);
  }
  Block read_coarse(int level, int frame, const Region& region, const Progress& progress) override {
    const Array& array = levels_.at(level);
    Index place(axes_.letters.size());
    for (size_t i = place.size(); i-- > 0;) {
      if (is_in_space(i)) continue;
      place[i] = frame % array.layout.shape[i];
      frame /= static_cast<int>(array.layout.shape[i]);
    }
    return array.read(place, region, progress);
  }
  bool is_concurrent() const override { return true; }

 private:
  static ArrayLayout layout_of(const Node& node) {
    return node.key.empty() ? array_layout(node)
                            : about("array " + printable(node.key), [&] { return array_layout(node); });
  }

  bool is_in_space(size_t axis) const { return axes_.letters[axis] >= 'x'; }

  void add_level(ArrayLayout layout, const Transform& own, const Transform& finest) {
    const Index& shape = levels_[0].layout.shape;
    bool fits = layout.encoding.type == info.type && layout.shape.size() == shape.size();
    for (size_t i = 0; fits && i < shape.size(); ++i) fits = is_in_space(i) || layout.shape[i] == shape[i];
    if (!fits) fail("its type, channels or times differ from the first level's");
    info.coarse_levels.push_back(level_of(levels_[0].in_space(layout.shape), own, finest, axes_.space(), info.dims));
    levels_.emplace_back(*store_, std::move(layout), axes_.space());
  }

  std::unique_ptr<Store> store_;
  Axes axes_;
  std::deque<Array> levels_;
};

std::unique_ptr<VolumeSource> open_zarr(const Request& request) {
  if (const std::string url = request.path.string(); is_url(url)) {
    auto source = std::make_unique<ZarrSource>(http_store(url), request);
    source->info.name = printable(split_words(url.substr(0, url.find_first_of("?#")), "/").back());
    return source;
  }
  // A file chooser may give the store's metadata file.
  const auto folder = is_regular_file(request.path) ? absolute(request.path).parent_path() : request.path;
  if (folder != request.path && has_extension(request.path, ".zarr"))
    fail("a Zarr store is a folder, and this is a file");
  auto source = std::make_unique<ZarrSource>(folder_store(folder), request);
  source->info.files = {folder};
  if (folder != request.path) source->info.name = printable(canonical(folder).filename().string());
  return source;
}

}  // namespace
}  // namespace zarr

extern const Format zarr_format{
    .name = "zarr", .extensions = ".zarr zarr.json .zarray .zattrs .zgroup", .open = zarr::open_zarr};

}  // namespace splinecast::io
