#include "io/tables/point_columns.h"

#include <algorithm>
#include <string>

#include "base/error.h"
#include "base/text.h"

namespace splinecast::io {
namespace {

struct KnownColumn {
  std::string_view spellings;  // the strongest claim first
  double missing;
};

constexpr KnownColumn known_columns[] = {
    {"x posx positionx xpos xposition coordx xcoord xcoordinate points0 xu i", 0},
    {"y posy positiony ypos yposition coordy ycoord ycoordinate points1 yu j", 0},
    {"z posz positionz zpos zposition coordz zcoord zcoordinate points2 zu k", 0},
    {"vx velx velocityx xvel xvelocity velocity0", 0},
    {"vy vely velocityy yvel yvelocity velocity1", 0},
    {"vz velz velocityz zvel zvelocity velocity2", 0},
    {"charge q", 1},
    {"mass m", 1},
};

// Letters and digits only, in lower case, without the unit of `X (mm)`, `x [nm]`, `x/m` or `x_mm`.
std::string bare_column_name(std::string_view name) {
  constexpr std::string_view units[] = {"m",        "cm",   "mm", "um", "nm",  "pm", "ang",
                                        "angstrom", "bohr", "au", "kg", "amu", "e",  "c"};
  std::string text = lowercase(trim(name.substr(0, name.find_first_of("([/"))));
  const size_t gap = text.find_last_of("_ ");
  if (gap != std::string::npos && std::ranges::count(units, std::string_view(text).substr(gap + 1)) > 0)
    text.resize(gap);
  std::erase_if(text, [](char letter) { return letter > 0 && !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  return text;
}

}  // namespace

std::string_view column_name(size_t column) {
  const std::string_view spellings = known_columns[column].spellings;
  return spellings.substr(0, spellings.find(' '));
}

double column_default(size_t column) { return known_columns[column].missing; }

ColumnMap columns_by_name(TableKind kind, std::span<const std::string_view> names) {
  std::vector<std::string> bare;
  std::ranges::transform(names, std::back_inserter(bare), bare_column_name);
  ColumnMap map(row_width(kind));
  for (size_t column = 0; column < map.size(); ++column) {
    for (const std::string_view spelling : split_words(known_columns[column].spellings)) {
      const auto found = std::ranges::find(bare, spelling);
      if (found == bare.end()) continue;
      if (std::find(found + 1, bare.end(), spelling) != bare.end())
        fail("two columns are named {}", column_name(column));
      map[column] = found - bare.begin();
      break;
    }
  }
  return map;
}

ColumnMap columns_by_position(TableKind kind, size_t first, size_t count, std::vector<std::string>& warnings) {
  if (count < position_columns) fail("a row has {} number{}, and x, y and z need 3", count, count == 1 ? "" : "s");
  if (kind == TableKind::particles && (count == 4 || count == 5)) {
    fail(
        "{} columns with no names are ambiguous: name them in a header, or give 3, 6, 7 or 8 of x, y, z, vx, vy, vz, "
        "charge, mass",
        count);
  }
  if (kind == TableKind::particles && count == 7)
    warnings.emplace_back(
        "the seventh column has no name and is taken for the charge; in what `trace` writes it is the energy");
  ColumnMap map(row_width(kind));
  for (size_t column = 0; column < std::min(count, map.size()); ++column) map[column] = first + column;
  return map;
}

}  // namespace splinecast::io
