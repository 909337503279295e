#include "cli/field_results.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/scene_options.h"

namespace splinecast::cli {
namespace {

std::string table_path(const Arguments& arguments) {
  const std::string path = arguments.text("output").value_or("");
  return path == "-" ? "" : path;
}

io::PointWriter::Form table_form(const std::string& path, bool json) {
  using Form = io::PointWriter::Form;
  if (path.empty()) return json ? Form::json : Form::csv;
  return lowercase(path).ends_with(".npy") ? Form::npy : Form::csv;
}

}  // namespace

std::vector<Option> with_table_options(std::vector<Option> own) {
  own.push_back(output_option("OUT", "A .npy array, or else CSV. Default: CSV on standard output."));
  own.push_back({"threads", "N", "The most threads that the cpu back end uses. Default: one for each core."});
  own.push_back(json_option());
  return with_field_options(std::move(own));
}

void check_table_output(const Arguments& arguments) {
  constexpr std::string_view other_forms[] = {".gz", ".bz2", ".xz", ".zst", ".zip", ".npz", ".h5", ".parquet", ".xlsx"};
  const std::filesystem::path path = table_path(arguments);
  if (find_name(other_forms, path.extension().string())) {
    fail_usage("-o {}: the table is written as plain CSV or as .npy", path.string());
  }
}

int given_threads(const Arguments& arguments) {
  return static_cast<int>(arguments.integer("threads", 1, 4096).value_or(0));
}

ResultTable::ResultTable(const Arguments& arguments, const std::vector<io::OutputColumn>& columns)
    : json_(arguments.has("json")),
      path_(table_path(arguments)),
      columns_(columns),
      writer_(path_, table_form(path_, json_), columns) {}

void ResultTable::commit(const Field& field, Filter filter, const nlohmann::ordered_json& findings) {
  if (writer_.rounded_integers())
    warn(path_ + ": a .npy table holds doubles, which round whole numbers past 2^53; CSV keeps them");
  if (!json_) return writer_.commit();
  nlohmann::ordered_json report{{"backend", field.backend_name()},
                                {"device", printable(field.device_name())},
                                {"filter", name(filter)},
                                {"fetch", name(field.fetch())}};
  report.update(findings);
  for (const io::OutputColumn& column : columns_) report["columns"].push_back(column.name);
  if (!path_.empty()) {
    writer_.commit();
    report["output"] = path_;
    return print_json(report);
  }
  // The rows may be more than memory holds, so they are spliced in as text.
  const std::string members = report.dump(2);
  writer_.commit(members.substr(0, members.rfind('\n')) + ",\n  \"rows\": ", "\n}\n");
}

}  // namespace splinecast::cli
