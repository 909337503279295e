// NRRD, with the data after the header or in other files.
#include <cmath>
#include <glm/vec4.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/data_files.h"
#include "io/volumes/fields.h"
#include "io/writers/notes.h"

namespace splinecast::io {
namespace {

struct NrrdHeader {
  Fields fields;
  Fields pairs;  // the `key:=value` lines
  std::string pair_lines;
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
      header.pair_lines.append(whole).push_back('\n');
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

ScalarType describe_nrrd_data(const Fields& fields, DataFiles& files) {
  using enum DataFiles::Packing;
  const auto type = find_scalar_type(fields.require("type"));
  if (!type) fields.refuse("type", "is not an integer or floating-point type");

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
    files.order = order == "big" ? std::endian::big : std::endian::little;
  }
  files.line_skip = fields.integer("line skip", 0);
  files.byte_skip = fields.integer("byte skip", 0);
  if (files.byte_skip == -1 && files.packing == text) fields.refuse("byte skip", "has no meaning for text");
  return *type;
}

// Reads the named space into the volume, and returns the number of its coordinates; 0 where there is no space.
size_t read_nrrd_space(const Fields& fields, GridInfo& info) {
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
    info.space = meaning;
    return timed ? 4 : 3;
  }
  if (space == "rightup" || space == "rightdown") return 2;
  fields.refuse("space", "is not a space that NRRD defines");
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

struct NrrdAxis {
  int64_t size = 0;
  std::string kind;  // in lower case; empty where unknown
  std::string unit;
  double spacing = NAN;
  std::optional<glm::dvec3> direction;  // its step in the first three coordinates
  std::optional<FrameAxis::Kind> role;  // empty for an axis of space
};

// What an axis's kind, label and unit say that it is.
std::optional<FrameAxis::Kind> nrrd_role(const NrrdAxis& axis, const std::string& label) {
  if (axis.kind == "time" || label == "t" || label == "time" || seconds_per(axis.unit) > 0)
    return FrameAxis::Kind::time;
  if (axis.kind.ends_with("color") || label.starts_with("channel")) return FrameAxis::Kind::channel;
  if (axis.kind.empty() || axis.kind == "domain" || axis.kind == "space") return std::nullopt;
  return FrameAxis::Kind::component;
}

std::vector<NrrdAxis> read_nrrd_axes(const Fields& fields) {
  const int64_t rank = fields.integers("dimension", 1)[0];
  if (rank < 1 || rank > 16) fields.refuse("dimension", "must be 1 to 16");
  const std::vector<int64_t> sizes = fields.integers("sizes", rank);
  const auto spacings = fields.numbers("spacings", rank);
  auto kinds = nrrd_strings(lowercase(fields.text("kinds"))), labels = nrrd_strings(lowercase(fields.text("labels"))),
       units = nrrd_strings(fields.text("units"));
  if (!kinds.empty() && std::ssize(kinds) != rank && !fields.has("space directions"))
    fields.refuse("kinds", fmt::format("must have {} entries", rank));
  for (auto* strings : {&kinds, &labels, &units}) strings->resize(rank);
  std::vector<NrrdAxis> axes(rank);
  for (size_t i = 0; i < axes.size(); ++i) {
    axes[i] = {sizes[i], kinds[i] == "???" || kinds[i] == "none" ? "" : kinds[i], units[i],
               spacings.empty() ? NAN : spacings[i]};
    axes[i].role = nrrd_role(axes[i], labels[i]);
  }
  return axes;
}

// Gives each axis its direction, or a role where it has none. A fourth coordinate is time.
void read_nrrd_directions(const Fields& fields, size_t coordinates, std::vector<NrrdAxis>& axes) {
  const std::string field = lowercase(fields.text("space directions"));
  const auto words = split_words(field, "(),");
  auto units = nrrd_strings(fields.text("space units"));
  units.resize(4);
  size_t at = 0;
  const auto require_entries = [&](bool holds) {
    if (!holds) fields.refuse("space directions", fmt::format("must have {} entries", axes.size()));
  };
  for (NrrdAxis& axis : axes) {
    require_entries(at < words.size());
    const bool none = words[at] == "none";
    at += none;
    glm::dvec4 step(0);
    for (int i = 0; !none && i < std::max<int>(static_cast<int>(coordinates), 1); ++i, ++at) {
      const auto value = at < words.size() ? parse_number(words[at]) : std::nullopt;
      if (!value)
        fields.refuse("space directions", fmt::format("must hold vectors of {} numbers, or none", coordinates));
      if (i < 4) step[i] = *value;
    }
    if (step.w != 0 && glm::dvec3(step) == glm::dvec3(0)) {
      axis = {axis.size, axis.kind, units[3], step.w, std::nullopt, FrameAxis::Kind::time};
    } else if (none || std::isnan(step.x)) {
      axis.role = axis.role.value_or(FrameAxis::Kind::component);
    } else if (axis.role != FrameAxis::Kind::time && axis.role != FrameAxis::Kind::channel) {
      axis.direction = step;
      axis.role.reset();
    }
  }
  require_entries(at == words.size());
}

// For a header with no directions and more than three axes that could be of space: by their spacings, or their sizes.
void guess_nrrd_roles(const Fields& fields, std::vector<NrrdAxis>& axes, GridInfo& info) {
  const auto too_many = [&] {
    return std::ranges::count_if(axes, [](const NrrdAxis& axis) { return !axis.role; }) > 3;
  };
  for (size_t i = axes.size(); fields.has("spacings") && i-- > 0 && too_many();) {
    if (!axes[i].role && std::isnan(axes[i].spacing)) axes[i].role = FrameAxis::Kind::component;
  }
  if (!too_many()) return;
  constexpr int most_channels = 4;
  if (!axes[0].role && axes[0].size <= most_channels && axes[0].kind.empty()) axes[0].role = FrameAxis::Kind::channel;
  info.warnings.push_back(fmt::format("the header does not say which axes are spatial; the {} is taken as frames",
                                      axes[0].role && !too_many() ? "first" : "last"));
}

void add_nrrd_frames(const NrrdAxis& axis, size_t level, Layout& layout) {
  std::vector<std::string> names;
  if (axis.kind.starts_with("rgb")) names = colour_names(axis.size);
  if (axis.kind == "complex") names = {"real", "imaginary"};
  // ITK writes a time series as four axes of the kind `domain`.
  const FrameAxis::Kind kind = axis.role.value_or(FrameAxis::Kind::time);
  layout.add_axis(level, kind, axis.size, names, axis.spacing * seconds_per(axis.unit));
}

// The step along an axis and the place of its first sample, from `spacings`, `axis mins` and `axis maxs`.
std::pair<double, double> nrrd_axis_scale(const Fields& fields, const std::vector<NrrdAxis>& axes, size_t axis) {
  const auto entry = [&](std::string_view name) {
    return fields.has(name) ? fields.numbers(name, axes.size())[axis] : NAN;
  };
  const std::string field = lowercase(fields.text("centers", fields.text("centerings")));
  const auto centres = split_words(field);
  const bool node = axis < centres.size() && centres[axis] == "node";
  double step = axes[axis].spacing;
  if (std::isnan(step)) step = (entry("axis maxs") - entry("axis mins")) / static_cast<double>(axes[axis].size - node);
  if (!std::isfinite(step)) step = 1;
  const double first = entry("axis mins") + (node ? 0 : step / 2);
  return {step, std::isnan(first) ? 0 : first};
}

// Takes the unit of the first coordinate, and brings the others to it.
void apply_nrrd_units(const std::vector<std::string>& units, GridInfo& info) {
  if (units.empty() || units[0].empty()) return;
  info.unit = length_unit(units[0]);
  glm::dvec3 scale(1);
  for (int i = 1; i < std::min<int>(3, std::ssize(units)); ++i) scale[i] = length_in(info.unit, units[i]);
  info.world_from_voxel = affine(scale) * info.world_from_voxel;
}

Layout place_nrrd(const Fields& fields, GridInfo& info) {
  std::vector<NrrdAxis> axes = read_nrrd_axes(fields);
  const size_t coordinates = read_nrrd_space(fields, info);
  const bool directed = fields.has("space directions");
  directed ? read_nrrd_directions(fields, coordinates, axes) : guess_nrrd_roles(fields, axes, info);

  Layout layout;
  glm::dmat3 steps(1);
  glm::dvec3 origin(0);
  std::vector<std::string> units = nrrd_strings(fields.text("space units"));
  int found = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (found == 3 || axes[i].role) {
      add_nrrd_frames(axes[i], found, layout);
      continue;
    }
    if (axes[i].direction) {
      steps[found] = *axes[i].direction;
    } else {
      std::tie(steps[found][found], origin[found]) = nrrd_axis_scale(fields, axes, i);
    }
    if (std::ssize(units) == found) units.push_back(axes[i].unit);
    layout.dims[found++] = axes[i].size;
  }
  if (found == 0) fail("none of the axes is spatial");
  if (lowercase(fields.text("space origin")) != "none") {
    const auto stored = fields.numbers("space origin", coordinates == 0 ? 3 : coordinates);
    for (int i = 0; i < std::min<int>(3, std::ssize(stored)); ++i) origin[i] = std::isnan(stored[i]) ? 0 : stored[i];
  }
  info.world_from_voxel = affine(complete_axes(steps, found), origin);
  const bool scaled = directed || fields.has("spacings") || fields.has("axis maxs");
  info.unit = info.space != Space::none ? "mm" : scaled ? "unspecified" : "voxel";
  apply_nrrd_units(units, info);
  return layout;
}

// Segments that overlap are kept in several frames, whose labels may have the same numbers, so those get no names.
void read_slicer_segments(const Fields& pairs, GridInfo& info) {
  for (int i = 0; info.frames() == 1 && pairs.has(fmt::format("Segment{}_ID", i)); ++i) {
    const auto field = [&](std::string_view key) { return pairs.text(fmt::format("Segment{}_{}", i, key)); };
    const auto label = parse_integer(field("LabelValue"));
    if (!label) continue;
    if (!field("Name").empty()) info.label_names[*label] = printable(field("Name"));
    const std::string colour = field("Color");
    const auto words = split_words(colour);
    for (int part = 0; part < 3 && words.size() == 3; ++part)
      info.label_colours[*label][part] = std::fmin(std::fmax(parse_number(words[part]).value_or(0), 0), 1);
  }
}

void read_nrrd_meaning(const NrrdHeader& header, GridInfo& info) {
  const auto value_units = nrrd_strings(header.fields.text("sample units"));
  if (!value_units.empty()) info.value_unit = printable(value_units[0].substr(0, max_word_bytes));
  if (header.pairs.has("Segment0_ID")) {
    info.quantity = Quantity::labels;
    info.quantity_reason = "it is a segmentation from 3D Slicer";
    read_slicer_segments(header.pairs, info);
  } else if (header.pairs.text("modality") == "DWMRI") {
    info.quantity = Quantity::mri;
    info.quantity_reason = "the modality is diffusion MRI";
  }
  read_notes(header.pair_lines, info);
}

std::unique_ptr<VolumeSource> open_nrrd(const Request& request) {
  NrrdHeader header = read_nrrd_header(request);
  GridInfo info{.type = describe_nrrd_data(header.fields, header.files)};
  const Layout layout = place_nrrd(header.fields, info);
  auto source = open_data_files(request.path, header.files, std::move(info), layout);
  read_nrrd_meaning(header, source->info);
  return source;
}

}  // namespace

extern const Format nrrd_format{
    .name = "nrrd", .extensions = ".nrrd .nhdr", .has_signature = has_nrrd_signature, .open = open_nrrd};

}  // namespace splinecast::io
