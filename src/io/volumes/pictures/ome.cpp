// OME-TIFF: XML in the first page says which page, of this file or another, holds each plane.
#include <cmath>
#include <map>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/pictures/tiff_layouts.h"
#include "io/volumes/xml.h"

namespace splinecast::io {
namespace {

constexpr std::string_view ome_letters = "ZCT";

class OmeDocument {
 public:
  OmeDocument(const std::filesystem::path& path, TiffStack& stack)
      : text_(stack.tags.description), own_name_(path.filename().string()) {
    parse_xml(text_, document_);
    own_uuid_ = root().attribute("UUID").value();
    if (const std::string other = xml_child(root(), "BinaryOnly").attribute("MetadataFile").value(); !other.empty()) {
      stack.info.files.push_back(find_companion(path.parent_path(), other));
      with_context("metadata file " + excerpt(other), [&] { read_companion(stack.info.files.back()); });
    }
  }

  pugi::xml_node root() const { return xml_child(document_, "OME"); }

  // Empty for the file that the reading began with, which may have been renamed since it was written.
  std::string file_name(pugi::xml_node data) const {
    const pugi::xml_node uuid = xml_child(data, "UUID");
    const std::string name = uuid.attribute("FileName").value();
    return name == own_name_ || (!own_uuid_.empty() && trim(uuid.child_value()) == own_uuid_) ? "" : name;
  }

  std::set<std::string> file_names(pugi::xml_node pixels) const {
    std::set<std::string> names;
    for (const pugi::xml_node data : xml_children(pixels, "TiffData")) names.insert(file_name(data));
    return names;
  }

  // The image that `wanted` names; with no name, the first that has planes in this file.
  pugi::xml_node choose_pixels(const std::string& wanted, GridInfo& info) const {
    const auto images = xml_children(root(), "Image");
    if (images.empty()) fail("the OME metadata describes no image");
    const auto matches = [&](const pugi::xml_node& image) {
      if (wanted.empty()) return file_names(xml_child(image, "Pixels")).contains("");
      if (const auto number = parse_integer(wanted)) return *number == &image - images.data() + 1;
      return lowercase(image.attribute("Name").value()).find(lowercase(wanted)) != std::string::npos;
    };
    const size_t index = std::ranges::find_if(images, matches) - images.begin();
    if (index == images.size() && !wanted.empty())
      fail("no image matches {}; they are numbered 1 to {}", excerpt(wanted), images.size());
    if (images.size() > 1 && wanted.empty()) {
      info.warnings.push_back(
          fmt::format("image {} of {} is read; --series picks another", index % images.size() + 1, images.size()));
    }
    return xml_child(images[index % images.size()], "Pixels");
  }

 private:
  void read_companion(const std::filesystem::path& path) {
    Stream stream = open_stream(path);
    document_.reset();
    text_ = has_tiff_signature(stream.peek(4)) ? TiffFile(open_whole(path)).read_tags().description
                                               : std::string(stream.peek(max_header_bytes));
    parse_xml(text_, document_);
  }

  std::string text_;
  pugi::xml_document document_;
  std::string own_name_;
  std::string own_uuid_;
};

// The counts of z, channel and time, and how far apart they lie in the order of storage.
struct OmePlanes {
  glm::i64vec3 sizes{1};
  glm::i64vec3 strides{1};
  int64_t count = 1;
};

OmePlanes ome_planes(const Fields& pixels, int64_t samples_per_pixel) {
  OmePlanes planes{{pixels.integer("SizeZ", 1), pixels.integer("SizeC", 1), pixels.integer("SizeT", 1)}};
  if (samples_per_pixel > 0 && planes.sizes.y % samples_per_pixel == 0) planes.sizes.y /= samples_per_pixel;
  const std::string order = pixels.text("DimensionOrder", "XYZCT");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order.substr(2), ome_letters))
    pixels.refuse("DimensionOrder", "is not XY and then Z, C and T");
  for (const char letter : order.substr(2)) {
    const int axis = static_cast<int>(ome_letters.find(letter));
    if (planes.sizes[axis] < 1 || std::cmp_greater(planes.sizes[axis], max_files / planes.count))
      pixels.refuse(fmt::format("Size{}", letter),
                    fmt::format("is outside the limits of 1 to {} planes in all", max_files));
    planes.strides[axis] = planes.count;
    planes.count *= planes.sizes[axis];
  }
  return planes;
}

