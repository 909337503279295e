#include "io/tables/point_rows.h"

#include <algorithm>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

namespace splinecast::io {
namespace {

// Just past the quote that closes the one at the front of `text`; 0 if there is no such pair.
size_t quoted_length(std::string_view text) {
  if (!text.starts_with('"')) return 0;
  size_t at = 1;
  while ((at = text.find('"', at)) != std::string_view::npos && text.substr(at).starts_with("\"\"")) at += 2;
  return at == std::string_view::npos ? 0 : at + 1;
}

// A # or ! after a number, and not inside a label, begins a comment.
size_t trailing_comment(std::string_view field) {
  const auto sign = std::ranges::find_if(field, [](char letter) { return letter == '#' || letter == '!'; });
  if (sign == field.end()) return std::string_view::npos;
  const size_t at = sign - field.begin();
  return field_number(trim(field.substr(0, at))) ? at : std::string_view::npos;
}

// As `1,234` and `12.500` are.
bool could_be_thousands(std::string_view number, size_t mark) {
  const size_t start = number.find_first_of("0123456789");
  return start < mark && mark - start <= 3 && number[start] != '0' && number.size() == mark + 4 &&
         std::all_of(number.begin() + mark + 1, number.end(), is_digit);
}

}  // namespace

std::optional<std::string_view> comment_in(std::string_view line) {
  line = trim(line);
  // A spreadsheet's errors, such as #N/A and #DIV/0!, are bad cells.
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t "));
  const bool capitals = cell.size() > 3 && cell[0] == '#' && cell[1] >= 'A' && cell[1] <= 'Z';
  if (capitals && cell.size() < line.size() && (cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?')))
    return std::nullopt;
  for (const std::string_view sign : {"#", "\"#", "%", "!", "//", "```"}) {
    if (line.starts_with(sign)) return line.substr(std::min(line.find_first_not_of(sign), line.size()));
  }
  return std::nullopt;
}

bool has_content(std::string_view line) { return line.find_first_not_of(" \t\f\v,;|\"") != std::string_view::npos; }

void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
  const bool by_blanks = separator == any_blanks;
  fields.clear();
  for (bool more = true; more;) {
    while (!line.empty() && is_blank(line[0]) && (by_blanks || line[0] != separator)) line.remove_prefix(1);
    if (by_blanks && (line.starts_with('#') || line.starts_with('!'))) break;
    const size_t quoted = quoted_length(line);
    const size_t end = std::find_if(line.begin() + quoted, line.end(),
                                    [&](char letter) { return by_blanks ? is_blank(letter) : letter == separator; }) -
                       line.begin();
    std::string_view field = trim(line.substr(0, end));
    more = end < line.size();
    if (quoted > 0 && quoted == field.size()) {
      field = trim(field.substr(1, quoted - 2));
    } else if (const size_t comment = trailing_comment(field); comment != std::string_view::npos) {
      field = trim(field.substr(0, comment));
      more = false;
    }
    fields.push_back(field);
    if (more) line.remove_prefix(end + 1);
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

std::optional<double> field_number(std::string_view field) {
  if (const auto value = parse_number(field)) return value;
  return field.ends_with(',') ? std::nullopt : parse_number(field, ',');
}

void RowParser::parse(std::string_view line, double* row) {
  split_fields(line, layout_.separator, fields_);
  check_field_count();
  for (size_t column = 0; column < layout_.columns.fields.size(); ++column) {
    const std::optional<size_t> place = layout_.columns.fields[column];
    if (!place) {
      row[column] = column_default(column);
      continue;
    }
    const auto name = [&]() -> std::string_view {
      const std::vector<std::string>& extra = layout_.columns.extra_names;
      const size_t own = layout_.columns.fields.size() - extra.size();
      return column < own ? column_name(column) : extra[column - own];
    };
    if (*place >= fields_.size() || fields_[*place].empty()) fail("{} is missing", name());
    const std::optional<double> value = field_number(fields_[*place]);
    if (!value) fail("{} is {}, which is not a number", name(), excerpt(fields_[*place]));
    check_decimal_mark(fields_[*place]);
    row[column] = *value;
  }
}

void RowParser::finish() const {
  // Where commas separate fields, spreadsheets quote thousands and decimals alike.
  if (layout_.separator != ',' || !comma_.seen || comma_.surely_decimal) return;
  fail(
      "the comma in {} may mark decimals or thousands: save the table with decimal points, and no thousands separators",
      excerpt(comma_.like_thousands));
}

void RowParser::check_field_count() const {
  // Between blanks, nothing shows which field a short row lacks. Surplus text is a note; a surplus number is not.
  const bool too_few = layout_.separator == any_blanks && fields_.size() < layout_.fields;
  const bool too_many = !layout_.open_ended && fields_.size() > layout_.fields && field_number(fields_[layout_.fields]);
  if (!too_few && !too_many) return;
  fail("the row has {} fields, and the table has {}{}", fields_.size(), layout_.fields,
       too_many && layout_.separator == ',' ? "; a comma inside a number needs quotes, or semicolons between fields"
                                            : "");
}

void RowParser::check_decimal_mark(std::string_view number) {
  const auto sign = std::ranges::find_if(number, [](char letter) { return letter == '.' || letter == ','; });
  if (sign == number.end()) return;
  Mark& mark = *sign == '.' ? point_ : comma_;
  mark.seen = true;
  const bool could_group = could_be_thousands(number, sign - number.begin());
  mark.surely_decimal |= !could_group;
  if (could_group && mark.like_thousands.empty()) mark.like_thousands = number;
  const std::string& doubtful = comma_.like_thousands.empty() ? point_.like_thousands : comma_.like_thousands;
  if (point_.seen && comma_.seen && !doubtful.empty()) {
    fail(
        "the table has both decimal points and decimal commas, so {} is ambiguous: save it with one kind, and no "
        "thousands separators",
        excerpt(doubtful));
  }
}

}  // namespace splinecast::io
