// A run laid out for reading, the same for the terminal and the page.
#pragma once

#include "lab/results.h"

namespace splinecast::lab {

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;  // the first cell is a label
};

// Columns aligned: labels to the left, all else to the right.
std::string table_text(const Table& table);

// What was not measured, then the findings, with no line end after them.
std::string closing_text(const std::vector<std::string>& skipped, const std::vector<std::string>& sentences);

// One study.
struct Section {
  std::string title;
  std::string note;  // what was measured, in what unit
  std::vector<std::string> labels;
  std::vector<std::string> series;
  std::vector<const Result*> results;

  // Null where that was not measured.
  const Result* find(const std::string& label, const std::string& in_series) const;
  Table table(const Run* before) const;
};

std::vector<Section> sections_of(const Run& run);
// One line for each device.
std::vector<std::string> device_lines(const Run& run);

// Its time or its rate.
std::string speed_text(const Result& result);
std::string error_text(double error);
std::string ms_text(double ms);

}  // namespace splinecast::lab
