// XYZ files: a count, a comment and a row for each atom, once for each frame. Extended XYZ has keys in the comment.
#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/atoms/residues.h"

namespace splinecast::io {
namespace {

// The words of `key=value` in a comment in lower case. The value may be in quotes or brackets.
std::vector<std::string_view> xyz_value(std::string_view comment, std::string_view key) {
  for (size_t at = 0; (at = comment.find(key, at)) != comment.npos; ++at) {
    std::string_view value = trim(comment.substr(at + key.size()));
    if ((at > 0 && !is_blank(comment[at - 1])) || !value.starts_with('=')) continue;
    value = trim(value.substr(1));
    const size_t end = value.starts_with("[[")             ? value.find("]]")
                       : value.find_first_of("\"'[{") == 0 ? value.find_first_of("\"']}", 1)
                                                           : value.find_first_of(" \t");
    return split_words(value.substr(0, end), "\"'[]{},:");
  }
  return {};
}

struct XyzColumns {
  size_t element = 0;
  size_t position = 1;

  std::optional<Atom> atom(std::string_view line) const {
    const auto words = split_words(line);
    if (words.size() <= std::max(element, position + 2)) return std::nullopt;
    Atom found{element_of_label(words[element])};
    for (int axis = 0; axis < 3; ++axis) found.position[axis] = parse_number(words[position + axis]).value_or(NAN);
    return std::isfinite(found.position.x + found.position.y + found.position.z) ? std::optional(found) : std::nullopt;
  }
};

// From such as `Properties=species:S:1:pos:R:3`.
XyzColumns xyz_columns(std::string_view comment, const TextReader& text) {
  const auto words = xyz_value(comment, "properties");
  if (words.size() < 3) return {};
  std::optional<size_t> element, position;
  for (size_t i = 0, column = 0; i + 2 < words.size(); i += 3) {
    if (words[i] == "species" || (!element && (words[i] == "z" || words[i] == "element"))) element = column;
    if (words[i] == "pos" || words[i] == "positions") position = column;
    column += std::clamp(parse_integer(words[i + 2]).value_or(1), 1LL, 1LL << 20);
  }
  if (!element || !position) text.fail("Properties must name the columns `species` or `Z`, and `pos`");
  return {*element, *position};
}

void read_xyz_lattice(std::string_view comment, const TextReader& text, Structure& structure) {
  const auto lattice = xyz_value(comment, "lattice"), flags = xyz_value(comment, "pbc");
  // A plain comment may well say `lattice=fcc` or `lattice=5.43`.
  if (lattice.size() < 3) return;
  structure.cell.emplace();
  for (size_t i = 0; i < 9; ++i) {
    const auto number = lattice.size() == 9 ? parse_number(lattice[i]) : std::nullopt;
    if (!number) text.fail("Lattice must be nine numbers: the three edges of the cell");
    structure.cell->edges[static_cast<int>(i / 3)][static_cast<int>(i % 3)] = *number;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const bool flagged = flags.empty() || flags[axis % flags.size()].find_first_of("t1") == 0;
    structure.periodic[axis] = flagged && structure.cell->edges[axis] != glm::dvec3(0);
  }
}

void add_xyz_atom(const std::string& line, const XyzColumns& columns, const TextReader& text, Structure& structure) {
  const auto atom = columns.atom(line);
  if (!atom) text.fail("{} stands where an element and three coordinates are due", excerpt(line));
  structure.add(*atom);
}

std::optional<std::string> xyz_row(TextReader& text) {
  text.restart_header();
  return text.filled_line();
}

Structure read_xyz(TextReader& text, int model) {
  Structure structure{.models = 0};
  auto line = xyz_row(text);
  if (line && !parse_integer(*line)) {  // rows alone, as they are pasted from a paper
    for (; line; line = xyz_row(text)) add_xyz_atom(*line, {}, text, structure);
    return structure;
  }
  for (; line; line = xyz_row(text), ++structure.models) {
    const auto count = parse_integer(*line);
    if (!count) {
      if (const auto atom = XyzColumns().atom(*line); atom && atom->number > 0)
        text.fail("there are more atoms than the count above them says");
      structure.warnings.push_back(fmt::format("the text from {} on is ignored", excerpt(*line)));
      break;
    }
    const std::string comment = lowercase(text.line().value_or(""));
    const bool wanted = structure.models == model;
    const XyzColumns columns = wanted ? xyz_columns(comment, text) : XyzColumns();
    if (wanted) read_xyz_lattice(comment, text, structure);
    for (int64_t read = 0; read < *count; ++read) {
      const auto row = xyz_row(text);
      if (!row && wanted) text.fail("the file is cut short after {} of {} atoms", read, *count);
      if (!row) {
        structure.warnings.emplace_back("the last frame is cut short, and is left out");
        return structure;
      }
      if (wanted) add_xyz_atom(*row, columns, text, structure);
    }
  }
  return structure;
}

std::unique_ptr<VolumeSource> open_xyz(const Request& request) { return open_structure(request, read_xyz); }

}  // namespace

extern const Format xyz_format{.name = "xyz", .extensions = ".xyz .extxyz", .open = open_xyz};

}  // namespace splinecast::io
