#include "io/tables/point_layout.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "io/volumes/geometry.h"

namespace splinecast::io {
namespace {

// Of two that read a table equally well, the earlier wins.
constexpr char table_separators[] = {';', ',', '\t', '|', any_blanks};

using RowFields = std::vector<std::string_view>;

RowFields fields_of(std::string_view line, char separator) {
  RowFields fields;
  split_fields(line, separator, fields);
  return fields;
}

size_t count_numbers(const RowFields& fields) {
  return std::ranges::count_if(fields, [](std::string_view field) { return field_number(field).has_value(); });
}

template <typename Work>
auto at_line(const TableLine& line, const Work& work) {
  return about(fmt::format("line {}", line.number), work);
}

struct TableHeader {
  size_t line = 0;  // among those given
  RowFields names;
  bool commented = false;
  bool by_blanks = false;
  bool declared = false;  // by `# columns = `, as in Slicer's .fcsv
};

// The value of a comment such as `# key = value` or `# key: value`, where the key is one of the words of `keys`.
std::optional<std::string_view> commented_value(std::string_view line, std::string_view keys) {
  const std::string_view comment = comment_in(line).value_or("");
  const size_t sign = comment.find_first_of("=:");
  if (sign == std::string_view::npos ||
      !find_name(split_words(keys), joined(split_words(comment.substr(0, sign)), ""))) {
    return std::nullopt;
  }
  // A spreadsheet pads the line with separators.
  const std::string_view value = comment.substr(sign + 1);
  return trim(value.substr(0, value.find_last_not_of(",;\"") + 1));
}

// Between blanks, `x (mm)` is split in two.
void rejoin_units(RowFields& names) {
  for (size_t i = names.size(); i-- > 1;) {
    if (!names[i].starts_with('(') && !names[i].starts_with('[')) continue;
    names[i - 1] = {names[i - 1].data(), names[i].data() + names[i].size()};
    names.erase(names.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

// The names on a line that has two or more of x, y and z. It need not be separated as the rows are.
std::optional<TableHeader> header_on(std::span<const TableLine> lines, size_t line, char row_separator) {
  const std::optional<std::string_view> comment = comment_in(lines[line].text);
  std::string_view text = comment.value_or(lines[line].text);
  // As in `# fields: x y z`.
  if (const size_t colon = text.find(": "); comment && colon != std::string_view::npos) text.remove_prefix(colon + 1);
  const std::optional<std::string_view> declared = commented_value(lines[line].text, "columns");
  for (const char separator : {row_separator, ';', ',', '\t', any_blanks}) {
    RowFields names = fields_of(declared.value_or(text), separator);
    if (separator == any_blanks) rejoin_units(names);
    // `x 1 y 2` is not a header.
    if (names_positions(names) && 2 * count_numbers(names) < names.size()) {
      return TableHeader{line, names, comment.has_value(), separator == any_blanks,
                         declared && separator != any_blanks};
    }
  }
  return std::nullopt;
}

// Reads the first lines on the supposition that `separator` stands between fields.
class StartFinder {
 public:
  StartFinder(TableKind kind, std::span<const TableLine> lines, char separator, ExtraColumns extra = {})
      : kind_(kind), lines_(lines), extra_(extra) {
    start_.layout.separator = separator;
  }

  TableStart find() {
    const std::optional<TableHeader> header = find_header();
    if (header) {
      use_names(*header);
    } else {
      use_positions();
    }
    return start_;
  }

 private:
  // None for a comment.
  RowFields row(size_t line) const {
    if (line >= lines_.size() || comment_in(lines_[line].text)) return {};
    return fields_of(lines_[line].text, start_.layout.separator);
  }

  size_t next_row(size_t line) const {
    while (line < lines_.size() && comment_in(lines_[line].text)) ++line;
    return line;
  }

  // The last that stands above the numbers. A plain line counts before a comment.
  std::optional<TableHeader> find_header() const {
    std::optional<TableHeader> best;
    for (size_t line = 0; line < lines_.size(); ++line) {
      const RowFields fields = row(line);
      if (fields.size() >= position_columns && count_numbers(fields) == fields.size()) break;
      const std::optional<TableHeader> header = header_on(lines_, line, start_.layout.separator);
      if (header && (!header->commented || !best || best->commented) && !is_prose(*header)) best = header;
    }
    return best;
  }

  // Whether a line only mentions x, y and z, as in `# positions x y z of the ions`.
  bool is_prose(const TableHeader& header) const {
    const size_t fields = row(next_row(header.line + 1)).size();
    if (header.declared || fields == header.names.size() || fields == 0) return false;
    const bool leads = columns_by_name(TableKind::points, {header.names.data(), 1}).fields[0].has_value();
    return header.commented || (header.by_blanks && !leads && fields == position_columns);
  }

  void use_names(const TableHeader& header) {
    const TableLine& line = lines_[header.line];
    start_.header = line.text;
    start_.layout.fields = header.names.size();
    start_.layout.open_ended = header.declared;  // Slicer 5 writes two more fields than it names
    start_.layout.columns = at_line(line, [&] { return columns_by_name(kind_, header.names, extra_); });
    for (size_t column = 0; column < position_columns; ++column) {
      if (!start_.layout.columns.fields[column]) {
        fail("line {}: the header {} has no column {}", line.number, excerpt(line.text), column_name(column));
      }
    }
    start_.first_row = next_row(header.line + 1);
    if (use_units(row(start_.first_row))) ++start_.first_row;
  }

  // Whether `fields` are a row of units, or a rule under the header.
  bool use_units(const RowFields& fields) {
    if (fields.empty() || count_numbers(fields) > 0) return false;
    TableColumns& columns = start_.layout.columns;
    const auto field = [&](size_t column) {
      const size_t place = columns.fields[column].value_or(fields.size());
      return place < fields.size() ? fields[place] : "";
    };
    if (field(0).find("--") != std::string_view::npos) return true;
    if ((field(0) != field(1) || field(1) != field(2)) && field(0).find_first_of("([") != 0) return false;
    for (size_t column = 0; column < std::min(columns.fields.size(), columns.units.size()); ++column) {
      const std::string_view unit = field(column);
      if (!unit.empty()) columns.units[column] = unit.find_first_of("([") == 0 ? unit_in_name(unit) : unit;
    }
    return true;
  }

  void use_positions() {
    const auto numbers_on = [&](size_t line) { return count_numbers(row(line)); };
    const auto is_row = [&](size_t line) {
      return numbers_on(line) >= 2 && 2 * numbers_on(line) > row(line).size() &&
             lines_[line].text.find('=') == std::string::npos;
    };
    // As `Grid 16 16 16` is, above rows that have no label.
    const auto is_caption = [&](size_t line) {
      const RowFields next = row(next_row(line + 1));
      return !field_number(row(line)[0]) && !next.empty() && next.size() != row(line).size() && field_number(next[0]);
    };
    size_t first = 0;
    while (first < lines_.size() && (!is_row(first) || is_caption(first))) ++first;
    if (first == lines_.size()) fail("no row of x, y and z was found, up to line {}", lines_.back().number);

    // The widest of the first rows sets the width, so that a first row that is short is the one named.
    RowFields model = row(first);
    if (model.size() < position_columns && row(next_row(first + 1)).size() > model.size())
      model = row(next_row(first + 1));
    const size_t labels = model.size() > position_columns && !field_number(model[0]) ? 1 : 0;
    size_t end = model.size();
    while (end > labels + position_columns && !field_number(model[end - 1])) --end;
    start_.layout.fields = model.size();
    start_.layout.columns = at_line(lines_[first], [&] { return columns_by_position(kind_, labels, end - labels); });
    start_.first_row = first;
    for (size_t line = first; line-- > 0;) pass_title(line, model.size());
  }

  void pass_title(size_t index, size_t width) {
    const TableLine& line = lines_[index];
    const RowFields fields = row(index);
    const bool tabular = fields.size() == width && start_.layout.separator != any_blanks;
    if (tabular && count_numbers(fields) > 0) {
      start_.first_row = index;  // a bad row, which the parser will name
    } else if (tabular && width > position_columns) {
      fail("line {}: the header {} does not say which columns are x, y and z; name them so", line.number,
           excerpt(line.text));
    } else if (tabular) {
      std::ranges::transform(fields, start_.layout.columns.units.begin(), unit_in_name);
      start_.layout.columns.warnings.push_back(
          fmt::format("line {}: the columns {} are taken for x, y and z", line.number, excerpt(line.text)));
    } else if (count_numbers(fields) > 0) {
      start_.layout.columns.warnings.push_back(
          fmt::format("line {}: {} is taken for a title", line.number, excerpt(line.text)));
    }
  }

  TableKind kind_;
  std::span<const TableLine> lines_;
  ExtraColumns extra_;
  TableStart start_;
};

// Rows that can be read, and then numbers that can be told apart.
std::pair<size_t, size_t> fitness(TableKind kind, std::span<const TableLine> lines, char separator) {
  std::pair<size_t, size_t> fit;
  for (const TableLine& line : lines) {
    if (!comment_in(line.text)) fit.second += count_numbers(fields_of(line.text, separator));
  }
  try {
    const TableStart start = StartFinder(kind, lines, separator).find();
    RowParser parser(start.layout);
    std::vector<double> row(row_width(kind));
    for (const TableLine& line : lines.subspan(start.first_row)) {
      if (comment_in(line.text)) continue;
      parser.parse(line.text, row.data());
      ++fit.first;
    }
  } catch (const Error&) {
    // If no separator does better, the error comes again.
    return fit;
  }
  return fit;
}

// With no names, a first row or a first column of numbers may be names or ids.
void refuse_ambiguous_numbers(TableKind kind, std::span<const TableLine> lines, const TableStart& start) {
  const size_t x_field = *start.layout.columns.fields[0];
  std::vector<RowFields> rows;
  std::vector<double> positions;
  for (const TableLine& line : lines.subspan(start.first_row)) {
    if (comment_in(line.text)) continue;
    const RowFields& row = rows.emplace_back(fields_of(line.text, start.layout.separator));
    for (size_t field = x_field; field < x_field + position_columns; ++field) {
      const std::optional<double> number = field < row.size() ? field_number(row[field]) : std::nullopt;
      if (!number) return;  // the parser will name this row
      positions.push_back(*number);
    }
  }
  const TableLine& first = lines[start.first_row];
  const std::span numbers = std::span(rows[0]).subspan(x_field);
  const bool numbered = std::ranges::all_of(
      numbers, [&](const std::string_view& field) { return field == std::to_string(&field - numbers.data()); });
  if (numbered && rows.size() > 1 && field_number(rows[1][0])) {
    fail(
        "line {}: {} may be a point, or the column numbers that pandas writes as a header: begin the table with "
        "names, such as x,y,z, above that line or in its place",
        first.number, excerpt(first.text));
  }
  // Six and eight columns are whole particles, and one fewer are not.
  const bool has_spare_column = kind == TableKind::particles
                                    ? start.layout.columns.fields[energy_column] && rows.size() > 1
                                    : numbers.size() > position_columns && field_number(numbers[position_columns]);
  if (has_spare_column && starts_with_ids(positions, position_columns)) {
    fail(
        "line {}: the first number of each row may be its id or its x: name the columns in a header, such as "
        "`id x y z` or `x y z value`",
        first.number);
  }
}

// What the comments above the rows say about the unit and the axes. Slicer's .fcsv names its coordinate system; older
// versions number it, and the oldest have only RAS.
void use_comments(std::span<const TableLine> lines, TableColumns& columns) {
  for (const TableLine& line : lines) {
    const std::string_view unit = commented_value(line.text, "units unit").value_or("");
    const std::string system = lowercase(commented_value(line.text, "coordinatesystem").value_or(""));
    const bool indices = system == "ijk" || system == "2" || length_unit(unit) == "voxel";
    if (columns.units[0].empty() && (indices || metres_per(length_unit(unit)))) {
      std::fill_n(columns.units.begin(), position_columns, indices ? "voxel" : unit);
    }
    if (system == "ras" || system == "0" || line.text.starts_with("# Fiducial List file")) columns.space = Space::ras;
    if (system == "lps" || system == "1") columns.space = Space::lps;
  }
}

}  // namespace

TableStart find_table_start(TableKind kind, std::span<const TableLine> lines, ExtraColumns extra) {
  char best = table_separators[0];
  std::pair<size_t, size_t> best_fit;
  for (const char separator : table_separators) {
    const std::pair<size_t, size_t> fit = fitness(kind, lines, separator);
    // Blanks are also inside labels, where they may set free a number that is no column.
    const bool only_more_numbers = fit.first > 0 && fit.first == best_fit.first;
    if (fit > best_fit && !only_more_numbers) std::tie(best, best_fit) = std::pair(separator, fit);
  }
  TableStart start = StartFinder(kind, lines, best, extra).find();
  if (start.header.empty()) refuse_ambiguous_numbers(kind, lines, start);
  use_comments(lines.first(start.first_row), start.layout.columns);
  return start;
}

}  // namespace splinecast::io
