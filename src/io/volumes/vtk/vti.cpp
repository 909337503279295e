// VTK's XML image data.
#include <glm/glm.hpp>

#include "base/text.h"
#include "io/volumes/vtk/vti_data.h"
#include "io/volumes/vtk/vtk.h"
#include "io/volumes/xml.h"

namespace splinecast::io {
namespace {

bool has_vti_signature(std::string_view head) { return head.find('<') < 8 && head.find("<VTKFile") != head.npos; }

struct VtiFile {
  std::shared_ptr<const File> file;
  std::string markup;
  pugi::xml_document document;  // it points into `markup`
  std::optional<uint64_t> appended_at;
};

// Appended data is not XML. It begins after the first underscore in its element, where the markup is closed off.
std::shared_ptr<const VtiFile> read_vti_markup(const Request& request) {
  constexpr size_t step = 1 << 16;
  const auto vti = std::make_shared<VtiFile>();
  vti->file = open_whole(request.path, request.progress.part(0, 0));
  Stream stream(vti->file, request.progress), tail(vti->file);
  if (!has_vti_signature(stream.peek(step))) fail("not a VTK XML file: it does not begin with <VTKFile>");
  tail.skip(tail.most_left() - std::min<uint64_t>(tail.most_left(), step));
  if (tail.peek(step).find("</VTKFile") == std::string_view::npos)
    fail("the file is cut short: it does not end with </VTKFile>");

  constexpr std::string_view tag = "<AppendedData";
  std::string& markup = vti->markup;
  for (size_t element = markup.npos; stream.most_left() > 0 && !vti->appended_at;) {
    const size_t searched = markup.size() - std::min(markup.size(), tag.size());
    markup += stream.read(std::min<uint64_t>(step, stream.most_left()));
    if (element == markup.npos) element = markup.find(tag, searched);
    if (const size_t underscore = markup.find('_', std::max(element, searched)); underscore != markup.npos) {
      vti->appended_at = underscore + 1;
      markup.replace(underscore, markup.npos, "</AppendedData></VTKFile>");
    }
  }
  parse_xml(markup, vti->document);
  return vti;
}

struct VtiExtent {
  glm::i64vec3 first{0};
  glm::i64vec3 points{0};
};

VtiExtent vti_extent(pugi::xml_node element, std::string_view name) {
  const auto ends = xml_attributes(element).integers(name, 6);
  return {{ends[0], ends[2], ends[4]}, {ends[1] - ends[0] + 1, ends[3] - ends[2] + 1, ends[5] - ends[4] + 1}};
}

std::vector<std::pair<VtkArray, pugi::xml_node>> vti_arrays(pugi::xml_node piece) {
  std::vector<std::pair<VtkArray, pugi::xml_node>> arrays;
  for (const bool on_cells : {false, true}) {
    const pugi::xml_node data = xml_child(piece, on_cells ? "CellData" : "PointData");
    const pugi::xml_attribute scalars = data.attribute("Scalars");
    for (const pugi::xml_node element : xml_children(data, "DataArray")) {
      const Fields fields = xml_attributes(element);
      const auto type = find_scalar_type(fields.text("type"));
      if (!type) continue;
      VtkArray array{fields.text("Name"), fields.integer("NumberOfComponents", 1), on_cells};
      array.is_scalars = scalars && array.name == scalars.value();
      array.is_colour = array.is_scalars && type == ScalarType::uint8;
      for (std::string key; fields.has(key = fmt::format("ComponentName{}", array.component_names.size()));)
        array.component_names.push_back(printable(fields.text(key)));
      arrays.emplace_back(std::move(array), element);
    }
  }
  return arrays;
}

// A file of several times repeats each array's name, with a TimeStep.
std::vector<VtkArray> distinct_vti_arrays(pugi::xml_node piece) {
  std::vector<VtkArray> arrays;
  for (const auto& [array, element] : vti_arrays(piece)) {
    if (arrays.empty() || arrays.back().name != array.name || !element.attribute("TimeStep")) arrays.push_back(array);
  }
  return arrays;
}

VtkArray choose_vti_array(const std::vector<VtkArray>& arrays, const ReadOptions& options, GridInfo& info) {
  const auto preference = [&](const VtkArray& array) { return vtk_preference(array, options); };
  const auto best = std::ranges::max_element(arrays, {}, preference);
  report_vtk_choice(arrays, best != arrays.end() && preference(*best) >= 0 ? &*best : nullptr, options, info);
  return *best;
}

// The array's elements in a piece: one, or one for each time.
std::vector<pugi::xml_node> vti_times(pugi::xml_node piece, const VtkArray& wanted) {
  std::vector<pugi::xml_node> elements;
  for (const auto& [array, element] : vti_arrays(piece)) {
    if (array.name == wanted.name && array.on_cells == wanted.on_cells && array.components == wanted.components &&
        (elements.empty() || element.attribute("TimeStep")))
      elements.push_back(element);
  }
  if (elements.empty()) fail("a piece lacks the array {}", excerpt(wanted.name));
  return elements;
}

// The longest text within an element, since comments and other elements may divide it.
std::string_view vti_text(pugi::xml_node element) {
  std::string_view longest;
  for (const pugi::xml_node child : element.children()) {
    if (const std::string_view text = child.value(); text.size() > longest.size()) longest = text;
  }
  return longest;
}

// `line` is the element's in the file.
std::unique_ptr<VolumeSource> open_vti_element(const std::shared_ptr<const VtiFile>& vti, pugi::xml_node element,
                                               size_t line, const Layout& layout) {
  const pugi::xml_node root = xml_child(vti->document, "VTKFile");
  const Fields file = xml_attributes(root), fields = xml_attributes(element);
  const GridInfo info{.type = *find_scalar_type(fields.text("type"))};
  const std::string format = fields.text("format", "ascii");
  const std::string_view text = vti_text(element);
  if (format == "ascii")
    return open_array(info, layout, {.open = [vti, text](size_t) { return stream_over(text); }, .first_line = line});

  const bool appended = format == "appended";
  const int64_t offset = appended ? fields.integer("offset", 0) : 0;
  if (!appended && format != "binary") fields.refuse("format", "is not ascii, binary or appended");
  if (appended && !vti->appended_at)
    fail("the file has no <AppendedData> for the array {}", excerpt(fields.text("Name")));
  if (offset < 0) fields.refuse("offset", "is negative");
  const bool base64 = !appended || xml_attributes(xml_child(root, "AppendedData")).text("encoding") == "base64";
  const VtiPacking packing{file.text("byte_order") == "BigEndian" ? std::endian::big : std::endian::little,
                           file.text("header_type") == "UInt64" ? 8U : 4U, file.text("compressor")};
  const auto open = [=, bytes = layout.value_count() * width_of(info.type)](size_t /*part*/) {
    Stream stream = appended ? Stream(vti->file) : stream_over(text);
    if (appended) stream.skip(*vti->appended_at + offset);
    return open_vti_array(base64 ? from_base64(std::move(stream)) : std::move(stream), packing, bytes);
  };
  return open_array(info, layout, {.open = open, .order = packing.order, .check_rest = ignore_rest});
}

struct VtiPiece {
  Region region;
  std::vector<std::unique_ptr<VolumeSource>> times;
};

class VtiSource : public VolumeSource {
 public:
  VtiSource(GridInfo its_info, std::vector<VtiPiece> pieces)
      : VolumeSource(std::move(its_info)), pieces_(std::move(pieces)) {}

