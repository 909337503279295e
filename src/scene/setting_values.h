// The types of a Scene's fields, from typed text and to JSON.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "scene/settings.h"
#include "scene/transfer.h"

namespace splinecast::setting_values {

using Json = nlohmann::ordered_json;

struct Limits {
  double low = -INFINITY;
  double high = INFINITY;
};
// What is left of a double's range in a kernel's floats, with room for squares of lengths.
constexpr Limits any_float{-1e30, 1e30};
constexpr Limits positive{1e-30, 1e30};
constexpr Limits not_negative{0, 1e30};
// The host rescales the volume's values for the kernels, so these may have most of a double's range.
constexpr Limits any_value{-largest_value, largest_value};
constexpr Limits zero_to_one{0, 1};

inline bool is_none(std::string_view text) { return trim(text).empty() || lowercase(trim(text)) == "none"; }

// With commas or blanks between them, or semicolons, which allow decimal commas.
inline std::vector<std::string_view> list_items(std::string_view text, std::string_view separators = ",()[]") {
  return split_words(text, text.find(';') == text.npos ? separators : ";()[]");
}

// Each type of field has a pair: `read_value` reads typed text, and `json_of` makes JSON.

inline void read_value(std::string_view text, Limits limits, double& field) {
  field = number_within(text, limits.low, limits.high);
}
inline void read_value(std::string_view text, Limits limits, int& field) {
  field = static_cast<int>(integer_within(text, limits.low, limits.high));
}
inline void read_value(std::string_view text, Limits limits, size_t& field) {
  field = integer_within(text, limits.low, limits.high);
}
inline void read_value(std::string_view text, Limits /*limits*/, std::string& field) { field = text; }

inline void read_value(std::string_view text, Limits /*limits*/, bool& field) {
  const auto state = typed_switch(text);
  if (!state) fail_usage("{} is neither on nor off", excerpt(text));
  field = *state;
}

template <typename Enum>
  requires std::is_enum_v<Enum>
void read_value(std::string_view text, Limits /*limits*/, Enum& field) {
  const auto index = find_name(names_of(field), british_spelling(trim(text)));
  if (!index) fail_usage("{} is not one of {}", excerpt(text), joined(names_of(field), ", "));
  field = static_cast<Enum>(*index);
}

template <int N, typename Number>
void read_value(std::string_view text, Limits limits, glm::vec<N, Number>& field) {
  const auto items = list_items(text, std::is_integral_v<Number> ? ",xX()[]" : ",()[]");
  if (items.size() != N) fail_usage("{} has {} numbers, and needs {}", excerpt(text), items.size(), N);
  for (int i = 0; i < N; ++i) read_value(items[i], limits, field[i]);
}

// Labels of 64 bits are more than a double holds.
inline void read_value(std::string_view text, Limits limits, Exact& field) {
  const std::string_view word = trim(text);
  const bool negative = word.starts_with('-');
  uint64_t size = 0;
  const auto [end, error] = std::from_chars(word.data() + negative, word.data() + word.size(), size);
  const std::string_view rest = word.substr(end - word.data());
  const bool is_whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == rest.npos);
  field = error == std::errc() && is_whole ? (negative ? -1 : 1) * static_cast<Exact>(size)
                                           : number_within(text, limits.low, limits.high);
}

template <typename Number>
  requires std::is_floating_point_v<Number>
void read_value(std::string_view text, Limits limits, std::vector<Number>& field) {
  field.clear();
  if (is_none(text)) return;
  for (const std::string_view item : list_items(text)) read_value(item, limits, field.emplace_back());
}

// By rows. The fourth may be left out.
inline void read_value(std::string_view text, Limits limits, glm::dmat4& matrix) {
  const auto items = split_words(text, ",;()[]");
  if (items.size() != 12 && items.size() != 16)
    fail_usage("{} has {} numbers, and needs 12", excerpt(text), items.size());
  matrix = glm::dmat4(1);
  for (int i = 0; i < 12; ++i) read_value(items[i], limits, matrix[i % 4][i / 4]);
  check_matrix(matrix);
}

