// One line of a text table, as fields and as numbers.
#pragma once

#include <string>

#include "io/tables/point_columns.h"

namespace splinecast::io {

// As a separator, any run of blanks.
constexpr char any_blanks = ' ';

// The text after the sign that makes `line` a comment; empty if it is none.
std::optional<std::string_view> comment_in(std::string_view line);
// Whether `line` holds anything but blanks and separators.
bool has_content(std::string_view line);

// Without blanks or quotes around them, a comment after them, or empty fields at the end.
void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields);
// With a decimal point or a decimal comma.
std::optional<double> field_number(std::string_view field);

struct RowLayout {
  char separator = ',';
  size_t fields = 0;        // in a full row
  bool open_ended = false;  // a row may go on past those fields
  TableColumns columns;
};

class RowParser {
 public:
  explicit RowParser(RowLayout layout) : layout_(std::move(layout)) {}

  // Fills a number for each column. Fails with the cause alone.
  void parse(std::string_view line, double* row);
  // After the last row. Fails where nothing has settled what a comma in a number means.
  void finish() const;

 private:
  // What has been seen of one decimal mark.
  struct Mark {
    bool seen = false;
    bool surely_decimal = false;
    std::string like_thousands;  // the first number in which it could group digits instead
  };

  void check_field_count() const;
  void check_decimal_mark(std::string_view number);

  RowLayout layout_;
  std::vector<std::string_view> fields_;
  Mark point_, comma_;
};

}  // namespace splinecast::io
