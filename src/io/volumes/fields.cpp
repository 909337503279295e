#include "io/volumes/fields.h"

#include <cmath>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

std::string field_key(std::string_view name) {
  std::string key = lowercase(name);
  std::erase_if(key, is_blank);
  return key;
}

}  // namespace

void Fields::add(std::string_view name, std::string_view value, size_t line) {
  if (fields_.size() >= max_header_fields) fail("the header has more than the limit of {} fields", max_header_fields);
  fields_[field_key(name)] = {std::string(trim(value)), line};
}

const Fields::Field* Fields::find(std::string_view name) const {
  const auto found = fields_.find(field_key(name));
  return found == fields_.end() ? nullptr : &found->second;
}

std::string Fields::text(std::string_view name, std::string_view absent) const {
  const Field* field = find(name);
  return field ? field->value : std::string(absent);
}

std::string Fields::require(std::string_view name) const {
  if (!has(name)) fail("the header has no \"{}\" field", name);
  return text(name);
}

std::vector<double> Fields::numbers(std::string_view name, size_t count) const {
  std::vector<double> values;
  const Field* field = find(name);
  if (!field) return values;
  for (const std::string_view word : split_words(field->value, "(),")) {
    const auto value = parse_number(word);
    if (!value) refuse(name, "holds something that is not a number");
    values.push_back(*value);
  }
  if (values.size() != count) refuse(name, fmt::format("has {} numbers where {} are due", values.size(), count));
  return values;
}

double Fields::number(std::string_view name, double absent) const { return has(name) ? numbers(name, 1)[0] : absent; }

glm::dvec3 Fields::vector(std::string_view name, glm::dvec3 absent) const {
  const auto values = numbers(name, 3);
  return values.empty() ? absent : glm::dvec3(values[0], values[1], values[2]);
}

std::vector<int64_t> Fields::integers(std::string_view name, size_t count) const {
  require(name);
  std::vector<int64_t> values;
  for (const double value : numbers(name, count)) {
    if (!(std::abs(value) < 0x1p53) || value != std::floor(value)) refuse(name, "must hold whole numbers below 2^53");
    values.push_back(static_cast<int64_t>(value));
  }
  return values;
}

int64_t Fields::integer(std::string_view name, int64_t absent) const {
  return has(name) ? integers(name, 1)[0] : absent;
}

void Fields::refuse(std::string_view name, std::string_view cause) const {
  const Field* field = find(name);
  const std::string place = field && field->line > 0 ? fmt::format("line {}: ", field->line) : "";
  fail("{}{} {} {}", place, name, excerpt(text(name)), cause);
}

}  // namespace splinecast::io
