// OME-TIFF: XML in the first page says which page, of this file or another, holds each plane.
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/pictures/image_stack.h"
#include "io/volumes/samples.h"
#include "io/volumes/xml.h"

namespace splinecast::io {
namespace {

class OmeDocument {
 public:
  OmeDocument(const std::filesystem::path& path, const TiffFile& file)
      : text_(file.description()), own_name_(path.filename().string()) {
    parse_xml(text_, document_);
    own_uuid_ = root().attribute("UUID").value();
    if (const std::string other = xml_child(root(), "BinaryOnly").attribute("MetadataFile").value(); !other.empty()) {
      with_context("metadata file " + excerpt(other),
                   [&] { read_companion(find_companion(path.parent_path(), other)); });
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
  pugi::xml_node choose_pixels(const std::string& wanted, FloatFrame& volume) const {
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
      volume.warnings.push_back(
          fmt::format("image {} of {} is read; --series picks another", index % images.size() + 1, images.size()));
    }
    return xml_child(images[index % images.size()], "Pixels");
  }

 private:
  void read_companion(const std::filesystem::path& path) {
    Stream stream = open_stream(path);
    document_.reset();
    text_ = has_tiff_signature(stream.peek(4)) ? TiffFile(path, {}).description()
                                               : std::string(stream.peek(max_header_bytes));
    parse_xml(text_, document_);
  }

  std::string text_;
  pugi::xml_document document_;
  std::string own_name_;
  std::string own_uuid_;
};

// Where the planes of z, channel and time lie in the order of storage.
struct OmePlanes {
  glm::i64vec3 sizes{1};
  glm::i64vec3 strides{1};

  int64_t index(glm::i64vec3 place) const { return place.x * strides.x + place.y * strides.y + place.z * strides.z; }
};

OmePlanes ome_planes(const Fields& pixels, int samples_per_pixel) {
  OmePlanes planes{{pixels.integer("SizeZ", 1), pixels.integer("SizeC", 1), pixels.integer("SizeT", 1)}};
  if (planes.sizes.y % samples_per_pixel == 0) planes.sizes.y /= samples_per_pixel;
  Layout{.dims = {1, 1, planes.sizes.x}, .frames = {planes.sizes.y, 1, 1, planes.sizes.z}}.value_count();
  const std::string order = pixels.text("DimensionOrder", "XYZCT");
  constexpr std::string_view letters = "ZCT";
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order.substr(2), letters))
    pixels.refuse("DimensionOrder", "is not XY and then Z, C and T");
  int64_t stride = 1;
  for (const char letter : order.substr(2)) {
    const int axis = static_cast<int>(letters.find(letter));
    planes.strides[axis] = stride;
    stride *= planes.sizes[axis];
  }
  return planes;
}

// Consecutive pages of one file.
struct OmeRun {
  int64_t first_plane = 0;
  int64_t count = 0;
  int64_t first_page = 0;
  std::string file;
};

std::vector<OmeRun> ome_runs(const OmeDocument& ome, pugi::xml_node pixels, const OmePlanes& planes,
                             const std::filesystem::path& folder) {
  const int64_t total = planes.sizes.x * planes.sizes.y * planes.sizes.z;
  const auto names = ome.file_names(pixels);
  const bool renamed = names.size() == 1 && !exists(find_companion(folder, *names.begin()));
  std::vector<OmeRun> runs;
  for (const pugi::xml_node data : xml_children(pixels, "TiffData")) {
    const Fields fields = xml_attributes(data);
    const glm::i64vec3 first(fields.integer("FirstZ", 0), fields.integer("FirstC", 0), fields.integer("FirstT", 0));
    for (int axis = 0; axis < 3; ++axis) {
      if (first[axis] < 0 || first[axis] >= planes.sizes[axis])
        fail("the OME metadata places a plane outside the image");
    }
    const int64_t count = fields.integer("PlaneCount", fields.integer("NumPlanes", fields.has("IFD") ? 1 : total));
    runs.push_back({planes.index(first), count, fields.integer("IFD", 0), renamed ? "" : ome.file_name(data)});
  }
  if (runs.empty()) runs.push_back({.count = total});
  std::ranges::stable_sort(runs, {}, &OmeRun::first_plane);
  return runs;
}

// Finds the page of each plane, with one other file open at a time.
class OmePages {
 public:
  OmePages(const Request& request, TiffFile& own, std::vector<OmeRun> runs)
      : request_(request), own_(own), runs_(std::move(runs)) {}

