// NRRD, with the data after the header or in other files.
#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/data_files.h"
#include "io/volumes/fields.h"

namespace splinecast::io {
namespace {

struct NrrdHeader {
  Fields fields;
  Fields pairs;  // the `key:=value` lines
  DataFiles files;
};

bool has_nrrd_signature(std::string_view head) {
  return head.starts_with("NRRD00") || head.starts_with("\xEF\xBB\xBFNRRD00");
}

std::vector<std::string> nrrd_file_names(const std::string& field, TextReader& text) {
  const auto words = split_words(field);
  if (!words.empty() && words[0] == "LIST") return listed_names(text);
  if ((words.size() == 4 || words.size() == 5) && words[0].find('%') != words[0].npos) {
    const auto first = parse_integer(words[1]), last = parse_integer(words[2]), step = parse_integer(words[3]);
    if (first && last && step) return numbered_names(words[0], *first, *last, *step);
  }
  return {field};
}

NrrdHeader read_nrrd_header(const Request& request) {
  Stream stream = open_stream(request.path);
  TextReader text(stream);
  if (!has_nrrd_signature(text.require_line("its first line")))
    text.fail("a NRRD file begins with NRRD000 and a digit");
  NrrdHeader header;
  std::optional<std::string> line;
  while ((line = text.line()) && !trim(*line).empty()) {
    const std::string_view whole = trim(*line);
    if (whole.starts_with('#')) continue;
    const size_t field_end = std::min(whole.find(": "), whole.find(":\t"));
    const size_t key_end = whole.find(":=");
    const size_t colon = field_end == whole.npos ? whole.find(':') : field_end;
    if (key_end < field_end) {
      header.pairs.add(whole.substr(0, key_end), whole.substr(key_end + 2));
      continue;
    }
    if (colon == whole.npos) text.fail("{} is neither a field nor a comment", excerpt(whole));
    header.fields.add(whole.substr(0, colon), whole.substr(colon + 1), text.next_line() - 1);
    if (header.files.names.empty() && header.fields.has("data file")) {
      header.files.names = nrrd_file_names(header.fields.text("data file"), text);
    }
  }
  if (!line && header.files.names.empty())
    text.fail("the file is cut short: the header has no blank line after it and names no data file");
  header.files.header_bytes = stream.position();
  header.files.header_lines = text.next_line() - 1;
  return header;
}

void describe_nrrd_data(const Fields& fields, DataFiles& files) {
  using enum DataFiles::Packing;
  const auto type = find_scalar_type(fields.require("type"));
  if (!type) fields.refuse("type", "is not an integer or floating-point type");
  files.encoding.type = *type;

  const std::string packing = lowercase(fields.require("encoding"));
  if (packing == "ascii" || packing == "text" || packing == "txt") {
    files.packing = text;
  } else if (packing == "gzip" || packing == "gz" || packing == "bzip2" || packing == "bz2") {
    files.packing = compressed;
  } else if (packing == "hex") {
    files.packing = hex;
  } else if (packing != "raw") {
    fields.refuse("encoding", "is not one of raw, ascii, hex, gzip and bzip2");
  }
  if (width_of(*type) > 1 && files.packing != text) {
    const std::string order = lowercase(fields.require("endian"));
    if (order != "little" && order != "big") fields.refuse("endian", "is neither little nor big");
    files.encoding.order = order == "big" ? std::endian::big : std::endian::little;
  }
  files.line_skip = fields.integer("line skip", 0);
  files.byte_skip = fields.integer("byte skip", 0);
  if (files.byte_skip == -1 && files.packing == text) fields.refuse("byte skip", "has no meaning for text");
}

// Reads the named space into the volume, and returns the number of its coordinates; 0 where there is no space.
size_t read_nrrd_space(const Fields& fields, FloatFrame& volume) {
  if (!fields.has("space")) {
    const int64_t count = fields.integer("space dimension", fields.has("space directions") ? 3 : 0);
    if (count < 0 || count > 8) fields.refuse("space dimension", "must be 1 to 8");
    return count;
  }
  std::string space = lowercase(fields.text("space"));
  std::erase_if(space, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  constexpr std::pair<std::string_view, Space> spaces[] = {
      {"rightanteriorsuperior", Space::ras}, {"ras", Space::ras},
      {"leftanteriorsuperior", Space::las},  {"las", Space::las},
      {"leftposteriorsuperior", Space::lps}, {"lps", Space::lps},
      {"scannerxyz", Space::none},           {"3drighthanded", Space::none},
      {"3dlefthanded", Space::none}};
  for (const auto& [known, meaning] : spaces) {
    const bool timed = space == std::string(known) + "t" || space == std::string(known) + "time";
    if (space != known && !timed) continue;
    volume.space = meaning;
    return timed ? 4 : 3;
  }
  if (space == "rightup" || space == "rightdown") return 2;
  fields.refuse("space", "is not a space that NRRD defines");
}

// Each axis's step in the first three coordinates; empty for `none`.
std::vector<std::optional<glm::dvec3>> nrrd_directions(const Fields& fields, size_t rank, size_t coordinates) {
  const std::string field = lowercase(fields.text("space directions"));
  const auto words = split_words(field, "(),");
  std::vector<std::optional<glm::dvec3>> directions;
  for (size_t at = 0; at < words.size();) {
    if (words[at] == "none") {
      directions.emplace_back();
      ++at;
      continue;
    }
    glm::dvec3 step(0);
    bool moves_in_time = false;
    for (size_t i = 0; i < std::max<size_t>(coordinates, 1); ++i, ++at) {
      const auto value = at < words.size() ? parse_number(words[at]) : std::nullopt;
      if (!value)
        fields.refuse("space directions", fmt::format("must hold vectors of {} numbers, or none", coordinates));
      if (i < 3) step[static_cast<int>(i)] = *value;
      moves_in_time |= i >= 3 && *value != 0;
    }
    const bool spatial = !std::isnan(step.x) && !(moves_in_time && step == glm::dvec3(0));
    directions.push_back(spatial ? std::optional(step) : std::nullopt);
  }
  if (directions.size() != rank) fields.refuse("space directions", fmt::format("must have {} entries", rank));
  return directions;
}

// A header with no directions: which axes lie in space, by their kinds, their spacings or at last their sizes.
std::vector<bool> nrrd_spatial_axes(const Fields& fields, const std::vector<int64_t>& sizes, FloatFrame& volume) {
  const std::string field = lowercase(fields.text("kinds"));
  const auto kinds = split_words(field);
  if (!kinds.empty() && kinds.size() != sizes.size())
    fields.refuse("kinds", fmt::format("must have {} entries", sizes.size()));
  std::vector<bool> spatial(sizes.size(), true);
  for (size_t axis = 0; axis < kinds.size(); ++axis) {
    spatial[axis] = kinds[axis] == "domain" || kinds[axis] == "space" || kinds[axis] == "???" || kinds[axis] == "none";
  }
  const auto too_many = [&] { return std::ranges::count(spatial, true) > 3; };
  const auto spacings = fields.numbers("spacings", sizes.size());
  for (size_t axis = spacings.size(); axis-- > 0 && too_many();)
    spatial[axis] = spatial[axis] && !std::isnan(spacings[axis]);
  if (too_many()) {
    constexpr int most_channels = 4;
    spatial[0] =
        spatial[0] && (sizes[0] > most_channels || (!kinds.empty() && kinds[0] != "???" && kinds[0] != "none"));
    volume.warnings.push_back(fmt::format("the header does not say which axes are spatial; the {} is taken as frames",
                                          spatial[0] ? "last" : "first"));
  }
  return spatial;
}

// The step along an axis and the place of its first sample, from `spacings`, `axis mins` and `axis maxs`.
std::pair<double, double> nrrd_axis_scale(const Fields& fields, const std::vector<int64_t>& sizes, size_t axis) {
  const auto entry = [&](std::string_view name) {
    return fields.has(name) ? fields.numbers(name, sizes.size())[axis] : NAN;
  };
  const std::string field = lowercase(fields.text("centers", fields.text("centerings")));
  const auto centres = split_words(field);
  const bool node = axis < centres.size() && centres[axis] == "node";
  double step = entry("spacings");
  if (std::isnan(step)) step = (entry("axis maxs") - entry("axis mins")) / static_cast<double>(sizes[axis] - node);
  if (!std::isfinite(step)) step = 1;
  const double first = entry("axis mins") + (node ? 0 : step / 2);
  return {step, std::isnan(first) ? 0 : first};
}

// The quoted strings of a field.
std::vector<std::string> nrrd_strings(const std::string& field) {
  std::vector<std::string> strings;
  for (size_t open = 0, close = 0; (open = field.find('"', close)) != field.npos; ++close) {
    close = std::min(field.find('"', open + 1), field.size());
    strings.push_back(field.substr(open + 1, close - open - 1));
  }
  if (strings.empty()) {
    for (const std::string_view word : split_words(field)) strings.emplace_back(word);
  }
  return strings;
}

// Takes the unit of the first coordinate, and brings the others to it.
void apply_nrrd_units(const std::vector<std::string>& units, FloatFrame& volume) {
  if (units.empty() || units[0].empty()) return;
  volume.unit = length_unit(units[0]);
  glm::dvec3 scale(1);
  for (int i = 1; i < std::min<int>(3, std::ssize(units)); ++i) scale[i] = length_in(volume.unit, units[i]);
  volume.world_from_voxel = affine(scale) * volume.world_from_voxel;
}

Layout place_nrrd(const Fields& fields, FloatFrame& volume) {
  fields.require("dimension");
  const int64_t rank = fields.integer("dimension", 0);
  if (rank < 1 || rank > 16) fields.refuse("dimension", "must be 1 to 16");
  const std::vector<int64_t> sizes = fields.integers("sizes", rank);
  const size_t coordinates = read_nrrd_space(fields, volume);
  const bool directed = fields.has("space directions");
  const auto directions = nrrd_directions(fields, directed ? rank : 0, coordinates);
  const auto spatial = directed ? std::vector<bool>() : nrrd_spatial_axes(fields, sizes, volume);
  const auto axis_units = nrrd_strings(fields.text("units"));

  Layout layout;
  glm::dmat3 axes(1);
  glm::dvec3 origin(0);
  std::vector<std::string> units = nrrd_strings(fields.text("space units"));
  int found = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (found == 3 || !(directed ? directions[axis].has_value() : spatial[axis])) {
      layout.add_frames(found, sizes[axis]);
      continue;
    }
    if (directed) {
      axes[found] = *directions[axis];
    } else {
      std::tie(axes[found][found], origin[found]) = nrrd_axis_scale(fields, sizes, axis);
    }
    if (std::ssize(units) == found && axis < axis_units.size()) units.push_back(axis_units[axis]);
    layout.dims[found++] = sizes[axis];
  }
  if (found == 0) fail("none of the axes is spatial");
  if (lowercase(fields.text("space origin")) != "none") {
    const auto stored = fields.numbers("space origin", coordinates == 0 ? 3 : coordinates);
    for (int i = 0; i < std::min<int>(3, std::ssize(stored)); ++i) origin[i] = std::isnan(stored[i]) ? 0 : stored[i];
  }
  volume.world_from_voxel = affine(complete_axes(axes, found), origin);
  const bool scaled = directed || fields.has("spacings") || fields.has("axis maxs");
  volume.unit = volume.space != Space::none ? "mm" : scaled ? "unspecified" : "voxel";
  apply_nrrd_units(units, volume);
  return layout;
}

FloatFrame read_nrrd(const Request& request) {
  NrrdHeader header = read_nrrd_header(request);
  describe_nrrd_data(header.fields, header.files);
  FloatFrame volume;
  const Layout layout = place_nrrd(header.fields, volume);
  read_data_files(volume, request, layout, header.files);

  const auto value_units = nrrd_strings(header.fields.text("sample units"));
  if (!value_units.empty()) volume.value_unit = printable(value_units[0].substr(0, max_word_bytes));
  volume.periodic = header.pairs.text("splinecast_periodic") == "true";
  volume.quantity =
      static_cast<Quantity>(find_name(names_of(Quantity{}), header.pairs.text("splinecast_quantity")).value_or(0));
  if (header.pairs.has("Segment0_ID")) volume.quantity = Quantity::labels;  // 3D Slicer's segmentations
  if (header.pairs.text("modality") == "DWMRI") volume.quantity = Quantity::mri;
  return volume;
}

}  // namespace

extern const Format nrrd_format{"nrrd", ".nrrd .nhdr", has_nrrd_signature, read_nrrd};

}  // namespace splinecast::io
