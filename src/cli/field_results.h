// What `sample` and `trace` have in common.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/command.h"
#include "io/tables/point_writer.h"
#include "spline/field.h"

namespace splinecast::cli {

// `own`, then --output, --threads, --json and the field options.
std::vector<Option> with_table_options(std::vector<Option> own);
// Before any work: refuses an --output whose name promises another form.
void check_table_output(const Arguments& arguments);
int given_threads(const Arguments& arguments);

// The table of results, wherever the options send it.
class ResultTable {
 public:
  ResultTable(const Arguments& arguments, const std::vector<io::OutputColumn>& columns);

  void write(std::span<const io::TableNumber> rows) { writer_.write(rows); }
  // With --json, also prints the route and `findings`, and the rows unless they have gone to a file.
  void commit(const Field& field, Filter filter, const nlohmann::ordered_json& findings);

 private:
  bool json_;
  std::string path_;
  std::vector<io::OutputColumn> columns_;
  io::PointWriter writer_;
};

}  // namespace splinecast::cli