// In seconds; 0 where it is unknown.
double ome_time_step(pugi::xml_node pixels, int64_t times) {
  const auto seconds = [](pugi::xml_node element, const std::string& key) {
    return parse_number(element.attribute(key.c_str()).value()).value_or(0) *
           seconds_per(element.attribute((key + "Unit").c_str()).as_string("s"));
  };
  if (const double step = seconds(pixels, "TimeIncrement"); step > 0) return step;
  std::map<int64_t, double> moments;  // of each time's first plane
  for (const pugi::xml_node plane : xml_children(pixels, "Plane")) {
    if (plane.attribute("TheZ").as_int() == 0 && plane.attribute("TheC").as_int() == 0)
      moments[plane.attribute("TheT").as_int()] = seconds(plane, "DeltaT");
  }
  if (times < 2 || std::ssize(moments) != times) return 0;
  const double first = moments.begin()->second,
               step = (moments.rbegin()->second - first) / static_cast<double>(times - 1);
  const auto is_on_time = [&](const auto& moment) {
    return std::abs(moment.second - first - step * static_cast<double>(moment.first)) <= 0.1 * step;
  };
  return std::ranges::all_of(moments, is_on_time) ? step : 0;
}

// An annotation may fold one more axis, such as angles or tiles, into Z, C or T, where it runs fastest. Its count.
int64_t ome_modulo(const OmeDocument& ome, pugi::xml_node pixels, char letter) {
  std::set<std::string_view> references;
  for (const pugi::xml_node holder : {pixels, pixels.parent()}) {
    for (const pugi::xml_node reference : xml_children(holder, "AnnotationRef"))
      references.insert(reference.attribute("ID").value());
  }
  for (const pugi::xml_node note : xml_children(xml_child(ome.root(), "StructuredAnnotations"), "XMLAnnotation")) {
    const pugi::xml_node modulo =
        xml_child(xml_child(xml_child(note, "Value"), "Modulo"), fmt::format("ModuloAlong{}", letter));
    if (!modulo || !references.contains(note.attribute("ID").value())) continue;
    if (const auto labels = xml_children(modulo, "Label"); !labels.empty()) return std::ssize(labels);
    const Fields range = xml_attributes(modulo);
    const double count = std::round((range.number("End", 0) - range.number("Start", 0)) / range.number("Step", 1)) + 1;
    return count >= 1 && count <= max_files ? static_cast<int64_t>(count) : 1;
  }
  return 1;
}

void add_ome_axes(const OmeDocument& ome, pugi::xml_node pixels, const OmePlanes& planes, TiffStack& stack) {
  std::vector<std::string> names;
  std::vector<glm::dvec3> colours;
  for (const pugi::xml_node channel : xml_children(pixels, "Channel")) {
    const std::string name = printable(trim(channel.attribute("Name").as_string(channel.attribute("Fluor").value())));
    names.push_back(name.empty() ? std::to_string(names.size()) : name);
    // Red, green, blue and alpha from the highest byte down, in a signed number.
    const auto bits = static_cast<uint32_t>(parse_integer(channel.attribute("Color").value()).value_or(0));
    colours.push_back(glm::dvec3(bits >> 24, bits >> 16 & 255, bits >> 8 & 255) / 255.0);
  }
  for (int i = 0; i < 3; ++i) {
    const char letter = ome_letters[i];
    const int64_t folded = ome_modulo(ome, pixels, letter);
    if (planes.sizes[i] % folded != 0)
      fail("Size{} is no multiple of the {} that ModuloAlong{} counts", letter, folded, letter);
    if (folded > 1) stack.axes.push_back({.letter = 'Q', .count = folded, .stride = planes.strides[i]});
    StackAxis axis{.letter = letter, .count = planes.sizes[i] / folded, .stride = planes.strides[i] * folded};
    if (letter == 'C') std::tie(axis.names, axis.colours) = std::tie(names, colours);
    if (letter == 'T') axis.step = ome_time_step(pixels, planes.sizes[i]) * static_cast<double>(folded);
    if (axis.count > 1) stack.axes.push_back(std::move(axis));
  }
}

// Finds the pages of the files in a set, and lists those files in the stack.
class OmeFiles {
 public:
  struct Member {
    int number = -1;  // among the stack's files
    std::vector<TiffPage> pages;
  };

  OmeFiles(const Request& request, TiffStack& stack)
      : request_(request), stack_(stack), members_{{"", {0, stack.pages}}} {}

  // A file that is missing has no pages.
  const Member& named(const std::string& name) {
    const auto [member, is_new] = members_.try_emplace(name);
    if (!is_new) return member->second;
    const auto path = find_companion(request_.path.parent_path(), name);
    if (!exists(path)) {
      if (!std::exchange(lacks_file_, true))
        stack_.info.warnings.push_back(fmt::format("{} belongs to the set, and is missing", excerpt(name)));
      return member->second;
    }
    stack_.info.files.push_back(path);
    stack_.places_other_files = true;
    return member->second = {static_cast<int>(stack_.info.files.size()) - 1, with_context(excerpt(name), [&] {
                               return TiffFile(open_whole(path)).read_pages(request_.progress);
                             })};
  }

