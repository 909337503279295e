// TIFF stacks: plain ones, ImageJ's and tifffile's.
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/layout.h"
#include "io/volumes/pictures/tiff_layouts.h"

namespace splinecast::io {
namespace {

constexpr std::string_view tiff_extensions = ".tif .tiff .btf .tf2 .tf8 .stk .lsm";

void drop_thumbnails(TiffStack& stack) {
  std::vector<TiffPage>& pages = stack.pages;
  if (!std::ranges::all_of(pages, &TiffPage::thumbnail))
    std::erase_if(pages, [](const TiffPage& page) { return page.thumbnail; });
  const PictureShape shape =
      std::ranges::max(pages, {}, [](const TiffPage& page) { return page.shape.width * page.shape.height; }).shape;
  // Not all thumbnails are marked.
  const auto small = std::erase_if(pages, [&](const TiffPage& page) {
    return 2 * page.shape.width <= shape.width + 1 && 2 * page.shape.height <= shape.height + 1 && page.shape != shape;
  });
  if (small > 0)
    stack.info.warnings.push_back(fmt::format("{} small pages are taken for thumbnails and left out", small));
  for (const TiffPage& page : pages) {
    if (page.shape != shape) fail("the pages differ: one is {}, and another {}", shape.text(), page.shape.text());
  }
  stack.shape = shape;
}

void add_imagej_axes(const Fields& fields, TiffStack& stack) {
  int64_t channels = fields.integer("channels", 1), slices = fields.integer("slices", 1);
  const int64_t times = fields.integer("frames", 1), images = fields.integer("images", std::ssize(stack.pages));
  const auto pages = [&] {
    return static_cast<int64_t>(Layout{.dims = {1, 1, slices}, .frames = {channels, 1, 1, times}}.value_count());
  };
  if (channels == stack.shape.channels && pages() != images) channels = 1;
  if (!fields.has("slices")) slices = std::max<int64_t>(images / pages(), 1);
  // tifffile writes a plain stack so, unless it is told the axes.
  constexpr int most_channels = 7;  // that ImageJ shows together
  if (channels > most_channels && slices == 1 && times == 1 && fields.text("mode", "grayscale") == "grayscale") {
    stack.info.warnings.push_back(
        fmt::format("the {} pages are marked as channels, and are taken as slices", channels));
    std::swap(channels, slices);
  }

  std::string order = lowercase(fields.text("order"));  // the fastest first
  if (!std::ranges::is_permutation(order, std::string_view("czt"))) order = "czt";
  const double step = parse_number(fields.text("finterval")).value_or(0) * seconds_per(fields.text("tunit", "s"));
  for (const char letter : order) {
    stack.add_axis(letter == 'c'   ? StackAxis{.letter = 'C', .count = channels, .colours = stack.tags.channel_colours}
                   : letter == 'z' ? StackAxis{'Z', slices}
                                   : StackAxis{'T', times, {}, step});
  }
}

void calibrate_imagej(const Fields& fields, TiffStack& stack) {
  GridInfo& info = stack.info;
  const auto size = [](double pixels_per_unit) { return std::isnormal(pixels_per_unit) ? 1 / pixels_per_unit : 1; };
  glm::dvec3 spacing(size(stack.tags.resolution.x), size(stack.tags.resolution.y),
                     std::abs(fields.number("spacing", 1)));
  if (spacing.z == 0) spacing.z = 1;
  if (spacing != glm::dvec3(1) || fields.has("unit")) info.unit = length_unit(fields.text("unit"));
  spacing *= glm::dvec3(1, length_in(info.unit, fields.text("yunit")), length_in(info.unit, fields.text("zunit")));
  const glm::dvec3 zero(fields.number("xorigin", 0), fields.number("yorigin", 0),
                        fields.number("zorigin", 0));  // in pixels
  info.world_from_voxel = affine(spacing, glm::dvec3(0) - zero * spacing);

  // Function 0 is a straight line. It is also how ImageJ stores signed 16-bit values.
  if (fields.integer("cf", -1) == 0) {
    const Scale scale{fields.number("c1", 1), fields.number("c0", 0)};
    for (Picture& picture : stack.pictures) picture.scale = scale;
  } else if (fields.has("cf")) {
    info.warnings.emplace_back("ImageJ's calibration is no straight line, and is not applied");
    return;
  }
  if (const std::string unit = fields.text("vunit"); lowercase(unit) != "gray value")
    info.value_unit = printable(unit.substr(0, 64));
}

// The value of a key in tifffile's one-line JSON, between `open` and `close`.
std::string_view shaped_entry(std::string_view description, std::string_view key, char open, char close) {
  const size_t start = description.find(open, description.find(':', description.find(key)));
  return start == description.npos ? "" : description.substr(start + 1, description.find(close, start + 1) - start - 1);
}

// The axes that count pages in tifffile's description, fastest first. Q marks those that may be slices.
std::vector<StackAxis> shaped_axes(std::string_view description, const PictureShape& shape) {
  const auto sizes = split_words(shaped_entry(description, "\"shape\"", '[', ']'), ",");
  std::string letters(shaped_entry(description, "\"axes\"", '"', '"'));
  if (letters.size() != sizes.size()) letters.assign(sizes.size(), 'Q');
  std::vector<StackAxis> axes;
  int64_t in_page = shape.width * shape.height * shape.channels;
  std::string page_letters;
  for (size_t i = sizes.size(); i-- > 0;) {
    const int64_t size = std::max(parse_integer(sizes[i]).value_or(1), 1LL);
    const char letter = static_cast<char>(letters[i] & ~0x20);  // in capitals
    if (in_page == 1 && sizes.size() - i > 2) {
      axes.push_back({std::string_view("IXY").find(letter) == std::string_view::npos ? letter : 'Q', size});
    } else if (in_page % size != 0) {
      return {};  // it describes the stack that these pages were cut from
    } else if (size > 1) {
      in_page /= size;
      page_letters += letter;
    }
  }
  if (shape.channels == 1 && page_letters.find_first_of("TC") != page_letters.npos)
    fail("the axes are {}, so the rows or columns of a page are times or channels; save it with Y and X last",
         excerpt(letters));
  return axes;
}

// Pages are slices unless tifffile's description says otherwise.
void lay_out_plain(TiffStack& stack) {
  const std::string_view json = stack.tags.description.starts_with('{') ? std::string_view(stack.tags.description) : "";
  const int64_t pages = std::ssize(stack.pages);
  std::vector<StackAxis> axes = shaped_axes(json, stack.shape);
  double described = 1;
  for (const StackAxis& axis : axes) described *= static_cast<double>(axis.count);
  // One page that was saved from a stack may have the stack's description.
  if (pages == 1 && json.find("\"truncated\"") == json.npos) axes.clear();
  // Pages that were appended later are not described.
  if (described < static_cast<double>(pages)) {
    const auto is_slices = [](const StackAxis& axis) {
      return axis.letter == 'Z' || axis.letter == 'Q' || axis.count == 1;
    };
    if (std::ranges::all_of(axes, is_slices)) {
      axes = {{'Z', pages}};
    } else {
      axes.push_back({'Q', pages / static_cast<int64_t>(described)});
    }
  }
  // The slices are the axis so named, or else the fastest with no name.
  auto z = std::ranges::find(axes, 'Z', &StackAxis::letter);
  if (z == axes.end()) z = std::ranges::find(axes, 'Q', &StackAxis::letter);
  for (auto axis = axes.begin(); axis != axes.end(); ++axis)
    stack.add_axis({axis == z ? 'Z' : axis->letter == 'Z' ? 'Q' : axis->letter, axis->count});
  stack.use_contiguous_pages();
}

// The Orientation tag may mirror or turn the picture. The samples keep their order, and the matrix places them.
void orient_pages(TiffStack& stack) {
  const int code = stack.tags.orientation;
  if (code < 2 || code > 8) return;
  const bool turned = code > 4;
  const glm::dvec2 last(stack.shape.width - 1, stack.shape.height - 1);
  const glm::bvec2 mirrored(code % 4 >= 2, code % 4 == 3 || code % 4 == 0);  // the picture's x and y, as it is shown
  glm::dmat4 shown_from_stored(1);
  for (int shown = 0; shown < 2; ++shown) {
    const int stored = turned ? 1 - shown : shown;
    shown_from_stored[stored] = glm::dmat4(1)[shown] * (mirrored[shown] ? -1.0 : 1.0);
    shown_from_stored[3][shown] = mirrored[shown] ? last[stored] : 0;
  }
  glm::dmat4& matrix = stack.info.world_from_voxel;
  if (turned) std::swap(matrix[0][0], matrix[1][1]);  // the spacings are those of the stored axes
  matrix *= shown_from_stored;
}

void describe_tiff_values(TiffStack& stack) {
  if (stack.tags.is_colour && stack.channel_names.empty()) stack.channel_names = colour_names(stack.shape.channels);
  stack.info.inverted =
      stack.tags.white_is_zero && stack.shape.bits > 1;  // single bits are a mask, however it is shown
  if (const auto stored = parse_number(stack.tags.no_data); stored && std::isfinite(*stored)) {
    const Scale scale = stack.pictures[0].scale;
    const double number = stack.shape.type == ScalarType::float32 ? static_cast<float>(*stored) : *stored;
    double value = 0;
    to_doubles(ScalarType::float64, scale, reinterpret_cast<const char*>(&number), {&value, 1});
    stack.info.missing = {{value, value}};
  }
}

PictureStack describe_tiff(const Request& request) {
  const auto content = open_whole(request.path, request.progress);
  TiffFile file(content);
  TiffStack stack{{}, file, file.read_tags(), file.read_pages(request.progress)};
  stack.info.files = {request.path};
  if (!lay_out_ome(stack, request)) {
    drop_thumbnails(stack);
    if (!lay_out_imagej(stack) && !lay_out_metamorph(stack) && !lay_out_scanimage(stack) && !lay_out_lsm(stack) &&
        !lay_out_fluoview(stack))
      lay_out_plain(stack);
  }
  stack.content = content;
  const auto own = std::ranges::find(stack.pictures, 0, &Picture::file);
  if (own != stack.pictures.end()) stack.info.chunk = {file.chunk(own->directory), 1};
  orient_pages(stack);
  describe_tiff_values(stack);
  return std::move(static_cast<PictureStack&>(stack));
}

std::unique_ptr<PictureDecoder> open_tiff_decoder(std::shared_ptr<const File> content) {
  return std::make_unique<TiffFile>(std::move(content));
}

std::unique_ptr<VolumeSource> open_tiff(const Request& request) {
  return open_pictures(request, {tiff_extensions, describe_tiff, open_tiff_decoder});
}

}  // namespace

void TiffStack::use_pages() {
  if (picture_count() != std::ssize(pages))
    fail("the file is cut short or inconsistent: it describes {} images, and holds {}", picture_count(), pages.size());
  for (const TiffPage& page : pages) pictures.push_back({0, page.directory});
}

void TiffStack::use_contiguous_pages() {
  if (pages.size() > 1 || picture_count() == 1) return use_pages();
  file.require_contiguous(pages[0], picture_count());
  for (int64_t later = 0; later < picture_count(); ++later) pictures.push_back({0, pages[0].directory, later});
}

Fields fields_of_lines(std::string_view text) {
  Fields fields;
  for (const std::string_view line : split_at(text, "\r\n")) {
    if (const size_t equals = line.find('='); equals != line.npos)
      fields.add(line.substr(0, equals), line.substr(equals + 1));
  }
  return fields;
}

bool lay_out_imagej(TiffStack& stack) {
  if (!stack.tags.description.starts_with("ImageJ=") && !stack.tags.description.starts_with("SCIFIO=")) return false;
  const Fields fields = fields_of_lines(stack.tags.description);
  add_imagej_axes(fields, stack);
  stack.use_contiguous_pages();
  calibrate_imagej(fields, stack);
  return true;
}

extern const Format tiff_format{
    .name = "tiff", .extensions = tiff_extensions, .has_signature = has_tiff_signature, .open = open_tiff};

}  // namespace splinecast::io
