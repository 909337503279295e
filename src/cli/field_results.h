// What `sample`, `trace` and `relax` have in common.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/command.h"
#include "io/tables/point_reader.h"
#include "io/tables/point_writer.h"
#include "spline/field.h"

namespace splinecast::cli {

Option components_option();
// `own`, then --components, --weights, --precision, --output, --threads, --json and the field options.
std::vector<Option> with_table_options(std::vector<Option> own);
// Before any work: refuses an --output whose name promises another form.
void check_table_output(const Arguments& arguments);
int given_threads(const Arguments& arguments);

// The weights of a field's components: the same for all rows by --weights, or a table's columns w0, w1 and so on.
class GivenWeights {
 public:
  GivenWeights(const Arguments& arguments, size_t components);

  // To look for in a table.
  const std::vector<std::string>& columns() const { return columns_; }
  // Empty where there are none.
  std::span<const double> of_row(const io::PointBatch& batch, io::TableKind kind, size_t row) const;

 private:
  std::vector<double> common_;
  std::vector<std::string> columns_;
};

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
