// VASP's grids. All have one layout, and only the file's name says what they hold.
#include <cmath>
#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "data/elements.h"
#include "data/frame_choice.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/grid_list.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

enum class VaspKind { unknown, density, potential, localisation };

// The first kind that the name mentions.
VaspKind vasp_kind(std::string_view name) {
  constexpr std::pair<std::string_view, VaspKind> kinds[] = {{"chg", VaspKind::density},
                                                             {"aeccar", VaspKind::density},
                                                             {"locpot", VaspKind::potential},
                                                             {"elfcar", VaspKind::localisation}};
  const auto* first = std::ranges::min_element(kinds, {}, [&](const auto& kind) { return name.find(kind.first); });
  return name.find(first->first) == name.npos ? VaspKind::unknown : first->second;
}

template <VaspKind kind>
bool resembles_vasp(std::string_view name, std::string_view head) {
  if (vasp_kind(name) != kind) return false;
  return kind != VaspKind::unknown || name.ends_with(".vasp") || name == "pot" || head.find("\nDirect") != head.npos;
}

struct VaspStructure {
  glm::dmat3 lattice{1};
  std::vector<Atom> atoms;
  glm::i64vec3 dims{0};
};

// One, three for the Cartesian axes, or a negative one that is the cell's volume.
glm::dvec3 vasp_scale(const std::vector<double>& factors, const glm::dmat3& lattice) {
  if (factors.size() >= 3) return {factors[0], factors[1], factors[2]};
  return glm::dvec3(factors[0] < 0 ? std::cbrt(-factors[0] / std::abs(glm::determinant(lattice))) : factors[0]);
}

// Reads the lines of symbols, which version 4 lacks, and of counts. Leaves the line after them in `line`.
std::vector<Atom> read_vasp_species(TextReader& text, const std::string& comment, std::string& line) {
  std::vector<int> elements;
  for (line = text.require_filled_line("the atom counts"); leading_numbers(line).empty();
       line = text.require_filled_line("the atom counts")) {
    for (const std::string_view symbol : split_words(line)) elements.push_back(atomic_number(symbol));
    if (std::ssize(elements) > max_species) text.fail("no atom counts follow the lattice");
  }
  std::vector<double> counts;
  for (; !leading_numbers(line).empty(); line = text.require_filled_line("the word Direct or Cartesian")) {
    for (const double count : leading_numbers(line)) counts.push_back(count);
    if (std::ssize(counts) > max_species) text.fail("the word Direct or Cartesian is missing");
  }
  if (elements.empty()) {
    // By custom, the comment then lists the elements.
    for (const std::string_view word : split_words(comment))
      elements.push_back(parse_number(word) ? 0 : atomic_number(word));
    if (elements.size() != counts.size() || std::ranges::count(elements, 0) > 0) elements.clear();
  }
  elements.resize(counts.size());

  std::vector<Atom> atoms;
  for (size_t i = 0; i < counts.size(); ++i) {
    const int64_t count = text.whole(counts[i], "an atom count");
    if (count < 0 || std::ssize(atoms) + count > max_atoms) text.fail("the number of atoms must be 0 to {}", max_atoms);
    atoms.resize(atoms.size() + count, Atom{elements[i]});
  }
  return atoms;
}

VaspStructure read_vasp_structure(TextReader& text, const std::string& comment) {
  const auto factors = text.number_line("the lattice's scale", 1);
  VaspStructure structure;
  for (int axis = 0; axis < 3; ++axis) structure.lattice[axis] = text.vector_line("a lattice vector");
  const glm::dmat3 scale(affine(vasp_scale(factors, structure.lattice)));
  structure.lattice = scale * structure.lattice;

  std::string mode;
  structure.atoms = read_vasp_species(text, comment, mode);
  if (lowercase(mode).starts_with('s')) mode = text.require_filled_line("the word Direct or Cartesian");
  const bool cartesian = mode.find_first_of("CcKk") == 0;
  for (Atom& atom : structure.atoms) {
    atom.position = (cartesian ? scale : structure.lattice) * text.vector_line("an atom's position");
    text.restart_header();
  }
  const glm::dvec3 dims = text.vector_line("the grid's size");
  for (int axis = 0; axis < 3; ++axis) structure.dims[axis] = text.whole(dims[axis], "the grid's size");
  return structure;
}

// `line` ends in the atom's index and the count of numbers, four columns each. Returns the index.
int64_t skip_augmentation(TextReader& text, std::string_view line) {
  const std::string_view columns = line.substr(std::min(line.find_first_of("0123456789*"), line.size()));
  const size_t blank = columns.find_last_of(" \t");
  const size_t split = blank != columns.npos ? blank : columns.size() - std::min<size_t>(columns.size(), 4);
  const auto count = parse_integer(columns.substr(split));
  if (!count || *count < 0) text.fail("{} does not end in a count", excerpt(line));
  text.skip_samples(*count);
  return parse_integer(columns.substr(0, split)).value_or(INT64_MAX);
}

