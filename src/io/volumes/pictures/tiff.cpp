// TIFF stacks. ImageJ and tifffile say in the first page's description how the pages make slices and frames.
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/fields.h"
#include "io/volumes/pictures/image_stack.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

// Channels alternate from page to page, then come the slices, then the times.
struct PageOrder {
  int64_t channels = 1;
  int64_t slices = 1;
  int64_t times = 1;

  int64_t pages() const {
    return static_cast<int64_t>(Layout{.dims = {1, 1, slices}, .frames = {channels, 1, 1, times}}.value_count());
  }
};

std::vector<TiffFile::Page> stack_pages(const TiffFile& file, FloatFrame& volume) {
  auto pages = file.pages();
  if (!std::ranges::all_of(pages, &TiffFile::Page::thumbnail))
    std::erase_if(pages, [](const auto& page) { return page.thumbnail; });
  const PageShape shape =
      std::ranges::max(pages, {}, [](const auto& page) { return page.shape.width * page.shape.height; }).shape;
  // Not all thumbnails are marked.
  const auto small = std::erase_if(pages, [&](const auto& page) {
    return 2 * page.shape.width <= shape.width + 1 && 2 * page.shape.height <= shape.height + 1 && page.shape != shape;
  });
  if (small > 0) volume.warnings.push_back(fmt::format("{} small pages are taken for thumbnails and left out", small));
  for (const auto& page : pages) {
    if (page.shape != shape) fail("the pages differ: one is {}, and another {}", shape.text(), page.shape.text());
  }
  return pages;
}

Fields imagej_fields(std::string_view description) {
  Fields fields;
  while (!description.empty()) {
    const std::string_view line = description.substr(0, description.find('\n'));
    description.remove_prefix(std::min(description.size(), line.size() + 1));
    if (const size_t equals = line.find('='); equals != line.npos)
      fields.add(line.substr(0, equals), line.substr(equals + 1));
  }
  return fields;
}

PageOrder imagej_order(const Fields& fields, const PageShape& shape, int64_t pages, FloatFrame& volume) {
  PageOrder order{fields.integer("channels", 1), fields.integer("slices", 1), fields.integer("frames", 1)};
  const int64_t images = fields.integer("images", pages);
  if (shape.channels > 1 && order.channels == shape.channels && order.pages() != images) order.channels = 1;
  if (!fields.has("slices")) order.slices = std::max<int64_t>(images / order.pages(), 1);
  constexpr int most_channels = 7;  // that ImageJ shows together
  if (order.channels > most_channels && order.slices == 1 && order.times == 1) {
    volume.warnings.push_back(
        fmt::format("the {} pages are marked as channels, and are taken as slices", order.channels));
    std::swap(order.channels, order.slices);
  }
  return order;
}

void calibrate_imagej(const Fields& fields, glm::dvec2 resolution, FloatFrame& volume) {
  const auto size = [](double pixels_per_unit) { return std::isnormal(pixels_per_unit) ? 1 / pixels_per_unit : 1; };
  glm::dvec3 spacing(size(resolution.x), size(resolution.y), std::abs(fields.number("spacing", 1)));
  if (spacing.z == 0) spacing.z = 1;
  if (spacing != glm::dvec3(1) || fields.has("unit")) volume.unit = length_unit(fields.text("unit"));
  spacing *= glm::dvec3(1, length_in(volume.unit, fields.text("yunit")), length_in(volume.unit, fields.text("zunit")));
  const glm::dvec3 zero(fields.number("xorigin", 0), fields.number("yorigin", 0),
                        fields.number("zorigin", 0));  // in pixels
  volume.world_from_voxel = affine(spacing, glm::dvec3(0) - zero * spacing);

  // Function 0 is a straight line. It is also how ImageJ stores signed 16-bit values.
  if (fields.integer("cf", -1) == 0) {
    const double intercept = fields.number("c0", 0), slope = fields.number("c1", 1);
    for (float& sample : volume.samples) sample = static_cast<float>(sample * slope + intercept);
  } else if (fields.has("cf")) {
    volume.warnings.emplace_back("ImageJ's calibration is no straight line, and is not applied");
  }
}

