// Transfer functions as people type and save them.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "base/words.h"
#include "scene/json_text.h"
#include "scene/scene_json.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

using Cells = std::vector<std::string_view>;

bool starts_with_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\"'[(,;"), text.size()));
  double ignored = 0;
  const char* last = text.data() + text.size();
  const char* end = scan_number(text.data(), last, ignored);
  return end && (end == last || std::string_view(" \t:,;\"").find(*end) != text.npos);
}

Knot knot_from(const Cells& cells) {
  if (cells.size() != 5) fail_usage("it has {} numbers, and needs 5: value:r,g,b,a", cells.size());
  // No colour runs to thousands, so a comma in one settles what a comma means in this row.
  const bool decimal_commas =
      std::any_of(cells.begin() + 1, cells.end(), [](auto cell) { return cell.find(',') != cell.npos; });
  const auto number = [&](size_t i) {
    const auto plain = decimal_commas ? parse_number(cells[i], ',') : std::nullopt;
    return plain && std::abs(*plain) <= largest_value ? *plain : number_within(cells[i], -largest_value, largest_value);
  };
  return {number(0), {number(1), number(2), number(3), number(4)}};
}

void append_typed_knots(std::string_view text, std::vector<Knot>& knots) {
  for (const std::string_view typed : split_at(text, ";\n")) {
    const Cells cells = split_words(typed, ":,()[]\"'");
    if (!cells.empty()) knots.push_back(about("the knot " + excerpt(typed), [&] { return knot_from(cells); }));
  }
}

// Tabs, semicolons and quotes allow decimal commas.
Cells cells_of_row(std::string_view row) {
  const size_t strong = row.find_first_of("\t;|");
  if (strong == row.npos && row.find(',') == row.npos) return split_words(row, "\"");
  if (strong == row.npos && row.find_first_of("\".") == row.npos && split_words(row).size() == 5 &&
      row.find(", ") == row.npos) {
    return split_words(row);
  }
  const char separator = strong == row.npos ? ',' : row[strong];
  Cells cells;
  bool quoted = false;
  for (size_t start = 0, i = 0; i <= row.size(); ++i) {
    if (i < row.size() && row[i] == '"') quoted = !quoted;
    if (i < row.size() && (quoted || row[i] != separator)) continue;
    std::string_view cell = trim(row.substr(start, i - start));
    if (cell.size() >= 2 && cell.front() == '"') cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    start = i + 1;
  }
  return cells;
}

// Where a header has value, r, g, b and a; empty for a row that is no header.
std::vector<size_t> named_columns(const Cells& cells) {
  static constexpr std::string_view names[] = {"value",  "r",   "g",     "b",    "a",      //
                                               "scalar", "red", "green", "blue", "alpha",  //
                                               "x",      "r",   "g",     "b",    "opacity"};
  std::vector<size_t> columns(5, cells.size());
  for (size_t i = cells.size(); i-- > 0;) {
    const Cells words = split_words(cells[i], "#([");
    if (const auto name = words.empty() ? std::nullopt : find_name(names, words[0])) columns[*name % 5] = i;
  }
  // The value's column may be called anything, if it is the only one left.
  for (size_t i = 0; i < 5 && cells.size() == 5 && columns[0] == 5; ++i) {
    if (std::ranges::count(columns, i) == 0) columns[0] = i;
  }
  if (std::ranges::count(columns, cells.size()) > 0) columns.clear();
  return columns;
}

// A spreadsheet's errors begin with # too, and must not pass for comments.
std::string_view without_comment(std::string_view row) {
  const std::string_view comment = row.substr(std::min({row.find('#'), row.find("//"), row.size()}));
  const std::string_view word = comment.substr(0, comment.find_first_of(" \t,;\""));
  const bool is_error =
      word.size() > 3 && word[0] == '#' && word != lowercase(word) && word.find_first_of("/!?") != word.npos;
  return is_error ? row : row.substr(0, row.size() - comment.size());
}

std::vector<Knot> knots_of_table(std::string_view text) {
  std::vector<Knot> knots;
  std::vector<size_t> columns;
  size_t line = 0;
  for (size_t end = 0; end != text.npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of("\r\n");
    const std::string_view whole = text.substr(0, end);
    if (end != text.npos && text.substr(end, 2) == "\r\n") ++end;
    const std::string_view row = without_comment(whole);
    about(fmt::format("line {}", ++line), [&] {
      if (knots.empty() && columns.empty()) {
        columns = named_columns(cells_of_row(whole.substr(whole.starts_with('#') ? 1 : 0)));
        if (!columns.empty()) return;
      }
      if (split_words(row, ",;\"").empty()) return;
      if (columns.empty() && starts_with_number(row) && row.find(':') != row.npos)
        return append_typed_knots(row, knots);

      const Cells all = cells_of_row(row);
      Cells cells;
      for (const size_t column : columns) cells.push_back(column < all.size() ? all[column] : "");
      if (columns.empty()) std::ranges::copy_if(all, back_inserter(cells), [](auto cell) { return !cell.empty(); });
      const bool is_title =
          knots.empty() && std::ranges::count_if(all, [](auto cell) { return typed_number(cell).has_value(); }) < 3;
      if (!is_title) knots.push_back(knot_from(cells));
    });
  }
  check_knots(knots);
  return knots;
}

}  // namespace

std::vector<Knot> parse_knots(std::string_view text) {
  std::vector<Knot> knots;
  append_typed_knots(text, knots);
  check_knots(knots);
  return knots;
}

TransferForm transfer_form(std::string_view text) {
  if (find_name(preset_names(), trim(text))) return TransferForm::preset;
  std::error_code ignored;
  if (std::filesystem::exists(text, ignored)) return TransferForm::file;
  if (text.find_first_of(":,;") != text.npos && text.find('/') == text.npos) return TransferForm::knots;
  if (text.find_first_of("./") != text.npos) return TransferForm::file;
  fail_usage("{} is not a file, knots or a preset ({})", excerpt(text), joined(preset_names(), ", "));
}

Transfer parse_transfer_table(std::string_view text) { return {knots_of_table(text)}; }

Transfer parse_transfer_json(std::string_view text) {
  Transfer transfer = applied(parse_scene(text)).scene.first().transfer;
  if (transfer.knots.empty()) fail("it has no \"transfer\" with a list of knots");
  return transfer;
}

std::string transfer_json(const Transfer& transfer) {
  Setup setup;
  setup.scene.first().transfer = transfer;
  nlohmann::ordered_json document;
  for (const char* key : {"opacity-length", "transfer"}) document[key] = setting(key).write(setup, 0);
  if (transfer.label_colours) document["label-colours"] = true;
  return versioned_text(document, 1);
}

}  // namespace splinecast