inline std::vector<double> six_numbers(std::string_view text, Limits limits) {
  std::vector<double> numbers;
  read_value(text, limits, numbers);
  if (numbers.size() != 6) fail_usage("{} has {} numbers, and needs 6", excerpt(text), numbers.size());
  return numbers;
}

inline void read_value(std::string_view text, Limits limits, std::vector<glm::dvec4>& planes) {
  planes.clear();
  for (const std::string_view item : split_at(text, ";")) {
    if (is_none(item)) continue;
    read_value(item, limits, planes.emplace_back());
    if (glm::dvec3(planes.back()) == glm::dvec3(0)) fail_usage("the normal of {} is zero", excerpt(item));
  }
}

inline void read_value(std::string_view text, Limits limits, Edges& edges) {
  const auto items = list_items(text);
  if (items.size() != 1 && items.size() != 3) fail_usage("{}: give one edge, or one for each axis", excerpt(text));
  for (size_t axis = 0; axis < 3; ++axis) read_value(items[axis % items.size()], limits, edges[axis]);
}

inline void read_value(std::string_view text, Limits limits, Crop& crop) {
  const std::vector<double> ends = six_numbers(text, limits);
  crop = {{ends[0], ends[2], ends[4]}, {ends[1], ends[3], ends[5]}};
  for (int axis = 0; axis < 3; ++axis) {
    if (crop.low[axis] >= crop.high[axis]) fail_usage("nothing lies from {} to {}", crop.low[axis], crop.high[axis]);
  }
}

inline void read_value(std::string_view text, Limits limits, Segment& line) {
  const std::vector<double> ends = six_numbers(text, limits);
  line = {{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}};
}

