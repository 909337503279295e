// VTK's XML image data.
#include <glm/glm.hpp>

#include "base/text.h"
#include "io/volumes/vtk/vti_data.h"
#include "io/volumes/vtk/vti_markup.h"
#include "io/volumes/vtk/vtk.h"

namespace splinecast::io {
namespace {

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
      : request_(request),
        markup_(open_whole(request.path, request.progress.part(0, 0)), request.progress.part(0, 0)) {}

  FloatFrame read() {
    const pugi::xml_node root = markup_.root();
    const pugi::xml_node image = xml_child(root, "ImageData");
    const Fields file = xml_attributes(root);
    if (!image) fail("the VTK file's type is {}; only ImageData is a volume", excerpt(file.text("type")));
    packing_ = {file.text("byte_order") == "BigEndian" ? std::endian::big : std::endian::little,
                file.text("header_type") == "UInt64" ? 8U : 4U, file.text("compressor")};
    appended_base64_ = xml_attributes(xml_child(root, "AppendedData")).text("encoding") == "base64";

    FloatFrame volume;
    const auto pieces = xml_children(image, "Piece");
    const VtkArray array = choose_array(pieces.empty() ? pugi::xml_node() : pieces[0], volume);
    const VtiExtent whole = vti_extent(image, "WholeExtent");
    if (pieces.size() == 1 && vti_extent(pieces[0], "Extent").points == whole.points) {
      read_piece(open_piece(pieces[0], array, request_.progress), volume);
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

  VtkArray choose_array(pugi::xml_node piece, FloatFrame& volume) const {
    std::vector<VtkArray> arrays;
    for (const auto& [array, element] : arrays_of(piece)) arrays.push_back(array);
    const auto preference = [&](const VtkArray& array) { return vtk_preference(array, request_.options); };
    const auto best = std::ranges::max_element(arrays, {}, preference);
    report_vtk_choice(arrays, best != arrays.end() && preference(*best) >= 0 ? &*best : nullptr, request_.options,
                      volume);
    return *best;
  }

  // The values of one piece, open at the first.
  struct PieceValues {
    Layout layout;
    Encoding encoding;
    Stream stream;
    std::optional<size_t> first_line;  // where they are text
  };

  PieceValues open_piece(pugi::xml_node piece, const VtkArray& wanted, const Progress& progress) const {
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

    const std::string format = fields.text("format", "ascii");
    auto stream = format == "appended" ? markup_.appended_data(progress) : markup_.text_of(element, progress);
    if (!stream) fail("the file has no <AppendedData> for the array {}", excerpt(wanted.name));
    if (format == "ascii") return {layout, encoding, std::move(*stream), markup_.line_of(element)};
    if (format == "appended") {
      if (fields.integer("offset", 0) < 0) fields.refuse("offset", "is negative");
      stream->skip(fields.integer("offset", 0));
    } else if (format != "binary") {
      fields.refuse("format", "is not ascii, binary or appended");
    }
    if (format == "binary" || appended_base64_) stream = from_base64(std::move(*stream));
    return {layout, encoding,
            open_vti_array(std::move(*stream), packing_, layout.value_count() * width_of(encoding.type))};
  }

  void read_piece(PieceValues values, FloatFrame& volume) const {
    volume.stored_type = name(values.encoding.type);
    if (!values.first_line)
      return read_binary_frame(volume, values.layout, request_, values.stream, values.encoding, false);
    TextReader text(values.stream, *values.first_line);
    read_text_frame(volume, values.layout, request_, text);
    check_end(volume, text);
  }

  // Before memory is spent on any.
  void check_pieces(const std::vector<pugi::xml_node>& pieces, const VtiExtent& whole, const VtkArray& array) const {
    const Layout layout = vtk_layout(whole.points, array);
    const uint64_t due = layout.value_count();
    uint64_t held = 0;
    for (const pugi::xml_node piece : pieces) {
      const glm::i64vec3 first = vti_extent(piece, "Extent").first - whole.first;
      PieceValues values = open_piece(piece, array, request_.progress.part(0, 0));
      const uint64_t count = values.layout.value_count();
      if (glm::any(glm::lessThan(first, glm::i64vec3(0))) ||
          glm::any(glm::greaterThan(first + values.layout.dims, layout.dims))) {
        fail("a piece reaches outside the WholeExtent");
      }
      held += count;
      // Neighbours share only their faces.
      if (held > 8 * due) fail("the pieces overlap");
      if (values.first_line) {
        rehearse_text(TextReader(values.stream, *values.first_line), count);
      } else {
        values.stream.require(count * width_of(values.encoding.type));
      }
    }
    if (held < due) fail("the pieces do not fill the WholeExtent");
  }

  void join_pieces(const std::vector<pugi::xml_node>& pieces, const VtiExtent& whole, const VtkArray& array,
                   FloatFrame& volume) const {
    check_pieces(pieces, whole, array);
    allocate_frame(volume, vtk_layout(whole.points, array), request_.options.frame);
    std::ranges::fill(volume.samples, NAN);
    for (size_t i = 0; i < pieces.size(); ++i) {
      const glm::ivec3 first = vti_extent(pieces[i], "Extent").first - whole.first;
      FloatFrame part;
      read_piece(open_piece(pieces[i], array, part_of(request_.progress, i, pieces.size())), part);
      volume.stored_type = part.stored_type;
      volume.warnings.insert(volume.warnings.end(), part.warnings.begin(), part.warnings.end());
      for (int z = 0; z < part.dims.z; ++z) {
        for (int y = 0; y < part.dims.y; ++y) {
          std::copy_n(&part.samples[part.index(0, y, z)], part.dims.x,
                      &volume.samples[volume.index(first.x, first.y + y, first.z + z)]);
        }
      }
    }
  }

  const Request& request_;
  VtiMarkup markup_;
  VtiPacking packing_;
  bool appended_base64_ = false;
};

FloatFrame read_vti(const Request& request) { return VtiReader(request).read(); }

}  // namespace

extern const Format vti_format{"vti", ".vti", has_vti_signature, read_vti};

}  // namespace splinecast::io