// Passes what lies between two grids: augmentation, magnetic moments or, in a CHG of several steps, a new structure,
// which is added to `steps`.
bool find_next_vasp_grid(TextReader& text, std::vector<VaspStructure>& steps) {
  const VaspStructure& structure = steps.back();
  const std::vector<double> dims = {static_cast<double>(structure.dims.x), static_cast<double>(structure.dims.y),
                                    static_cast<double>(structure.dims.z)};
  int64_t augmented = INT64_MAX;  // atoms so far
  size_t loose_numbers = 0;
  while (const auto line = text.filled_line()) {
    const auto numbers = leading_numbers(*line);
    if (numbers == dims && line->find('.') == line->npos) return true;
    if (lowercase(*line).starts_with("augm")) {
      augmented = skip_augmentation(text, *line);
      loose_numbers = 0;
    } else if (numbers.empty()) {
      steps.push_back(read_vasp_structure(text, *line));
      return true;
    }
    loose_numbers += numbers.size();
    if (loose_numbers > 3 * structure.atoms.size() + 3)
      text.fail("there are more samples than the grid's size, or a grid of another size");
  }
  if (augmented < std::ssize(structure.atoms)) text.fail("the file is cut short among the augmentation occupancies");
  if (loose_numbers > 0) text.fail("the file is cut short: numbers follow the last grid, but no further grid does");
  return false;
}

std::vector<std::string> vasp_spin_names(VaspKind kind, size_t count) {
  if (kind == VaspKind::unknown) return {};
  if (kind != VaspKind::density) return {"up", "down"};
  if (count == 2) return {"total", "magnetisation"};
  return {"total", "mx", "my", "mz"};
}

void describe_vasp_values(VaspKind kind, bool is_total, const glm::dmat3& lattice, GridInfo& info) {
  if (kind == VaspKind::density) {
    // A density is stored times the cell's volume.
    info.scale.slope = 1 / std::abs(glm::determinant(lattice));
    info.value_unit = "e/angstrom^3";
    if (!is_total) return;
    info.quantity = Quantity::electron_density;
    info.quantity_reason = "it is a charge density file of VASP";
  } else if (kind == VaspKind::potential) {
    info.quantity = Quantity::potential;
    info.quantity_reason = "it is a LOCPOT file of VASP";
    info.value_unit = "eV";
  } else if (kind == VaspKind::unknown) {
    info.warnings.emplace_back(
        "the name does not say what the grid holds, so its values are as stored; --format chgcar divides a density by "
        "the cell's volume");
  }
}

std::unique_ptr<VolumeSource> open_vasp(const Request& request, VaspKind kind) {
  Stream stream = open_stream(request);
  TextReader text(stream);
  std::vector<VaspStructure> steps{read_vasp_structure(text, text.require_line("the comment line"))};
  std::vector<ListedGrid> grids;
  size_t spins = 0;  // grids in each step
  do {
    const VaspStructure& step = steps.back();
    if (grids.size() == max_frames) text.fail("the grids pass the limit of {}", max_frames);
    grids.push_back({glm::dmat4(step.lattice) * affine(1.0 / glm::dvec3(step.dims)), read_text_grid(text, step.dims)});
    if (steps.size() == 1) ++spins;
    const auto padding = leading_numbers(text.line().value_or(""));
    if (std::ranges::any_of(padding, [](double value) { return value != 0; }))
      text.fail("there are more samples than the grid's size");
  } while (find_next_vasp_grid(text, steps));
  if (grids.size() != spins * steps.size())
    text.fail("the file is cut short, or its steps differ: {} steps hold {} grids", steps.size(), grids.size());

  Layout frames;
  frames.add_axis(Layout::by_grid, FrameAxis::Kind::component, static_cast<int64_t>(spins),
                  vasp_spin_names(kind, spins));
  frames.add_axis(Layout::by_grid, FrameAxis::Kind::time, std::ssize(steps));
  GridInfo info{.unit = "angstrom", .periodic = true, .axes = frames.axes};
  const int chosen = chosen_frames(info, request.options).front();
  const VaspStructure& step = steps[chosen / spins];
  info.atoms = step.atoms;
  info.cell = Cell{.edges = step.lattice};
  describe_vasp_values(kind, chosen % spins == 0, step.lattice, info);
  text.report_overflows(info.warnings);
  return open_grid_list(std::move(info), std::move(grids), chosen);
}

template <VaspKind kind>
constexpr Format make_vasp_format(std::string_view name) {
  return {.name = name, .resembles = resembles_vasp<kind>, .open = [](const Request& request) {
            return open_vasp(request, kind);
          }};
}

}  // namespace

extern const Format chgcar_format = make_vasp_format<VaspKind::density>("chgcar");
extern const Format locpot_format = make_vasp_format<VaspKind::potential>("locpot");
extern const Format elfcar_format = make_vasp_format<VaspKind::localisation>("elfcar");
extern const Format vasp_format = make_vasp_format<VaspKind::unknown>("vasp");

}  // namespace splinecast::io
