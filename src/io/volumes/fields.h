#pragma once

#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace splinecast::io {

// The named fields of a text header. Names match in any case, with or without blanks. Errors name the field's line.
class Fields {
 public:
  // `line` is 0 where the header has no lines to count.
  void add(std::string_view name, std::string_view value, size_t line = 0);

  bool has(std::string_view name) const { return find(name) != nullptr; }
  std::string text(std::string_view name, std::string_view absent = "") const;
  std::string require(std::string_view name) const;
  // Empty where the field is absent; otherwise it must hold exactly `count` numbers.
  std::vector<double> numbers(std::string_view name, size_t count) const;
  double number(std::string_view name, double absent) const;
  glm::dvec3 vector(std::string_view name, glm::dvec3 absent) const;
  // Refuses an absent field.
  std::vector<int64_t> integers(std::string_view name, size_t count) const;
  int64_t integer(std::string_view name, int64_t absent) const;

  [[noreturn]] void refuse(std::string_view name, std::string_view cause) const;

 private:
  struct Field {
    std::string value;
    size_t line = 0;
  };
  const Field* find(std::string_view name) const;

  std::map<std::string, Field> fields_;
};

}  // namespace splinecast::io
