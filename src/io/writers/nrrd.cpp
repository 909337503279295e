#include <fmt/core.h>

#include "base/text.h"
#include "io/writers/output_format.h"

namespace splinecast::io {
namespace {

std::string nrrd_quoted(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; });
  return '"' + text + '"';
}

// Time is a `list` too: ITK takes the kind `time` for a fourth axis of space, and refuses the file.
std::string nrrd_axis_fields(const GridInfo& grid) {
  const auto column = [&](int index) {
    const glm::dvec4 vector = grid.world_from_voxel[index] + 0.0;
    return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
  };
  const auto field = [&](const std::string& start, const auto& entry) {
    std::string line = start;
    for (const FrameAxis& axis : grid.axes) line += fmt::format(" {}", entry(axis));
    return line + '\n';
  };
  std::string text = field(fmt::format("sizes: {} {} {}", grid.dims.x, grid.dims.y, grid.dims.z),
                           [](const FrameAxis& axis) { return axis.count; });
  text += field(fmt::format("space directions: {} {} {}", column(0), column(1), column(2)),
                [](const FrameAxis&) { return "none"; });
  text += field("kinds: domain domain domain", [](const FrameAxis&) { return "list"; });
  if (!grid.axes.empty())
    text += field(R"(labels: "" "" "")", [](const FrameAxis& axis) {
      return nrrd_quoted(std::string(axis_kind_names[static_cast<int>(axis.kind)]));
    });
  if (std::ranges::any_of(grid.axes, [](const FrameAxis& axis) { return axis.step > 0; })) {
    text += field("spacings: nan nan nan", [](const FrameAxis& axis) { return axis.step > 0 ? axis.step : NAN; });
    text += field(R"(units: "" "" "")", [](const FrameAxis& axis) { return nrrd_quoted(axis.step > 0 ? "s" : ""); });
  }
  return text + fmt::format("space origin: {}\n", column(3));
}

std::string nrrd_output_header(Output& output) {
  constexpr std::string_view spaces[] = {"space dimension: 3", "space: right-anterior-superior",
                                         "space: left-anterior-superior", "space: left-posterior-superior"};
  GridInfo& grid = output.grid;
  if (lowercase(output.path.extension().string()) == ".gz")
    grid.warnings.emplace_back("Teem and ITK refuse a gzipped header; they read a .nrrd written with --compress");
  const std::string_view type = grid.type == ScalarType::float32   ? "float"
                                : grid.type == ScalarType::float64 ? "double"
                                                                   : name(grid.type);
  std::string text = fmt::format("NRRD0004\ntype: {}\ndimension: {}\n{}\n{}", type, 3 + grid.axes.size(),
                                 spaces[static_cast<int>(grid.space)], nrrd_axis_fields(grid));
  if (grid.unit != "unspecified") text += fmt::format("space units: {0} {0} {0}\n", nrrd_quoted(grid.unit));
  text += fmt::format("endian: {}\nencoding: {}\n", std::endian::native == std::endian::big ? "big" : "little",
                      output.compress ? "gzip" : "raw");
  if (!grid.value_unit.empty()) text += fmt::format("sample units: {}\n", nrrd_quoted(grid.value_unit));
  Notes notes = notes_of(grid);
  for (const char* key : {"unit", "space", "value_unit"}) notes.erase(key);
  return text + notes_text(notes, "", "\n") + "\n";
}

}  // namespace

const OutputFormat nrrd_output{.extensions = ".nrrd",
                               .has_type = [](ScalarType type) { return type != ScalarType::float16; },
                               .header = nrrd_output_header,
                               .notes_missing = true};

}  // namespace splinecast::io
