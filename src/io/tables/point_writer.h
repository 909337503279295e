#pragma once

#include <cstdio>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/atomic_file.h"
#include "platform/scratch_file.h"

namespace splinecast::io {

// It holds every double and every integer of 64 bits exactly.
using TableNumber = long double;
static_assert(std::numeric_limits<TableNumber>::digits >= 64);

// How a column's numbers are spelt in text: as briefly as reads back to the same number of this kind.
enum class Digits { float32, float64, integer };

struct OutputColumn {
  std::string name;
  Digits digits = Digits::float64;
};

// A number that the kind cannot hold, such as 1e40 as a float32 or 0.5 as an integer, is spelt as a float64.
void append_number(std::string& text, TableNumber value, Digits digits = Digits::float64);

// A table of numbers that appears whole or not at all, on standard output too.
class PointWriter {
 public:
  enum class Form {
    csv,
    npy,   // of float64
    json,  // an array of rows
  };

  // With an empty `path`, to standard output.
  PointWriter(const std::string& path, Form form, std::vector<OutputColumn> columns);

  // Whole rows.
  void write(std::span<const TableNumber> numbers);
  // `before` and `after` are printed around a table that goes to standard output.
  void commit(std::string_view before = "", std::string_view after = "");
  // Whether an integer was too long for a .npy array.
  bool rounded_integers() const { return rounded_integers_; }

 private:
  void put(std::string_view bytes);
  void append_rows(std::string& text, std::span<const TableNumber> numbers, bool first) const;
  std::string npy_start() const;

  Form form_;
  std::vector<OutputColumn> columns_;
  size_t rows_ = 0;
  bool rounded_integers_ = false;
  std::optional<AtomicFile> file_;
  // Standard output waits here: its end in memory, and all before that in a temporary file.
  std::string held_;
  std::optional<ScratchFile> spool_;
};

}  // namespace splinecast::io
