#include "io/tables/point_columns.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "io/volumes/geometry.h"

namespace splinecast::io {
namespace {

struct KnownColumn {
  std::string_view spellings;  // the strongest claim first
  double missing = 0;
  std::string_view stem;  // another name that contains this may be meant for the column
};

constexpr KnownColumn known_columns[] = {
    {"x posx positionx xpos xposition coordx xcoord xcoordinate points0 xu"},
    {"y posy positiony ypos yposition coordy ycoord ycoordinate points1 yu"},
    {"z posz positionz zpos zposition coordz zcoord zcoordinate points2 zu"},
    {"vx velx velocityx xvel xvelocity velocity0", 0, "veloc"},
    {"vy vely velocityy yvel yvelocity velocity1", 0, "veloc"},
    {"vz velz velocityz zvel zvelocity velocity2", 0, "veloc"},
    {"charge charges q", 1, "charg"},
    {"mass masses m", 1, "mass"},
    {"energy"},
};

// Names that stand for x, y and z only together, and say how they are measured.
struct NamedAxes {
  std::array<std::string_view, position_columns> names;
  std::string_view unit;
  Space space = Space::none;
};

constexpr NamedAxes named_axes[] = {{{"i", "j", "k"}, "voxel"},
                                    {{"voxelx", "voxely", "voxelz"}, "voxel"},
                                    {{"r", "a", "s"}, "", Space::ras},
                                    {{"l", "p", "s"}, "", Space::lps}};

// A name without its unit, and the unit.
std::pair<std::string_view, std::string_view> split_off_unit(std::string_view name) {
  constexpr std::string_view ratios[] = {"m/z", "m/q", "q/m", "mass/charge", "charge/mass"};
  if (find_name(ratios, name)) return {name, ""};
  if (const size_t open = name.find_first_of("([/"); open != std::string_view::npos) {
    const std::string_view unit = name.substr(open + 1);
    return {name.substr(0, open), trim(unit.substr(0, unit.find_last_of(")]")))};
  }
  const size_t gap = name.find_last_of("_ ");
  if (gap == std::string_view::npos) return {name, ""};
  constexpr std::string_view other_units[] = {"au", "kg", "amu", "da", "u", "e", "c"};
  const std::string_view last = name.substr(gap + 1);
  const std::string length = length_unit(last);
  if (metres_per(length) || length == "voxel" || find_name(other_units, last)) return {name.substr(0, gap), last};
  return {name, ""};
}

// Letters and digits only, in lower case, without the units.
std::vector<std::string> bare_names(std::span<const std::string_view> names) {
  std::vector<std::string> bare;
  for (const std::string_view name : names) {
    std::erase_if(bare.emplace_back(lowercase(split_off_unit(name).first)),
                  [](char letter) { return isascii(letter) && !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  }
  return bare;
}

std::optional<size_t> field_named(const std::vector<std::string>& bare, std::string_view spellings) {
  for (const std::string_view spelling : split_words(spellings)) {
    const auto found = std::ranges::find(bare, spelling);
    if (found == bare.end()) continue;
    if (std::ranges::count(bare, spelling) > 1) fail("two columns are named {}", spelling);
    return found - bare.begin();
  }
  return std::nullopt;
}

const NamedAxes* axes_among(const std::vector<std::string>& bare) {
  const auto is_present = [&](std::string_view name) { return std::ranges::count(bare, name) > 0; };
  const auto* found = std::ranges::find_if(
      named_axes, [&](const NamedAxes& axes) { return std::ranges::all_of(axes.names, is_present); });
  return found == std::end(named_axes) ? nullptr : found;
}

// Where a particle's column falls back to its default, a field that is passed over may have been meant for it.
void check_unused_fields(TableColumns& columns, std::span<const std::string_view> names) {
  constexpr std::string_view harmless[] = {"", "id", "index", "label", "name", "element", "energy"};
  const std::vector<std::string> bare = bare_names(names);
  std::vector<std::string_view> unused;
  for (size_t field = 0; field < names.size(); ++field) {
    if (std::ranges::count(columns.fields, field) > 0 || find_name(harmless, bare[field])) continue;
    bool any_default = false;
    for (size_t column = velocity_column; column <= mass_column; ++column) {
      if (columns.fields[column]) continue;
      any_default = true;
      if (bare[field].find(known_columns[column].stem) == std::string::npos) continue;
      fail("the column {} may be meant for {}: name it so, or remove it", excerpt(names[field]),
           column < charge_column ? "vx, vy or vz" : column_name(column));
    }
    if (any_default) unused.push_back(names[field]);
  }
  if (unused.empty()) return;
  columns.warnings.push_back(fmt::format("the columns {} are not used; only x, y, z, vx, vy, vz, charge and mass are",
                                         excerpt(joined(unused, ", "))));
}

}  // namespace

std::string_view column_name(size_t column) {
  const std::string_view spellings = known_columns[column].spellings;
  return spellings.substr(0, spellings.find(' '));
}

double column_default(size_t column) { return known_columns[column].missing; }

std::string unit_in_name(std::string_view name) { return std::string(split_off_unit(name).second); }

bool names_positions(std::span<const std::string_view> names) {
  const std::vector<std::string> bare = bare_names(names);
  const auto is_position = [](const std::string& name) {
    return std::ranges::any_of(std::span(known_columns, position_columns), [&](const KnownColumn& column) {
      return field_named({name}, column.spellings).has_value();
    });
  };
  return std::ranges::count_if(bare, is_position) >= 2 || axes_among(bare) != nullptr;
}

TableColumns columns_by_name(TableKind kind, std::span<const std::string_view> names, ExtraColumns extra) {
  const std::vector<std::string> bare = bare_names(names);
  TableColumns columns{.fields = ColumnMap(row_width(kind))};
  for (size_t column = 0; column < std::min(row_width(kind), energy_column); ++column) {
    columns.fields[column] = field_named(bare, known_columns[column].spellings);
  }
  const NamedAxes* axes = axes_among(bare);
  const bool has_xyz = columns.fields[0] && columns.fields[1] && columns.fields[2];
  if (axes != nullptr && (!has_xyz || (kind == TableKind::indices && axes->unit == "voxel"))) {
    for (size_t axis = 0; axis < position_columns; ++axis) {
      columns.fields[axis] = field_named(bare, axes->names[axis]);
      columns.units[axis] = axes->unit;
    }
    columns.space = axes->space;
  }
  for (size_t column = 0; column < std::min(row_width(kind), columns.units.size()); ++column) {
    const std::optional<size_t> field = columns.fields[column];
    if (field && columns.units[column].empty()) columns.units[column] = unit_in_name(names[*field]);
  }
  if (std::ranges::any_of(extra, [&](const std::string& name) { return field_named(bare, name).has_value(); })) {
    for (const std::string& name : extra) {
      if (!columns.fields.emplace_back(field_named(bare, name)))
        fail("the column {} is missing: give all from {} to {}, or none", name, extra.front(), extra.back());
    }
    columns.extra_names.assign(extra.begin(), extra.end());
  }
  if (kind == TableKind::particles) check_unused_fields(columns, names);
  return columns;
}

TableColumns columns_by_position(TableKind kind, size_t first, size_t count) {
  if (count < position_columns) fail("a row has {} number{}, and x, y and z need 3", count, count == 1 ? "" : "s");
  if (kind == TableKind::particles && (count == 4 || count == 5 || count > row_width(kind))) {
    fail(
        "{} columns with no names are ambiguous: name them in a header, or give 3, 6, 7 or 8 of x, y, z, vx, vy, vz, "
        "charge, mass",
        count);
  }
  TableColumns columns{.fields = ColumnMap(row_width(kind))};
  for (size_t column = 0; column < std::min(count, row_width(kind)); ++column) columns.fields[column] = first + column;
  if (kind == TableKind::particles && (count == 7 || count == 9)) {
    std::rotate(columns.fields.begin() + charge_column, columns.fields.begin() + mass_column, columns.fields.end());
  }
  return columns;
}

bool starts_with_ids(std::span<const double> rows, size_t width) {
  const auto is_whole = [](double number) { return number == std::floor(number); };
  std::set<double> ids;
  bool counts_up = true;
  bool has_fractions = false;  // in what would be y and z
  for (size_t at = 0; at < rows.size(); at += width) {
    if (!is_whole(rows[at]) || rows[at] < 0 || !ids.insert(rows[at]).second) return false;
    counts_up &= at == 0 || rows[at] == rows[at - width] + 1;
    has_fractions |= !is_whole(rows[at + 1]) || !is_whole(rows[at + 2]);
  }
  return ids.size() > 1 ? counts_up || has_fractions : has_fractions && rows[0] <= 1;
}

}  // namespace splinecast::io