  Block read(int frame, const Region& region, const Progress& progress) override {
    if (pieces_.size() == 1) return read_piece(pieces_[0], frame, region, progress);
    Block block(region.count(), info.type);
    std::vector<bool> filled(block.size());
    for (size_t i = 0; i < pieces_.size(); ++i) {
      const Region shared{glm::max(region.low, pieces_[i].region.low), glm::min(region.high, pieces_[i].region.high)};
      if (glm::any(glm::greaterThanEqual(shared.low, shared.high))) continue;
      const Block part = read_piece(pieces_[i], frame, shared, part_of(progress, i, pieces_.size()));
      const glm::ivec3 first = shared.low - region.low;
      for (int z = 0; z < part.dims.z; ++z) {
        for (int y = 0; y < part.dims.y; ++y) {
          const size_t row = block.index(first.x, first.y + y, first.z + z);
          std::memcpy(block.at(row), part.at(part.index(0, y, z)), part.dims.x * width_of(info.type));
          std::fill_n(filled.begin() + static_cast<ptrdiff_t>(row), part.dims.x, true);
        }
      }
    }
    if (std::find(filled.begin(), filled.end(), false) != filled.end()) fail("the pieces do not fill the WholeExtent");
    return block;
  }

 private:
  Block read_piece(const VtiPiece& piece, int frame, const Region& region, const Progress& progress) {
    const int components = piece.times[0]->info.frames();
    VolumeSource& source = *piece.times[frame / components];
    Block block =
        source.read(frame % components, {region.low - piece.region.low, region.high - piece.region.low}, progress);
    std::ranges::move(std::exchange(source.info.warnings, {}), std::back_inserter(info.warnings));
    return block;
  }

