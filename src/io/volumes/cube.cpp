// Gaussian cube files.
#include <glm/glm.hpp>

#include "base/text.h"
#include "data/elements.h"
#include "io/input_limits.h"
#include "io/volumes/array_source.h"
#include "io/volumes/format.h"
#include "io/volumes/titles.h"
#include "io/writers/notes.h"

namespace splinecast::io {
namespace {

// The third axis runs fastest, unless a comment names the loops and the first axis does not point along the outer one.
bool cube_runs_backwards(const std::string& comments, glm::dvec3 first_step) {
  std::string text = lowercase(comments);
  std::erase_if(text, is_blank);
  const auto loop_axis = [&](std::string_view loop) {
    const size_t at = text.find(loop);
    return at == text.npos ? -1 : text[at + loop.size()] - 'x';
  };
  const int outer = loop_axis("outerloop:");
  if (outer != 1 && outer != 2) return false;
  if (std::abs(first_step[outer]) > std::sqrt(0.5) * glm::length(first_step)) return false;
  if (outer == 2 && loop_axis("innerloop:") == 0) return true;
  fail("the comment's order of loops is not supported, only X, Y, Z and Z, Y, X");
}

void read_cube_meaning(const std::string& comments, bool has_orbitals, const ReadOptions& options, GridInfo& info) {
  // What follows is for `read_notes`.
  const std::string title = lowercase(comments.substr(0, comments.find("splinecast_")));
  const bool in_bohr = (options.unit.empty() ? info.unit : length_unit(options.unit)) == "bohr";
  if (read_title(title, info) && in_bohr && !has_orbitals) info.value_unit = "e/bohr^3";
  if (title.find("electrostatic potential from") != title.npos) info.value_unit = "hartree/e";  // Gaussian's words
  constexpr std::string_view unit_lead = ", values in ";  // as Splinecast 0.1 wrote it
  if (const size_t at = title.find(unit_lead); at != title.npos)
    info.value_unit = printable(trim(comments.substr(0, comments.find('\n', at)).substr(at + unit_lead.size())));
  if (has_orbitals && info.quantity != Quantity::potential) {
    info.quantity = Quantity::orbital;
    info.quantity_reason = "the header lists orbitals";
  }
  read_notes(comments, info);
}

void read_cube_atoms(TextReader& text, int64_t count, GridInfo& info) {
  if (count > max_atoms) text.fail("{} atoms pass the limit of {}", count, max_atoms);
  for (int64_t i = 0; i < count; ++i) {
    // The nuclear charge before the position is sometimes left out.
    const auto numbers = text.number_line("an atom", 4);
    if (numbers.size() > 5) text.fail("an atom is due, and the line has {} numbers", numbers.size());
    const int64_t number = text.whole(numbers[0], "an atomic number");
    const double* position = &numbers.back() - 2;
    info.atoms.push_back({atomic_number(std::to_string(number)), {position[0], position[1], position[2]}});
    text.restart_header();
  }
}

std::unique_ptr<VolumeSource> open_cube(const Request& request) {
  const auto file = std::make_shared<const File>(request.path);
  Stream stream = open_stream(file);
  TextReader text(stream);
  GridInfo info{.unit = "bohr", .type = ScalarType::float64, .stored_type = "text"};
  std::string comments = text.require_line("the first comment line");
  comments += '\n' + text.require_line("the second comment line");

  const auto first = text.number_line("the atom count and the origin", 4);
  const int64_t atoms = text.whole(first[0], "the atom count");
  int64_t per_point =
      first.size() > 4 ? std::max<int64_t>(text.whole(first[4], "the number of values at a point"), 1) : 1;
  Layout layout;
  glm::dmat3 axes(1);
  for (int axis = 0; axis < 3; ++axis) {
    const auto numbers = text.number_line("an axis's count and step", 4);
    layout.dims[axis] = std::abs(text.whole(numbers[0], "an axis's count"));
    axes[axis] = {numbers[1], numbers[2], numbers[3]};
    if (numbers[0] < 0) info.unit = "angstrom";
  }
  if (info.unit == "angstrom" && request.options.unit.empty()) {
    info.warnings.emplace_back(
        "a voxel count is negative, which is taken to mean angstrom; if the lengths are in bohr, give --unit bohr");
  }
  layout.last_axis_fastest = !cube_runs_backwards(comments, axes[0]);
  const glm::dvec3 origin(first[1], first[2], first[3]);
  info.world_from_voxel = affine(axes, origin);
  info.cell = Cell{origin, axes * glm::dmat3(affine(glm::dvec3(layout.dims)))};

  read_cube_atoms(text, std::abs(atoms), info);
  std::vector<std::string> names;
  if (atoms < 0) {
    per_point = text.integer("the number of orbitals");
    if (per_point < 1 || per_point > max_frames)
      text.fail("the number of orbitals must be 1 to {}, and is {}", max_frames, per_point);
    for (int64_t i = 0; i < per_point; ++i) names.push_back(fmt::format("MO{}", text.integer("an orbital's number")));
  }
  layout.add_axis(Layout::within_voxel, FrameAxis::Kind::component, per_point, std::move(names));
  auto source = open_array(std::move(info), layout,
                           {.open = content_from(file, stream.position()), .first_line = text.next_line()});
  read_cube_meaning(comments, atoms < 0, request.options, source->info);
  return source;
}

}  // namespace

extern const Format cube_format{.name = "cube", .extensions = ".cube .cub", .open = open_cube};

}  // namespace splinecast::io
