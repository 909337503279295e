// Gaussian cube files.
#include "base/text.h"
#include "data/elements.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

// Only the two comment lines say what the values are.
void read_cube_comments(TextReader& text, FloatFrame& volume) {
  std::string comments = text.require_line("the first comment line");
  comments = lowercase(comments + " " + text.require_line("the second comment line"));
  const auto mentions = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return comments.find(word) != comments.npos; });
  };
  if (mentions({"potential"})) {
    volume.quantity = Quantity::potential;
    if (mentions({"electrostatic potential from"})) volume.value_unit = "hartree/e";  // Gaussian's own words
  } else if (mentions({"orbital", "wavefunction", "wave function", "mo coefficients"})) {
    volume.quantity = Quantity::orbital;
  } else if (mentions({"density"}) && !mentions({"spin", "difference"})) {
    volume.quantity = Quantity::electron_density;
  }
  if (mentions({"outer loop: y", "outer loop: z"})) {
    volume.warnings.emplace_back(
        "a comment names another loop order; the third axis is taken to run fastest, as in all cubes");
  }
}

void read_cube_atoms(TextReader& text, int64_t count, FloatFrame& volume) {
  if (count > max_atoms) text.fail("{} atoms pass the limit of {}", count, max_atoms);
  for (int64_t i = 0; i < count; ++i) {
    // The nuclear charge before the position is sometimes left out.
    const auto numbers = text.number_line("an atom", 4);
    if (numbers.size() > 5) text.fail("an atom is due, and the line has {} numbers", numbers.size());
    const int64_t number = text.whole(numbers[0], "an atomic number");
    const double* position = &numbers.back() - 2;
    volume.atoms.push_back({atomic_number(std::to_string(number)), {position[0], position[1], position[2]}});
    text.restart_header();
  }
}

FloatFrame read_cube(const Request& request) {
  Stream stream = open_stream(request);
  TextReader text(stream);
  FloatFrame volume{.stored_type = "text", .unit = "bohr"};
  read_cube_comments(text, volume);

  const auto first = text.number_line("the atom count and the origin", 4);
  const int64_t atoms = text.whole(first[0], "the atom count");
  int64_t per_point =
      first.size() > 4 ? std::max<int64_t>(text.whole(first[4], "the number of values at a point"), 1) : 1;
  Layout layout{.last_axis_fastest = true};
  glm::dmat3 axes(1);
  for (int axis = 0; axis < 3; ++axis) {
    const auto numbers = text.number_line("an axis's count and step", 4);
    layout.dims[axis] = std::abs(text.whole(numbers[0], "an axis's count"));
    axes[axis] = {numbers[1], numbers[2], numbers[3]};
    if (numbers[0] < 0) volume.unit = "angstrom";
  }
  if (volume.unit == "angstrom" && request.options.unit.empty()) {
    volume.warnings.emplace_back(
        "a voxel count is negative, which is taken to mean angstrom; if the lengths are in bohr, give --unit bohr");
  }
  const glm::dvec3 origin(first[1], first[2], first[3]);
  volume.world_from_voxel = affine(axes, origin);
  volume.cell = Cell{origin, axes * glm::dmat3(affine(glm::dvec3(layout.dims)))};

  read_cube_atoms(text, std::abs(atoms), volume);
  if (atoms < 0) {
    per_point = text.integer("the number of orbitals");
    if (per_point < 1 || per_point > max_frames)
      text.fail("the number of orbitals must be 1 to {}, and is {}", max_frames, per_point);
    for (int64_t i = 0; i < per_point; ++i) text.integer("an orbital's number");
    if (volume.quantity == Quantity::unknown) volume.quantity = Quantity::orbital;
  }
  layout.add_frames(0, per_point);
  read_text_frame(volume, layout, request, text);
  check_end(volume, text);
  return volume;
}

}  // namespace

extern const Format cube_format{"cube", ".cube .cub", nullptr, read_cube};

}  // namespace splinecast::io
