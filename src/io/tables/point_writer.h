#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/atomic_file.h"

namespace splinecast::io {

struct OutputColumn {
  std::string_view name;
  bool single = false;  // it has only a float's digits
};

// The shortest text that reads back as `value`.
void append_number(std::string& text, double value, bool single = false);

// A table of numbers that appears whole or not at all, on standard output too.
class PointWriter {
 public:
  enum class Form {
    csv,
    npy,
    json,  // an array of rows
  };

  // With an empty `path`, to standard output.
  PointWriter(const std::string& path, Form form, std::vector<OutputColumn> columns);

  // Whole rows.
  void write(std::span<const double> numbers);
  // `before` and `after` are printed around a table that goes to standard output.
  void commit(std::string_view before = "", std::string_view after = "");

 private:
  void put(std::string_view bytes);
  void append_rows(std::string& text, std::span<const double> numbers, bool first) const;
  std::string npy_start() const;

  Form form_;
  std::vector<OutputColumn> columns_;
  size_t rows_ = 0;
  std::optional<AtomicFile> file_;
  // Standard output waits here: its end in memory, and all before that in a temporary file.
  std::string held_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
};

}  // namespace splinecast::io
