#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/field_results.h"
#include "cli/scene_options.h"
#include "data/meaning.h"
#include "io/tables/point_reader.h"
#include "platform/host_memory.h"

namespace splinecast::cli {
namespace {

io::Digits value_digits(const GridInfo& grid, Filter filter, const Field& field) {
  const std::vector<Coding>& codings = field.geometry().codings;
  const bool has_labels = std::ranges::any_of(codings, [](const Coding& it) { return it.labels != nullptr; });
  if (has_labels || (filter == Filter::nearest && is_categorical(grid.quantity))) return io::Digits::integer;
  // Each block of a streamed volume has its own coding.
  const bool may_be_wide = field.is_streamed() && width_of(grid.type) > 2 && grid.type != ScalarType::float32;
  const bool has_offsets = std::ranges::any_of(codings, [](const Coding& it) { return it.offset != 0; });
  return has_offsets || may_be_wide ? io::Digits::float64 : io::Digits::float32;
}

// What each row of the results holds after its point.
struct RowForm {
  std::optional<double> charge;
  bool hessian = false;
  io::Digits value = io::Digits::float32, derivative = io::Digits::float32;
  size_t results = 1;
  bool numbered = false;

  std::vector<io::OutputColumn> columns() const {
    std::vector<io::OutputColumn> columns{{"x"}, {"y"}, {"z"}};
    for (size_t result = 0; result < results; ++result) {
      const auto add = [&](std::string_view names, io::Digits digits) {
        for (const std::string_view name : split_words(names))
          columns.push_back({std::string(name) + (numbered ? std::to_string(result) : ""), digits});
      };
      add("value", value);
      add("gx gy gz", derivative);
      if (charge) add("fx fy fz", derivative);
      if (hessian) add("hxx hxy hxz hyy hyz hzz", derivative);
    }
    return columns;
  }

  std::vector<io::TableNumber> rows(const Points& points, std::span<const WideSample> samples,
                                    std::span<const glm::dmat3> hessians) const {
    std::vector<io::TableNumber> rows;
    rows.reserve(points.count * columns().size());
    const auto append = [&](glm::dvec3 v) { rows.insert(rows.end(), {v.x, v.y, v.z}); };
    for (size_t i = 0; i < samples.size(); ++i) {
      if (i % results == 0) append(points[i / results]);
      rows.push_back(samples[i].value);
      append(samples[i].gradient);
      if (charge) append(-*charge * samples[i].gradient);
      if (!hessian) continue;
      append(hessians[i][0]);
      append({hessians[i][1].y, hessians[i][1].z, hessians[i][2].z});
    }
    return rows;
  }
};

void run_sample(const Arguments& arguments) {
  RowForm form{.charge = arguments.number("charge", -HUGE_VAL, HUGE_VAL), .hessian = arguments.has("hessian")};
  const int threads = given_threads(arguments);
  check_table_output(arguments);
  const io::TableKind kind = arguments.has("index") ? io::TableKind::indices : io::TableKind::points;
  Points points;
  points.coordinates = arguments.has("index") ? Coordinates::index : Coordinates::world;

  LoadedField loaded = load_field(arguments, {.may_stream = true});
  const FieldOptions& options = loaded.options;
  const GridInfo grid = loaded.volume();
  const GivenWeights given_weights(arguments, loaded.components.size());
  const bool is_streamed = loaded.volume().is_streamed();

  // Only the table's header tells whether there are weights.
  std::optional<Field> field;
  std::optional<ResultTable> table;
  const auto begin_table = [&](bool has_weights) {
    if (table) return;
    if (is_streamed) {
      field.emplace(std::move(loaded.volume()), options);
    } else {
      const Labels labels = has_weights ? Labels::rounded : Labels::exact;
      field.emplace(view_of(loaded.components, options.edges, options.filter, labels), options);
    }
    loaded.components = {};
    form.value = value_digits(grid, options.filter, *field);
    if (options.precision == Precision::float64) {
      form.derivative = io::Digits::float64;
      form.value = std::max(form.value, form.derivative);
    }
    form.numbered = arguments.has("components") && !has_weights;
    form.results = form.numbered ? field->geometry().components() : 1;
    table.emplace(arguments, form.columns());
  };
  size_t count = 0;
  size_t outside = 0;
  size_t not_finite = 0;
  double sample_ms = 0;
  std::optional<ProgressBar> bar(std::in_place, "Sampling");
  double share_read = 0;
  const Progress progress([&](double share) { bar->progress()(share_read = share); });
  std::vector<double> waiting, weights;
  const auto sample_waiting = [&] {
    points.doubles = waiting.data();
    points.count = waiting.size() / 3;
    points.weights = weights.empty() ? nullptr : weights.data();
    std::vector<WideSample> samples(points.count * form.results);
    std::vector<glm::dmat3> hessians(form.hessian ? samples.size() : 0);
    const SampleSink sink{.doubles = {.hessians = form.hessian ? hessians.data() : nullptr}, .wide = samples.data()};
    const Stopwatch clock;
    outside += field->sample(points, sink, threads, progress.part(share_read, share_read));
    sample_ms += clock.ms();
    count += points.count;
    for (auto first = samples.begin(); first != samples.end(); first += form.results)
      not_finite += std::any_of(first, first + form.results, [](const WideSample& it) { return std::isnan(it.value); });
    table->write(form.rows(points, samples, hessians));
    waiting.clear();
    weights.clear();
  };
  // Points in no order take a pass over a streamed volume for each batch, so its batches are joined.
  const size_t most_waiting = is_streamed ? host_memory_bytes() / 1024 : 0;
  const auto sample_batch = [&](const io::PointBatch& batch) {
    for (size_t row = 0; row < batch.places.size(); ++row) {
      std::copy_n(&batch.numbers[row * batch.fields.size()], 3, back_inserter(waiting));
      std::ranges::copy(given_weights.of_row(batch, kind, row), back_inserter(weights));
    }
    begin_table(!weights.empty());
    if (waiting.size() / 3 >= most_waiting) sample_waiting();
  };
  const std::vector<std::string> warnings =
      io::read_point_table(*arguments.text("points"), kind, grid, sample_batch, progress, given_weights.columns());
  if (!waiting.empty()) sample_waiting();
  begin_table(arguments.has("weights"));
  bar.reset();

  table->commit(
      *field, options.filter,
      {{"points", count}, {"outside", outside}, {"non_finite", not_finite - outside}, {"sample_ms", sample_ms}});
  for (const std::string& warning : warnings) warn(warning);
  if (outside > 0) {
    warn(fmt::format("{} of {} points lay outside the box, and got nan{}", outside, count,
                     outside == count && !arguments.has("index")
                         ? "; positions are in world coordinates unless --index is given"
                         : ""));
  }
  if (not_finite > outside)
    warn(fmt::format("{} of {} points lay where the data are missing, and got nan", not_finite - outside, count));
}

}  // namespace

Command sample_command() {
  return {"sample", "Give the field's value and gradient at each point of a table", input_positional(),
          with_table_options(
              {input_file({.name = "points",
                           .value = "FILE",
                           .help = "A text table or .npy array of x, y, z in world coordinates; - for standard input.",
                           .required = true}),
               {"index", "", "The points are voxel indices. Gradients stay per world unit."},
               {"hessian", "", "Adds the second derivatives: hxx, hxy, hxz, hyy, hyz, hzz."},
               {"charge", "Q", "Adds the force on this charge: fx, fy, fz = -Q * gradient."}}),
          run_sample};
}

}  // namespace splinecast::cli
