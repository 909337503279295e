#include "io/tables/point_text.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"

namespace splinecast::io {

PointText::PointText(Stream& stream, TableKind kind, ExtraColumns extra)
    : text_(stream),
      first_lines_(read_first_lines()),
      start_(find_table_start(kind, first_lines_, extra)),
      parser_(start_.layout),
      next_first_line_(start_.first_row) {}

std::optional<TableLine> PointText::line_with_content() {
  while (true) {
    const size_t number = text_.next_line();
    std::optional<std::string> line = text_.line();
    if (!line) return std::nullopt;
    // Files that were joined keep each one's byte-order mark.
    if (line->starts_with("\xEF\xBB\xBF")) line->erase(0, 3);
    if (has_content(*line)) return TableLine{number, std::move(*line)};
  }
}

std::vector<TableLine> PointText::read_first_lines() {
  constexpr size_t most_plain_lines = 200;
  constexpr size_t most_kept_bytes = 1 << 20;
  std::vector<TableLine> lines;
  for (size_t plain = 0, bytes = 0; plain < most_plain_lines && bytes < most_kept_bytes;) {
    std::optional<TableLine> line = line_with_content();
    if (!line) break;
    if (line->text.find('\0') != std::string::npos) {
      text_.fail("this is neither text nor a .npy array; save a spreadsheet as CSV, and text as UTF-8");
    }
    plain += comment_in(line->text) ? 0 : 1;
    bytes += line->text.size();
    lines.push_back(std::move(*line));
  }
  if (lines.empty()) fail("the table is empty");
  if (const std::string_view first = trim(lines[0].text);
      first.starts_with('{') || first.starts_with("[[") || first == "[") {
    fail("this looks like JSON, which is not read: save the table as CSV or as a .npy array");
  }
  return lines;
}

void PointText::finish() {
  parser_.finish();
  constexpr std::string_view summaries[] = {"total", "totals", "sum", "mean", "average"};
  const auto words = split_words(last_row_.text, ",;|:\"");
  if (std::ranges::any_of(words, [&](std::string_view word) { return find_name(summaries, word).has_value(); })) {
    start_.layout.columns.warnings.push_back(
        fmt::format("line {}: {} looks like a summary, and is read as a row all the same; remove it if it is one",
                    last_row_.number, excerpt(last_row_.text)));
  }
}

void PointText::read(PointBatch& batch, size_t most_rows) {
  const size_t width = start_.layout.columns.fields.size();
  batch.place_name = "line";
  batch.places.clear();
  batch.numbers.resize(most_rows * width);
  while (batch.places.size() < most_rows) {
    std::optional<TableLine> line =
        next_first_line_ < first_lines_.size() ? std::move(first_lines_[next_first_line_++]) : line_with_content();
    if (!line) break;
    // Files that were joined repeat their header.
    if (comment_in(line->text) || line->text == start_.header) continue;
    try {
      parser_.parse(line->text, &batch.numbers[batch.places.size() * width]);
    } catch (const Error& error) {
      fail("line {}: {}", line->number, error.what());
    }
    batch.places.push_back(line->number);
    last_row_ = std::move(*line);
    text_.restart_header();
  }
  if (batch.places.empty()) finish();
  batch.numbers.resize(batch.places.size() * width);
}

}  // namespace splinecast::io
