// VTK's XML image data.
#include <glm/glm.hpp>

#include "base/text.h"
#include "io/formats/vti_data.h"
#include "io/formats/vtk.h"
#include "io/formats/xml.h"

namespace splinecast::io {
namespace {

bool has_vti_signature(std::string_view head) { return head.find('<') < 8 && head.find("<VTKFile") != head.npos; }

struct VtiExtent {
  glm::i64vec3 first{0};
  glm::i64vec3 points{0};
};

VtiExtent vti_extent(pugi::xml_node element, std::string_view name) {
  const auto ends = xml_attributes(element).integers(name, 6);
  return {{ends[0], ends[2], ends[4]}, {ends[1] - ends[0] + 1, ends[3] - ends[2] + 1, ends[5] - ends[4] + 1}};
}

class VtiReader {
 public:
  explicit VtiReader(const Request& request)
      : request_(request), file_(open_whole(request.path, request.progress.part(0, 0))) {
    read_markup();
    parse_xml(markup_, document_);
  }

  Volume read() {
    const pugi::xml_node root = xml_child(document_, "VTKFile");
    const pugi::xml_node image = xml_child(root, "ImageData");
    const Fields file = xml_attributes(root);
    if (!image) fail("the VTK file's type is {}; only ImageData is a volume", excerpt(file.text("type")));
    packing_ = {file.text("byte_order") == "BigEndian" ? std::endian::big : std::endian::little,
                file.text("header_type") == "UInt64" ? 8U : 4U, file.text("compressor")};
    appended_base64_ = xml_attributes(xml_child(root, "AppendedData")).text("encoding") == "base64";

    Volume volume;
    const auto pieces = xml_children(image, "Piece");
    const VtkArray array = choose_array(pieces.empty() ? pugi::xml_node() : pieces[0], volume);
    const VtiExtent whole = vti_extent(image, "WholeExtent");
    if (pieces.size() == 1 && vti_extent(pieces[0], "Extent").points == whole.points) {
      read_piece(pieces[0], array, volume, request_.progress);
    } else {
      join_pieces(pieces, whole, array, volume);
    }

    const Fields fields = xml_attributes(image);
    const auto rows = fields.numbers("Direction", 9);
    glm::dmat3 direction(1);
    for (int i = 0; i < std::ssize(rows); ++i) direction[i % 3][i / 3] = rows[i];
    const glm::dvec3 spacing = fields.vector("Spacing", glm::dvec3(1));
    const glm::dmat4 world_from_point =
        affine(direction, fields.vector("Origin", glm::dvec3(0))) * affine(spacing, spacing * glm::dvec3(whole.first));
    volume.world_from_voxel = vtk_placement(world_from_point, whole.points, array);
    return volume;
  }

 private:
  // Appended data is not XML. It begins after the first underscore in its element, where the markup is closed off.
  void read_markup() {
    constexpr std::string_view tag = "<AppendedData";
    Stream stream(file_, request_.progress.part(0, 0));
    if (!has_vti_signature(stream.peek(1024))) fail("not a VTK XML file: it does not begin with <VTKFile>");
    constexpr size_t tail_bytes = 1 << 16;
    Stream tail(file_);
    tail.skip(file_->size() - std::min<uint64_t>(file_->size(), tail_bytes));
    if (tail.peek(tail_bytes).find("</VTKFile") == markup_.npos)
      fail("the file is cut short: it does not end with </VTKFile>");
    markup_.reserve(std::min(file_->size(), physical_memory_bytes() / 2) + 64);
    size_t element = markup_.npos;
    for (std::string_view block; !(block = stream.peek(1)).empty(); stream.consume(block.size())) {
      const size_t searched = markup_.size() - std::min(markup_.size(), tag.size());
      markup_ += block;
      if (element == markup_.npos) element = markup_.find(tag, searched);
      const size_t underscore = element == markup_.npos ? element : markup_.find('_', std::max(element, searched));
      if (underscore == markup_.npos) continue;
      appended_at_ = underscore + 1;
      markup_.replace(underscore, markup_.npos, "</AppendedData></VTKFile>");
      return;
    }
  }

  static std::vector<std::pair<VtkArray, pugi::xml_node>> arrays_of(pugi::xml_node piece) {
    std::vector<std::pair<VtkArray, pugi::xml_node>> arrays;
    for (const bool on_cells : {false, true}) {
      const pugi::xml_node data = xml_child(piece, on_cells ? "CellData" : "PointData");
      const pugi::xml_attribute scalars = data.attribute("Scalars");
      for (const pugi::xml_node element : xml_children(data, "DataArray")) {
        const Fields fields = xml_attributes(element);
        const std::string name = fields.text("Name");
        if (!find_scalar_type(fields.text("type"))) continue;
        arrays.emplace_back(
            VtkArray{name, fields.integer("NumberOfComponents", 1), on_cells, scalars && name == scalars.value()},
            element);
      }
    }
    return arrays;
  }