 private:
  const Request& request_;
  TiffStack& stack_;
  std::map<std::string, Member> members_;
  bool lacks_file_ = false;
};

// Each TiffData element places a run of pages. With none, the planes are the pages of this file.
void find_ome_pictures(const OmeDocument& ome, pugi::xml_node pixels, const OmePlanes& planes, const Request& request,
                       TiffStack& stack) {
  const auto names = ome.file_names(pixels);
  const bool renamed = names.size() == 1 && !exists(find_companion(request.path.parent_path(), *names.begin()));
  OmeFiles files(request, stack);
  auto runs = xml_children(pixels, "TiffData");
  if (runs.empty()) runs.emplace_back();
  std::vector<std::pair<int64_t, pugi::xml_node>> starts;
  for (const pugi::xml_node run : runs) {
    const Fields fields = xml_attributes(run);
    int64_t plane = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t first = fields.integer(fmt::format("First{}", ome_letters[axis]), 0);
      if (first < 0 || first >= planes.sizes[axis]) fail("the OME metadata places a plane outside the image");
      plane += first * planes.strides[axis];
    }
    starts.emplace_back(plane, run);
  }
  std::ranges::stable_sort(starts, {}, &decltype(starts)::value_type::first);
  starts.emplace_back(planes.count, pugi::xml_node());

  stack.pictures.resize(planes.count);
  std::optional<PictureShape> shape;
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    const auto [plane, run] = starts[i];
    const Fields fields = xml_attributes(run);
    const OmeFiles::Member& file = files.named(renamed ? "" : ome.file_name(run));
    const int64_t first = fields.integer("IFD", 0);
    const int64_t stated =
        fields.integer("PlaneCount", fields.integer("NumPlanes", fields.has("IFD") ? 1 : planes.count));
    const int64_t count =
        first < 0 ? 0 : std::min({stated, starts[i + 1].first - plane, std::ssize(file.pages) - first});
    for (int64_t k = 0; k < count; ++k) {
      const TiffPage& page = file.pages[first + k];
      if (!shape) shape = page.shape;
      if (page.shape != *shape) fail("the pages differ: one is {}, and another {}", shape->text(), page.shape.text());
      stack.pictures[plane + k] = {file.number, page.directory};
    }
  }
  if (!shape) fail("the OME metadata names no page that is there");
  stack.shape = *shape;
  // An acquisition that was stopped early still has its first frames.
  if (const auto missing = std::ranges::count(stack.pictures, -1, &Picture::file); missing > 0)
    stack.info.warnings.push_back(fmt::format("{} of the {} planes have no page", missing, planes.count));
}

void place_ome(const Fields& pixels, TiffStack& stack) {
  GridInfo& info = stack.info;
  glm::dvec3 spacing(1);
  info.unit = pixels.has("PhysicalSizeX") ? length_unit(pixels.text("PhysicalSizeXUnit", "um")) : "voxel";
  for (int axis = 0; axis < 3; ++axis) {
    const std::string key = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    if (pixels.number(key, 0) > 0) {
      spacing[axis] = pixels.number(key, 0) * length_in(info.unit, pixels.text(key + "Unit", "um"));
    } else if (info.unit != "voxel" && (axis < 2 || stack.slices() > 1)) {
      info.warnings.push_back(fmt::format("there is no {}; 1 is used, and --spacing overrides it", key));
    }
  }
  info.world_from_voxel = affine(spacing);
}

}  // namespace

bool lay_out_ome(TiffStack& stack, const Request& request) {
  const std::string_view text = trim(stack.tags.description);
  if (!text.starts_with('<') || (text.find("<OME") == text.npos && text.find(":OME ") == text.npos)) return false;
  const OmeDocument ome(request.path, stack);
  const pugi::xml_node element = ome.choose_pixels(request.options.series, stack.info);
  const Fields pixels = xml_attributes(element);
  const int64_t samples =
      xml_attributes(xml_child(element, "Channel")).integer("SamplesPerPixel", stack.pages[0].shape.channels);
  const OmePlanes planes = ome_planes(pixels, samples);
  add_ome_axes(ome, element, planes, stack);
  find_ome_pictures(ome, element, planes, request, stack);
  if (stack.shape.width != pixels.integers("SizeX", 1)[0] || stack.shape.height != pixels.integers("SizeY", 1)[0] ||
      stack.shape.channels != samples)
    fail("a page is {}, which the OME metadata contradicts", stack.shape.text());
  place_ome(pixels, stack);
  return true;
}

}  // namespace splinecast::io
