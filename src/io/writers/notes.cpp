#include "io/writers/notes.h"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

namespace splinecast::io {
namespace {

constexpr std::string_view note_prefix = "splinecast_";

// As in `channel 2 0 "DAPI" "GFP"`: the kind, the count, the step in seconds and any names.
std::string axis_note(const FrameAxis& axis) {
  std::ostringstream text;
  text << fmt::format("{} {} {}", axis_kind_names[static_cast<int>(axis.kind)], axis.count, axis.step);
  for (const std::string& each : axis.names) text << ' ' << std::quoted(printable(each));
  return text.str();
}

std::optional<FrameAxis> axis_from_note(const std::string& note) {
  std::istringstream words(note);
  std::string kind_word, count_word, step_word;
  words >> kind_word >> count_word >> step_word;
  const auto kind = find_name(axis_kind_names, kind_word);
  const long long count = parse_integer(count_word).value_or(0);
  const double step = parse_number(step_word).value_or(NAN);
  if (!kind || count < 1 || count > INT32_MAX || !std::isfinite(step)) return std::nullopt;
  FrameAxis axis{.kind = static_cast<FrameAxis::Kind>(*kind), .count = static_cast<int>(count), .step = step};
  for (std::string each; words >> std::quoted(each);) axis.names.push_back(each);
  if (std::ssize(axis.names) != count) axis.names.clear();
  return axis;
}

// A value ends with its line, or where the next note begins.
Notes notes_in(std::string_view text) {
  Notes notes;
  for (size_t start = text.find(note_prefix); start != text.npos;) {
    start += note_prefix.size();
    const size_t next = text.find(note_prefix, start);
    std::string_view note = text.substr(start, next - start);
    note = note.substr(0, note.find_first_of(std::string_view("\r\n\0", 3)));
    if (const size_t sign = note.find(":="); sign != note.npos)
      notes[std::string(note.substr(0, sign))] = printable(trim(note.substr(sign + 2)));
    start = next;
  }
  return notes;
}

}  // namespace

Notes notes_of(const GridInfo& grid) {
  Notes notes;
  if (grid.quantity != Quantity::unknown) notes["quantity"] = name(grid.quantity);
  if (!grid.value_unit.empty()) notes["value_unit"] = printable(grid.value_unit);
  notes["unit"] = printable(grid.unit);
  if (grid.space != Space::none) notes["space"] = name(grid.space);
  if (grid.reference != Reference::unknown) notes["reference"] = std::to_string(static_cast<int>(grid.reference));
  if (grid.periodic) notes["periodic"] = "true";
  if (grid.inverted) notes["inverted"] = "true";
  for (const Interval& each : grid.missing) {
    std::string& ends = notes["missing"];
    ends += fmt::format("{}{} {}", ends.empty() ? "" : " ", each.low, each.high);
  }
  for (size_t i = 0; i < grid.axes.size(); ++i) notes[fmt::format("axis{}", i)] = axis_note(grid.axes[i]);
  return notes;
}

std::string notes_text(const Notes& notes, std::string_view before, std::string_view after) {
  std::string text;
  for (const auto& [key, value] : notes) text += fmt::format("{}{}{}:={}{}", before, note_prefix, key, value, after);
  return text;
}

void read_notes(std::string_view text, GridInfo& grid) {
  Notes notes = notes_in(text);
  if (const auto quantity = find_name(names_of(Quantity{}), notes["quantity"])) {
    grid.quantity = static_cast<Quantity>(*quantity);
    grid.quantity_reason = "the header says so";
  }
  if (const auto space = find_name(names_of(Space{}), notes["space"])) grid.space = static_cast<Space>(*space);
  const long long form_code = parse_integer(notes["reference"]).value_or(0);
  if (form_code > 0 && form_code <= static_cast<int>(Reference::other_template))
    grid.reference = static_cast<Reference>(form_code);
  if (!notes["value_unit"].empty()) grid.value_unit = notes["value_unit"];
  if (!notes["unit"].empty()) grid.unit = notes["unit"];
  grid.periodic |= notes["periodic"] == "true";
  grid.inverted |= notes["inverted"] == "true";

  constexpr size_t most_ends = 32;  // each interval is tested at every voxel
  const auto ends = split_words(notes["missing"]);
  for (size_t i = 0; i + 1 < std::min(ends.size(), most_ends); i += 2) {
    const Interval interval{parse_number(ends[i]).value_or(NAN), parse_number(ends[i + 1]).value_or(NAN)};
    if (interval.low <= interval.high) grid.missing.push_back(interval);
  }

  std::vector<FrameAxis> axes;
  double frames = 1;
  while (const auto axis = axis_from_note(notes[fmt::format("axis{}", axes.size())])) {
    axes.push_back(*axis);
    frames *= axis->count;
  }
  if (!axes.empty() && frames == grid.frames()) grid.axes = axes;
}

}  // namespace splinecast::io