  VtkArray choose_array(pugi::xml_node piece, Volume& volume) const {
    std::vector<VtkArray> arrays;
    for (const auto& [array, element] : arrays_of(piece)) arrays.push_back(array);
    const auto preference = [&](const VtkArray& array) { return vtk_preference(array, request_.options); };
    const auto best = std::ranges::max_element(arrays, {}, preference);
    report_vtk_choice(arrays, best != arrays.end() && preference(*best) >= 0 ? &*best : nullptr, request_.options,
                      volume);
    return *best;
  }

  static Stream inline_text(pugi::xml_node element, const Progress& progress) {
    std::string_view text;
    for (const pugi::xml_node child : element.children())
      text = std::max(text, std::string_view(child.value()), [](auto a, auto b) { return a.size() < b.size(); });
    return Stream({[text, progress, used = size_t{0}](char* bytes, size_t count) mutable {
                     const size_t given = text.copy(bytes, count, used);
                     progress(static_cast<double>(used += given) / static_cast<double>(text.size() + 1));
                     return given;
                   },
                   text.size()});
  }

  void read_piece(pugi::xml_node piece, const VtkArray& wanted, Volume& volume, const Progress& progress) const {
    const auto arrays = arrays_of(piece);
    const auto found = std::ranges::find_if(arrays, [&](const auto& entry) {
      return entry.first.name == wanted.name && entry.first.on_cells == wanted.on_cells &&
             entry.first.components == wanted.components;
    });
    if (found == arrays.end()) fail("a piece lacks the array {}", excerpt(wanted.name));
    const pugi::xml_node element = found->second;
    const Fields fields = xml_attributes(element);
    const Layout layout = vtk_layout(vti_extent(piece, "Extent").points, wanted);
    const Encoding encoding{*find_scalar_type(fields.text("type")), packing_.order};
    volume.stored_type = name(encoding.type);

    const std::string format = fields.text("format", "ascii");
    Stream stream = format == "appended" ? Stream(file_, progress) : inline_text(element, progress);
    if (format == "ascii") {
      TextReader text(stream, 1 + std::count(markup_.begin(), markup_.begin() + element.offset_debug(), '\n'));
      read_text_frame(volume, layout, request_, text);
      return check_end(volume, text);
    }
    if (format == "appended") {
      if (appended_at_ == 0) fail("the file has no <AppendedData> for the array {}", excerpt(wanted.name));
      if (fields.integer("offset", 0) < 0) fields.refuse("offset", "is negative");
      stream.skip(appended_at_ + fields.integer("offset", 0));
    } else if (format != "binary") {
      fields.refuse("format", "is not ascii, binary or appended");
    }
    if (format == "binary" || appended_base64_) stream = from_base64(std::move(stream));
    stream = open_vti_array(std::move(stream), packing_, layout.value_count() * width_of(encoding.type));
    read_binary_frame(volume, layout, request_, stream, encoding);
  }

  void join_pieces(const std::vector<pugi::xml_node>& pieces, const VtiExtent& whole, const VtkArray& array,
                   Volume& volume) const {
    const Layout layout = vtk_layout(whole.points, array);
    std::vector<std::pair<glm::ivec3, Volume>> parts;
    uint64_t held = 0;
    for (const pugi::xml_node piece : pieces) {
      const glm::i64vec3 first = vti_extent(piece, "Extent").first - whole.first;
      Volume part;
      read_piece(piece, array, part, part_of(request_.progress, parts.size(), pieces.size()));
      if (glm::any(glm::lessThan(first, glm::i64vec3(0))) ||
          glm::any(glm::greaterThan(first + glm::i64vec3(part.dims), layout.dims))) {
        fail("a piece reaches outside the WholeExtent");
      }
      held += part.samples.size();
      // Neighbours share only their faces.
      if (held > 8 * layout.value_count()) fail("the pieces overlap");
      volume.stored_type = part.stored_type;
      parts.emplace_back(first, std::move(part));
    }
    if (held * array.components < layout.value_count()) fail("the pieces do not fill the WholeExtent");
    allocate_frame(volume, layout, request_.options.frame);
    std::ranges::fill(volume.samples, NAN);
    for (const auto& [first, part] : parts) {
      for (int z = 0; z < part.dims.z; ++z) {
        for (int y = 0; y < part.dims.y; ++y) {
          std::copy_n(&part.samples[part.index(0, y, z)], part.dims.x,
                      &volume.samples[volume.index(first.x, first.y + y, first.z + z)]);
        }
      }
    }
  }

  const Request& request_;
  std::shared_ptr<const File> file_;
  std::string markup_;
  pugi::xml_document document_;
  VtiPacking packing_;
  uint64_t appended_at_ = 0;
  bool appended_base64_ = false;
};

Volume read_vti(const Request& request) { return VtiReader(request).read(); }

}  // namespace

extern const Format vti_format{"vti", ".vti", has_vti_signature, read_vti};

}  // namespace splinecast::io
