#include "document/label_table.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "base/numbers.h"
#include "base/text.h"
#include "base/words.h"
#include "document/text_file.h"
#include "platform/file_guard.h"

namespace splinecast {
namespace {

using LabelRow = std::vector<std::string>;

// A cell in quotes may hold separators, and two quotes there stand for one. Blanks make no empty cells.
LabelRow split_label_row(std::string_view line, char separator) {
  LabelRow cells(1);
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && (quoted || trim(cells.back()).empty()) && !(quoted && line.substr(i, 2) == "\"\"")) {
      quoted = !quoted;
    } else if (!quoted && (separator == ' ' ? is_blank(line[i]) : line[i] == separator)) {
      if (separator != ' ' || !cells.back().empty()) cells.emplace_back();
    } else {
      cells.back() += line[i];
      if (quoted && line[i] == '"') ++i;
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// What follows the first cell separates them all. Tabs may also merely pad columns of words, as in FreeSurfer's table.
LabelRow label_cells(std::string_view line, char separator) {
  if (separator != 0) return split_label_row(line, separator);
  const size_t next = line.find_first_not_of(' ', line.find_first_of(" \t,;"));
  const char found = next != line.npos && std::string_view("\t,;").find(line[next]) != line.npos ? line[next] : ' ';
  LabelRow cells = split_label_row(line, found);
  const auto holds_columns = [](const std::string& cell) {
    return std::ranges::count_if(split_words(cell), [](auto word) { return parse_number(word).has_value(); }) > 1;
  };
  return found == '\t' && std::ranges::any_of(cells, holds_columns) ? split_label_row(line, ' ') : cells;
}

std::optional<Exact> label_number(std::string_view cell) {
  uint64_t large = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), large);
  if (error == std::errc() && end == cell.data() + cell.size()) return large;
  return parse_integer(cell);
}

std::optional<glm::dvec3> hex_colour(std::string_view cell) {
  uint32_t bits = 0;
  if ((cell.size() != 7 && cell.size() != 9) || cell[0] != '#') return std::nullopt;
  if (std::from_chars(cell.data() + 1, cell.data() + 7, bits, 16).ptr != cell.data() + 7) return std::nullopt;
  return glm::dvec3(bits >> 16, bits >> 8 & 255, bits & 255);
}

// Where a header has the label, name, red, green, blue and #rrggbb, of which the label and one more must be there.
std::vector<size_t> label_columns(const LabelRow& header) {
  static constexpr std::string_view titles[] = {"labelvalue value index idx id no number labelid label",
                                                "name labelname label structure region description",
                                                "colorr r red",
                                                "colorg g green",
                                                "colorb b blue",
                                                "color colour hex"};
  LabelRow words;
  for (const std::string& cell : header) {
    words.push_back(lowercase(cell));
    std::erase_if(words.back(), [](char letter) { return letter < 'a' || letter > 'z'; });
  }
  std::vector<size_t> columns;
  for (const std::string_view choices : titles) {
    size_t& column = columns.emplace_back(SIZE_MAX);
    for (const std::string_view title : split_words(choices)) {
      const auto found = std::ranges::find(words, title);
      if (found == words.end()) continue;
      column = found - words.begin();
      found->clear();
      break;
    }
  }
  if (columns[0] == SIZE_MAX || std::ranges::count(columns, SIZE_MAX) == 5) columns.clear();
  return columns;
}

// With no header, the same six cells. The colour comes before the name (ITK-SNAP) or after it (FreeSurfer, Slicer).
LabelRow cells_by_place(LabelRow cells) {
  LabelRow found{cells[0], "", "", "", "", ""};
  cells.erase(cells.begin());
  const auto remark = std::ranges::find_if(cells, [](const std::string& cell) { return cell.starts_with('#'); });
  if (remark != cells.end() && hex_colour(*remark)) found[5] = *remark;
  cells.erase(remark, cells.end());
  std::erase(cells, "");

  const auto is_number = [](const std::string& cell) { return typed_number(cell).has_value(); };
  const size_t leading = std::ranges::find_if_not(cells, is_number) - cells.begin();
  size_t name = 0;
  size_t end = cells.rend() - std::find_if_not(cells.rbegin(), cells.rend(), is_number);
  size_t colour = end;
  if (leading == cells.size() && (leading == 1 || leading == 5)) {
    end = colour = 1;  // the name is a number
  } else if (leading >= 3) {
    name = std::min<size_t>(leading, 6);
    end = cells.size();
    colour = 0;
  }
  for (; name < end; ++name) found[1] += (found[1].empty() ? "" : " ") + cells[name];
  if (colour + 3 <= cells.size()) std::copy_n(&cells[colour], 3, &found[2]);
  return found;
}

void add_label(const LabelRow& cells, LabelTable& table) {
  const auto label = label_number(cells[0]);
  if (!label) fail("{} is not a label's number", excerpt(cells[0]));
  if (!cells[1].empty()) table.names[*label] = printable(cells[1]);
  if (const auto colour = hex_colour(cells[5])) table.colours[*label] = *colour;
  if (cells[2].empty() && cells[3].empty() && cells[4].empty()) return;
  for (int i = 0; i < 3; ++i) table.colours[*label][i] = number_within(cells[2 + i], 0, 255);
}

// A spreadsheet's errors, such as #N/A and #REF!, begin with # too.
bool is_label_remark(std::string_view line) {
  const std::string_view word = split_words(line, ",;\"").front();
  const bool is_error = word != lowercase(word) && word.find_first_of("/!?") != word.npos && word.size() < 8;
  return word.starts_with('#') && !is_error;
}

LabelTable parse_label_table(std::string_view text) {
  LabelTable table;
  std::vector<size_t> columns;
  char separator = 0;  // of the header
  size_t line_number = 0;
  for (const std::string_view line : split_at(text, text.find('\n') == text.npos ? "\r" : "\n")) {
    ++line_number;
    if (split_words(line, ",;\"\x1a").empty() || is_label_remark(line)) continue;
    LabelRow cells = label_cells(line, separator);
    if (cells.empty()) continue;
    if (table.names.empty() && table.colours.empty() && columns.empty() && !label_number(cells[0])) {
      const size_t mark = line.find_first_of("\t,;");
      columns = label_columns(split_label_row(line, mark == line.npos ? ' ' : line[mark]));
      if (!columns.empty()) separator = mark == line.npos ? ' ' : line[mark];
      continue;
    }
    LabelRow chosen = columns.empty() ? cells_by_place(cells) : LabelRow();
    for (const size_t column : columns) chosen.push_back(column < cells.size() ? cells[column] : "");
    about(fmt::format("line {}", line_number), [&] { add_label(chosen, table); });
  }
  if (table.names.empty() && table.colours.empty())
    fail("there are no labels; each row needs a label's number, and then its name or its red, green and blue");
  // Some programs give colours from 0 to 1.
  const auto is_bright = [](const auto& entry) {
    return std::max({entry.second.r, entry.second.g, entry.second.b}) > 1;
  };
  const double full = std::ranges::any_of(table.colours, is_bright) ? 255 : 1;
  for (auto& entry : table.colours) entry.second /= full;
  return table;
}

// 256 bytes of red, then of green and of blue. Empty for any other file.
LabelColours binary_label_colours(const std::filesystem::path& path) {
  constexpr size_t count = 256;
  if (std::error_code ignored; lowercase(path.extension().string()) != ".lut" || file_size(path, ignored) != 3 * count)
    return {};
  declare_input(path);
  std::array<unsigned char, 3 * count> bytes{};
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), bytes.size())) return {};
  if (std::ranges::all_of(
          bytes, [](unsigned char byte) { return byte < 127 && (byte >= ' ' || is_blank(static_cast<char>(byte))); }))
    return {};
  LabelColours colours;
  for (size_t i = 1; i < count; ++i) colours[i] = glm::dvec3(bytes[i], bytes[count + i], bytes[2 * count + i]) / 255.0;
  return colours;
}

LabelTable read_label_text(const std::filesystem::path& path) {
  const auto read = [&] { return parse_label_table(read_small_file(path, ", and no .lut of 768 bytes")); };
  return about(printable(path.string()), read, Error::Kind::failure);
}

}  // namespace

LabelTable read_label_table(const std::filesystem::path& path) {
  const auto beside = [&](const char* extension) { return std::filesystem::path(path).replace_extension(extension); };
  if (const LabelColours colours = binary_label_colours(path); !colours.empty())
    return {exists(beside(".txt")) ? read_label_text(beside(".txt")).names : LabelTable().names, colours};
  LabelTable table = read_label_text(path);
  if (table.colours.empty()) table.colours = binary_label_colours(beside(".lut"));
  return table;
}

}  // namespace splinecast
