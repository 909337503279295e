#include "cli/field_results.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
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

Option components_option() {
  return {"components", "",
          "Takes all channels of INPUT together, such as a vector's parts or several potentials; or all its times, if "
          "it has no channels."};
}

std::vector<Option> with_table_options(std::vector<Option> own) {
  own.push_back(components_option());
  own.push_back({"weights", "W0,W1,...",
                 "Sums the components with these weights. Columns w0, w1 and so on give each row its own."});
  own.push_back({"precision", "float|double", "Of the spline. Doubles are for the cpu back end. Default: float."});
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

GivenWeights::GivenWeights(const Arguments& arguments, size_t components)
    : common_(arguments.numbers("weights", -HUGE_VAL, HUGE_VAL)) {
  for (size_t c = 0; c < components && arguments.has("components"); ++c) columns_.push_back(fmt::format("w{}", c));
  if (arguments.has("weights") && common_.size() != components) {
    fail_usage("--weights: there are {}, and the field has {} component{}{}", common_.size(), components,
               components == 1 ? "" : "s", arguments.has("components") ? "" : "; add --components");
  }
}

std::span<const double> GivenWeights::of_row(const io::PointBatch& batch, io::TableKind kind, size_t row) const {
  const size_t width = batch.fields.size(), own = io::row_width(kind);
  if (width == own) return common_;
  if (!common_.empty()) fail_usage("the table has its own weights, so leave out --weights");
  return std::span(batch.numbers).subspan(row * width + own, width - own);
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