inline void read_value(std::string_view text, Limits limits, WindowLevel& field) {
  std::string word = lowercase(trim(text));
  std::ranges::replace_if(word, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  if (const auto index = find_name(window_names, word)) {
    field = named_windows[*index];
    return;
  }
  const auto items = list_items(text, ",/()[]");
  if (items.size() != 2)
    fail_usage("{} is not a width and a level, or one of {}", excerpt(text), joined(window_names, ", "));
  field = {number_within(items[0], limits.low, limits.high), number_within(items[1], limits.low, limits.high)};
  if (!(field.low() < field.high())) fail_usage("the width of {} must be above 0", excerpt(text));
}

// Each is NAME:X,Y,Z,... or its numbers alone, which then get `noun` and their number for a name.
inline std::vector<Measurement> typed_measurements(std::string_view text, size_t points, std::string_view noun) {
  std::vector<Measurement> list;
  for (const std::string_view item : split_at(text, ";")) {
    if (is_none(item)) continue;
    const size_t colon = item.rfind(':');
    std::vector<double> numbers;
    read_value(item.substr(colon + 1), any_float, numbers);
    if (numbers.size() != 3 * points)
      fail_usage("{} has {} numbers, and needs {}", excerpt(item), numbers.size(), 3 * points);
    const std::string_view named = trim(item.substr(0, colon == item.npos ? 0 : colon));
    Measurement& each =
        list.emplace_back(Measurement{named.empty() ? fmt::format("{} {}", noun, list.size() + 1) : printable(named)});
    for (size_t i = 0; i < numbers.size(); i += 3) each.points.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
  }
  return list;
}

// Presets and files wait for make_scene, which has the volume.
inline void read_value(std::string_view text, Limits /*limits*/, std::vector<Knot>& knots) {
  if (transfer_form(text) == TransferForm::knots) knots = parse_knots(text);
}

template <typename Value>
void read_value(std::string_view text, Limits limits, std::optional<Value>& field) {
  if (lowercase(trim(text)) == "none") return field.reset();
  read_value(text, limits, field.emplace());
}

template <typename Number>
  requires std::is_arithmetic_v<Number>
Json json_of(Number field) {
  return field;
}

template <typename Enum>
  requires std::is_enum_v<Enum>
Json json_of(Enum field) {
  return name(field);
}

template <int N, typename Number>
Json json_of(const glm::vec<N, Number>& field) {
  return std::vector<Number>(&field.x, &field.x + N);
}

inline Json json_of(Exact label) {
  if (label != std::rint(label) || label < -0x1p63L || label >= 0x1p64L) return static_cast<double>(label);
  return label < 0 ? Json(static_cast<int64_t>(label)) : Json(static_cast<uint64_t>(label));
}
inline Json json_of(const glm::dmat4& matrix) {
  const auto rows = rows_of(matrix);
  return std::vector(rows.begin(), rows.begin() + 3);
}
inline Json json_of(const std::string& field) { return field.empty() ? Json() : Json(field); }
inline Json json_of(const Knot& knot) { return {knot.value, knot.rgba.r, knot.rgba.g, knot.rgba.b, knot.rgba.a}; }
inline Json json_of(const Crop& crop) {
  return {crop.low.x, crop.high.x, crop.low.y, crop.high.y, crop.low.z, crop.high.z};
}
inline Json json_of(const Segment& line) {
  return {line.from.x, line.from.y, line.from.z, line.to.x, line.to.y, line.to.z};
}

inline Json json_of(const WindowLevel& field) { return {field.window, field.level}; }
inline Json json_of(const Measurement& measurement) {
  std::string text = measurement.name + ":";
  for (const glm::dvec3& point : measurement.points) text += fmt::format(" {},{},{},", point.x, point.y, point.z);
  return text.substr(0, text.size() - 1);
}

inline Json json_of(const Edges& edges) {
  if (std::ranges::count(edges, edges[0]) == 3) return json_of(edges[0]);
  return edge_names(edges);
}

template <typename Item>
Json json_of(const std::vector<Item>& items) {
  Json list;
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

template <typename Value>
Json json_of(const std::optional<Value>& field) {
  return field ? json_of(*field) : Json();
}

constexpr std::string_view colour_names[] = {"red",    "green", "blue",  "cyan",  "magenta", "yellow", "orange",
                                             "purple", "pink",  "brown", "white", "grey",    "black"};

// Also a name, or `#rrggbb`. The first six are the pure colours of a microscope's channels.
inline glm::dvec3 typed_colour(std::string_view text) {
  constexpr glm::dvec3 named[] = {{1, 0, 0}, {0, 1, 0},       {0, 0, 1},       {0, 1, 1},      {1, 0, 1},
                                  {1, 1, 0}, {1, 0.55, 0},    {0.6, 0.2, 0.8}, {1, 0.6, 0.75}, {0.6, 0.35, 0.15},
                                  {1, 1, 1}, {0.5, 0.5, 0.5}, {0, 0, 0}};
  const std::string word = british_spelling(trim(text));
  if (const auto index = find_name(colour_names, word)) return named[*index];
  unsigned bits = 0;
  if (word.size() == 7 && word[0] == '#' && std::from_chars(&word[1], &word[7], bits, 16).ptr == &word[7]) {
    return glm::dvec3(bits >> 16, (bits >> 8) & 255, bits & 255) / 255.0;
  }
  if (list_items(text).size() == 1)
    fail_usage("{} is not R,G,B, #rrggbb or one of {}", excerpt(text), joined(colour_names, ", "));
  glm::dvec3 colour;
  read_value(text, zero_to_one, colour);
  return colour;
}

// A count of bytes, with or without K, M, G or T, which go up by 1024.
inline size_t typed_bytes(std::string_view text) {
  const std::string word = lowercase(text);
  const size_t suffix = std::min(word.find_first_of("kmgtb"), word.size());
  const std::string_view unit = trim(std::string_view(word).substr(suffix));
  const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  if (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib") fail_usage("{} is not a size", excerpt(text));
  const double bytes = number_within(word.substr(0, suffix), 0, 1e15) * std::pow(1024, power);
  if (bytes > 0 && bytes < 1024) fail_usage("{} is under a kilobyte; give a unit, as in 512M or 2G", excerpt(text));
  return static_cast<size_t>(std::min(bytes, 0x1p52));
}

}  // namespace splinecast::setting_values
