// OpenDX: the regular grid with one array, as APBS, VMD and GridDataFormats write it.
#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/streams/binary.h"
#include "io/volumes/array_source.h"
#include "io/volumes/format.h"
#include "io/volumes/titles.h"

namespace splinecast::io {
namespace {

bool resembles_dx(std::string_view /*name*/, std::string_view head) { return head.find("gridpositions") != head.npos; }

struct DxHeader {
  std::optional<glm::i64vec3> counts;
  glm::dvec3 origin{0};
  std::vector<glm::dvec3> deltas;
  std::string comments;  // in lower case

  bool in_array = false;
  std::optional<int64_t> items;
  std::vector<int64_t> shape;  // of one item
  bool complex = false;
  bool binary = false;
  Encoding encoding{ScalarType::float32};
};

ScalarType read_dx_type(TextReader& text) {
  std::string type = lowercase(text.word());
  std::erase(type, '"');
  if (type == "signed" || type == "unsigned") type += lowercase(text.word());
  std::erase(type, '"');
  const auto found = find_scalar_type(type == "signedbyte"     ? "int8"
                                      : type == "unsignedbyte" ? "uint8"
                                      : type == "hyper"        ? "int64"
                                                               : type);
  if (!found) text.fail("the type {} is not an integer or floating-point type", excerpt(type));
  return *found;
}

// Reads up to the word `follows` or `data` of the first array, and returns it.
std::string read_dx_header(TextReader& text, DxHeader& header) {
  for (std::string word; !text.peek_word().empty();) {
    if (text.peek_word().starts_with('#')) {
      header.comments += lowercase(text.require_line("a comment"));
      continue;
    }
    word = lowercase(text.word());
    if (word == "object") {
      header.in_array = false;
    } else if (word == "array") {
      header.in_array = true;
    } else if (word == "gridpositions") {
      if (lowercase(text.peek_word()) == "counts") text.word();
      header.counts = {text.integer("a count"), text.integer("a count"), text.integer("the third count")};
    } else if (word == "origin") {
      header.origin = text.vector("the origin");
    } else if (word == "delta") {
      header.deltas.push_back(text.vector("a delta"));
    } else if (word == "binary" || word == "ieee") {
      header.binary = true;
    } else if (word == "msb") {
      header.encoding.order = std::endian::big;
    } else if (!header.in_array) {
      continue;
    } else if (word == "type") {
      header.encoding.type = read_dx_type(text);
    } else if (word == "items") {
      header.items = text.integer("the number of items");
    } else if (word == "shape") {
      do header.shape.push_back(text.integer("the shape"));
      while (parse_number(text.peek_word()));
    } else if (word == "category") {
      const std::string category = lowercase(text.word());
      header.complex = category == "complex";
      if (!header.complex && category != "real")
        text.fail("the category {} is neither real nor complex", excerpt(category));
    } else if (word == "follows" || word == "data") {
      return word == "data" ? lowercase(text.word()) : word;
    }
  }
  text.fail("the file ends before an array with \"data follows\"");
}

Layout place_dx(const DxHeader& header, TextReader& text, GridInfo& info) {
  if (!header.counts) text.fail("no gridpositions come before the array: only regular grids are supported");
  if (!header.deltas.empty() && header.deltas.size() != 3)
    text.fail("the grid has {} deltas, and needs 3", header.deltas.size());
  const glm::dmat3 axes =
      header.deltas.empty() ? glm::dmat3(1) : glm::dmat3(header.deltas[0], header.deltas[1], header.deltas[2]);
  Layout layout{.dims = *header.counts, .last_axis_fastest = true};
  info.world_from_voxel = affine(axes, header.origin);
  const auto points = static_cast<int64_t>(layout.value_count());
  if (header.items && *header.items != points) {
    layout.dims -= 1;
    if (*header.items != layout.dims.x * layout.dims.y * layout.dims.z)
      text.fail("the array has {} items, and the grid {} points", *header.items, points);
    // The values belong to the cells between the points.
    info.world_from_voxel = affine(axes, header.origin + axes * glm::dvec3(0.5));
  }
  if (header.complex) layout.add_complex_or_colour(2, info);
  for (auto size = header.shape.rbegin(); size != header.shape.rend(); ++size)
    layout.add_axis(Layout::within_voxel, FrameAxis::Kind::component, *size);
  return layout;
}

void warn_of_more_dx_arrays(Stream& rest, std::vector<std::string>& warnings) {
  if (rest.peek(max_word_bytes * 4).find("class array") != std::string_view::npos)
    warnings.emplace_back("only the first of several arrays is read");
}

std::unique_ptr<VolumeSource> open_dx(const Request& request) {
  const auto file = std::make_shared<const File>(request.path);
  Stream stream = open_stream(file);
  TextReader text(stream);
  DxHeader header;
  const std::string place = read_dx_header(text, header);
  GridInfo info{.unit = "angstrom",
                .type = header.binary ? header.encoding.type : ScalarType::float64,
                .stored_type = header.binary ? "" : "text"};
  const Layout layout = place_dx(header, text, info);
  if (place != "follows")
    text.fail("the data must follow its header; \"data\" with a file or an offset is not supported");
  // Densities here are mostly of atoms or ions, not of electrons.
  if (header.comments.find("potential") != std::string::npos) read_title(header.comments, info);
  if (header.comments.find("(kt/e)") != std::string::npos) info.value_unit = "kT/e";

  if (header.binary) text.line();
  return open_array(std::move(info), layout,
                    {.open = content_from(file, stream.position()),
                     .order = header.encoding.order,
                     .first_line = header.binary ? std::nullopt : std::optional(text.next_line()),
                     .check_rest = warn_of_more_dx_arrays});
}

}  // namespace

extern const Format dx_format{
    .name = "dx", .extensions = ".dx .dxbin .opendx", .resembles = resembles_dx, .open = open_dx};

}  // namespace splinecast::io