  std::vector<VtiPiece> pieces_;
};

std::vector<VtiPiece> open_vti_pieces(const std::shared_ptr<const VtiFile>& vti, pugi::xml_node image,
                                      const VtiExtent& whole, const VtkArray& array) {
  const glm::i64vec3 dims = vtk_layout(whole.points, array).dims;
  std::vector<VtiPiece> pieces;
  size_t voxels = 0, line = 1;
  auto counted = vti->markup.begin();
  for (const pugi::xml_node node : xml_children(image, "Piece")) {
    const VtiExtent extent = vti_extent(node, "Extent");
    const Layout layout = vtk_layout(extent.points, array);
    const glm::i64vec3 first = layout.dims == dims ? glm::i64vec3(0) : extent.first - whole.first;
    if (glm::any(glm::lessThan(first, glm::i64vec3(0))) || glm::any(glm::greaterThan(first + layout.dims, dims)))
      fail("a piece reaches outside the WholeExtent");
    // Neighbours share only their faces.
    voxels += voxel_count(layout.dims);
    if (voxels > 8 * voxel_count(dims)) fail("the pieces overlap");
    VtiPiece& piece = pieces.emplace_back(VtiPiece{{first, first + layout.dims}});
    for (const pugi::xml_node element : vti_times(node, array)) {
      const auto place = std::max(counted, vti->markup.begin() + element.offset_debug());
      line += std::count(std::exchange(counted, place), place, '\n');
      piece.times.push_back(open_vti_element(vti, element, line, layout));
      if (piece.times.back()->info.type != pieces[0].times[0]->info.type)
        fail("the array's type differs within the file");
    }
    if (piece.times.size() != pieces[0].times.size()) fail("the pieces differ in their number of times");
  }
  if (voxels < voxel_count(dims)) fail("the pieces do not fill the WholeExtent");
  return pieces;
}

std::unique_ptr<VolumeSource> open_vti(const Request& request) {
  const auto vti = read_vti_markup(request);
  const pugi::xml_node root = xml_child(vti->document, "VTKFile"), image = xml_child(root, "ImageData");
  if (!image) fail("the VTK file's type is {}; only ImageData is a volume", excerpt(xml_attributes(root).text("type")));
  GridInfo info;
  const std::vector<VtkArray> arrays = distinct_vti_arrays(xml_child(image, "Piece"));
  const VtkArray array = choose_vti_array(arrays, request.options, info);
  const VtiExtent whole = vti_extent(image, "WholeExtent");
  std::vector<VtiPiece> pieces = open_vti_pieces(vti, image, whole, array);
  Layout layout = vtk_layout(whole.points, array);
  layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, std::ssize(pieces[0].times));
  layout.value_count();
  info.dims = layout.dims;
  info.axes = layout.axes;
  info.type = pieces[0].times[0]->info.type;

  const Fields fields = xml_attributes(image);
  const auto rows = fields.numbers("Direction", 9);
  glm::dmat3 direction(1);
  for (int i = 0; i < std::ssize(rows); ++i) direction[i % 3][i / 3] = rows[i];
  const glm::dvec3 spacing = fields.vector("Spacing", glm::dvec3(1));
  const glm::dmat4 world_from_point =
      affine(direction, fields.vector("Origin", glm::dvec3(0))) * affine(spacing, spacing * glm::dvec3(whole.first));
  info.world_from_voxel = vtk_placement(world_from_point, whole.points, array);
  return with_vtk_mask(std::make_unique<VtiSource>(std::move(info), std::move(pieces)), arrays, request, open_vti);
}

}  // namespace

extern const Format vti_format{
    .name = "vti", .extensions = ".vti", .has_signature = has_vti_signature, .open = open_vti};

}  // namespace splinecast::io