  void visit(int slice, int64_t plane, const std::function<void(TiffFile&, const TiffFile::Page&)>& work) {
    const auto after = std::ranges::upper_bound(runs_, plane, {}, &OmeRun::first_plane);
    if (after == runs_.begin() || plane - after[-1].first_plane >= after[-1].count)
      fail("the OME metadata names no page for slice {} of this frame", slice);
    const OmeRun& run = after[-1];
    with_context(run.file.empty() ? fmt::format("slice {}", slice) : excerpt(run.file), [&] {
      if (!run.file.empty() && std::exchange(other_name_, run.file) != run.file)
        other_.emplace(find_companion(request_.path.parent_path(), run.file), request_.progress.part(0, 0));
      TiffFile& holder = run.file.empty() ? own_ : *other_;
      const int64_t index = run.first_page + plane - run.first_plane;
      if (index < 0 || index >= std::ssize(holder.pages())) fail("the file is cut short: it has no page {}", index + 1);
      work(holder, holder.pages()[index]);
    });
  }

 private:
  const Request& request_;
  TiffFile& own_;
  std::vector<OmeRun> runs_;
  std::optional<TiffFile> other_;
  std::string other_name_;
};

void place_ome(const Fields& pixels, FloatFrame& volume) {
  glm::dvec3 spacing(1);
  volume.unit = pixels.has("PhysicalSizeX") ? length_unit(pixels.text("PhysicalSizeXUnit", "um")) : "voxel";
  for (int axis = 0; axis < 3; ++axis) {
    const std::string key = fmt::format("PhysicalSize{}", "XYZ"[axis]);
    if (pixels.number(key, 0) > 0) {
      spacing[axis] = pixels.number(key, 0) * length_in(volume.unit, pixels.text(key + "Unit", "um"));
    } else if (volume.unit != "voxel" && volume.dims[axis] > 1) {
      volume.warnings.push_back(fmt::format("there is no {}; 1 is used, and --spacing overrides it", key));
    }
  }
  volume.world_from_voxel = affine(spacing);
}

}  // namespace

bool is_ome(const TiffFile& file) {
  const std::string_view text = trim(file.description());
  return text.starts_with('<') && (text.find("<OME") != text.npos || text.find(":OME ") != text.npos);
}

bool ome_spans_files(const std::filesystem::path& path, const TiffFile& file) {
  const OmeDocument ome(path, file);
  FloatFrame unheard;
  return ome.file_names(ome.choose_pixels("", unheard)).size() > 1;
}

FloatFrame read_ome(const Request& request, TiffFile& file) {
  const OmeDocument ome(request.path, file);
  FloatFrame volume;
  const pugi::xml_node element = ome.choose_pixels(request.options.series, volume);
  const Fields pixels = xml_attributes(element);
  const int64_t samples =
      xml_attributes(xml_child(element, "Channel")).integer("SamplesPerPixel", file.pages()[0].shape.channels);
  Layout layout{.dims = {pixels.integers("SizeX", 1)[0], pixels.integers("SizeY", 1)[0], 1}};
  layout.add_frames(0, samples);
  const OmePlanes planes = ome_planes(pixels, static_cast<int>(samples));
  layout.dims.z = planes.sizes.x;
  layout.add_frames(3, planes.sizes.y * planes.sizes.z);
  const int frame = request.options.frame;
  check_frame(frame, layout.frames[0] * layout.frames[3]);

  OmePages pages(request, file, ome_runs(ome, element, planes, request.path.parent_path()));
  const auto visit_slices = [&](const Progress& progress, const auto& work) {
    for (int z = 0; z < layout.dims.z; ++z) {
      progress(z / static_cast<double>(layout.dims.z));
      const int64_t plane = planes.index({z, frame / samples % planes.sizes.y, frame / samples / planes.sizes.y});
      pages.visit(z, plane, [&](TiffFile& holder, const TiffFile::Page& page) {
        if (page.shape.width != layout.dims.x || page.shape.height != layout.dims.y || page.shape.channels != samples)
          fail("a page is {}, which the OME metadata contradicts", page.shape.text());
        work(z, holder, page);
      });
    }
  };
  allocate_frame(volume, layout, frame);
  visit_slices(request.progress, [&](int z, TiffFile& holder, const TiffFile::Page& page) {
    volume.stored_type = name(page.shape.type());
    holder.read(page, static_cast<int>(frame % samples), &volume.samples[volume.index(0, 0, z)]);
  });
  place_ome(pixels, volume);
  return volume;
}

}  // namespace splinecast::io