// The value of a key in tifffile's one-line JSON, between `open` and `close`.
std::string_view shaped_entry(std::string_view description, std::string_view key, char open, char close) {
  const size_t start = description.find(open, description.find(':', description.find(key)));
  return start == description.npos ? "" : description.substr(start + 1, description.find(close, start + 1) - start - 1);
}

// Of the axes that count pages, z is the one so named, or else the last.
PageOrder shaped_order(std::string_view description, const PageShape& shape, int64_t pages) {
  auto sizes = split_words(shaped_entry(description, "\"shape\"", '[', ']'), ",");
  const size_t in_page = shape.channels > 1 || (sizes.size() > 3 && sizes.back() == "1" && shape.width > 1) ? 3 : 2;
  if (sizes.size() <= in_page) return {.slices = pages};
  sizes.resize(sizes.size() - in_page);
  const size_t z = std::min(shaped_entry(description, "\"axes\"", '"', '"').find('Z'), sizes.size() - 1);
  Layout counts;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (axis != z) counts.add_frames(axis < z ? 3 : 0, parse_integer(sizes[axis]).value_or(0));
  }
  const PageOrder order{counts.frames[0], parse_integer(sizes[z]).value_or(0), counts.frames[3]};
  // Pages that were appended later are not in the description.
  return order.pages() < pages ? PageOrder{.slices = pages} : order;
}

FloatFrame read_tiff_stack(const Request& request, TiffFile& file) {
  FloatFrame volume{.unit = "voxel"};
  auto pages = stack_pages(file, volume);
  const PageShape shape = pages[0].shape;
  const bool imagej = file.description().starts_with("ImageJ=");
  const Fields fields = imagej ? imagej_fields(file.description()) : Fields();
  const std::string_view json = file.description().starts_with('{') ? std::string_view(file.description()) : "";
  PageOrder order =
      imagej ? imagej_order(fields, shape, std::ssize(pages), volume) : shaped_order(json, shape, std::ssize(pages));
  if (file.pages().size() == 1 && order.pages() > 1) {
    if (imagej || json.find("\"truncated\"") != json.npos) {
      file.add_contiguous_pages(order.pages());
      pages = file.pages();
    } else {
      order = {};  // one page that was saved from a stack, with the stack's description
    }
  }
  if (order.pages() != std::ssize(pages))
    fail("the file is cut short or inconsistent: it describes {} images, and holds {}", order.pages(), pages.size());

  volume.stored_type = name(shape.type());
  allocate_frame(volume, {{shape.width, shape.height, order.slices}, {shape.channels, 1, order.channels, order.times}},
                 request.options.frame);
  const int64_t channel = volume.frame / shape.channels % order.channels,
                time = volume.frame / shape.channels / order.channels;
  for (int z = 0; z < volume.dims.z; ++z) {
    request.progress(static_cast<double>(z) / volume.dims.z);
    file.read(pages[(time * order.slices + z) * order.channels + channel], volume.frame % shape.channels,
              &volume.samples[volume.index(0, 0, z)]);
  }
  if (imagej) calibrate_imagej(fields, file.resolution(), volume);
  return volume;
}

FloatFrame read_tiff_file(const Request& request) {
  TiffFile file(request.path, request.progress.part(0, 0));
  return is_ome(file) ? read_ome(request, file) : read_tiff_stack(request, file);
}

FloatFrame read_tiff(const Request& request) {
  if (!is_directory(request.path)) return read_tiff_file(request);
  // An OME set that spans files says itself how they fit together.
  const auto paths = list_files(request.path);
  const auto first = std::ranges::find_if(paths, [](const auto& path) { return has_extension(path, tiff_extensions); });
  if (first != paths.end()) {
    auto set = with_context(excerpt(first->filename().string()), [&]() -> std::optional<FloatFrame> {
      TiffFile file(*first, request.progress.part(0, 0));
      if (!is_ome(file) || !ome_spans_files(*first, file)) return std::nullopt;
      return read_ome({*first, request.options, request.progress}, file);
    });
    if (set) return std::move(*set);
  }
  return read_slice_folder(request, {tiff_extensions, read_tiff_file});
}

}  // namespace

extern const Format tiff_format{"tiff", tiff_extensions, has_tiff_signature, read_tiff};

}  // namespace splinecast::io
