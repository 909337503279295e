#include <nlohmann/json.hpp>

#include "base/error.h"
#include "cli/console.h"
#include "cli/field_results.h"
#include "cli/scene_options.h"
#include "data/meaning.h"
#include "io/tables/point_reader.h"
#include "platform/host_memory.h"

namespace splinecast::cli {
namespace {

io::Digits value_digits(const GridInfo& grid, Filter filter, const Field& field) {
  const Coding& coding = field.geometry().coding;
  if (coding.labels || (filter == Filter::nearest && is_categorical(grid.quantity))) return io::Digits::integer;
  // Each block of a streamed volume has its own coding.
  const bool may_be_wide = field.is_streamed() && width_of(grid.type) > 2 && grid.type != ScalarType::float32;
  return coding.offset != 0 || may_be_wide ? io::Digits::float64 : io::Digits::float32;
}

std::vector<io::OutputColumn> sample_columns(io::Digits value, bool with_forces) {
  constexpr io::Digits single = io::Digits::float32;
  std::vector<io::OutputColumn> columns{{"x"},          {"y"},          {"z"},         {"value", value},
                                        {"gx", single}, {"gy", single}, {"gz", single}};
  if (with_forces) columns.insert(columns.end(), {{"fx", single}, {"fy", single}, {"fz", single}});
  return columns;
}

std::vector<io::TableNumber> sample_rows(const Points& points, std::span<const WideSample> samples,
                                         std::optional<double> charge) {
  std::vector<io::TableNumber> rows;
  rows.reserve(points.count * (charge ? 10 : 7));
  const auto append = [&](glm::dvec3 v) { rows.insert(rows.end(), {v.x, v.y, v.z}); };
  for (size_t i = 0; i < points.count; ++i) {
    append(points[i]);
    rows.push_back(samples[i].value);
    append(samples[i].gradient);
    if (charge) append(-*charge * samples[i].gradient);
  }
  return rows;
}

void run_sample(const Arguments& arguments) {
  const std::optional<double> charge = arguments.number("charge", -HUGE_VAL, HUGE_VAL);
  const int threads = given_threads(arguments);
  check_table_output(arguments);
  Points points;
  points.coordinates = arguments.has("index") ? Coordinates::index : Coordinates::world;

  LoadedField loaded = load_field(arguments, Use::sampling, true);
  const GridInfo grid = loaded.volume;
  const bool is_streamed = loaded.volume.is_streamed();
  Field field = is_streamed
                    ? Field(std::move(loaded.volume), loaded.options)
                    : Field(view_of(loaded.volume, loaded.options.edges, loaded.options.filter), loaded.options);
  loaded.volume = {};
  const auto columns = sample_columns(value_digits(grid, loaded.options.filter, field), charge.has_value());

  size_t count = 0;
  size_t outside = 0;
  size_t not_finite = 0;
  double sample_ms = 0;
  std::optional<ProgressBar> bar(std::in_place, "Sampling");
  ResultTable table(arguments, columns);
  double share_read = 0;
  const Progress progress([&](double share) { bar->progress()(share_read = share); });
  const auto sample_numbers = [&](std::span<const double> numbers) {
    points.doubles = numbers.data();
    points.count = numbers.size() / 3;
    std::vector<WideSample> samples(points.count);
    const Stopwatch clock;
    outside += field.sample(points, {.wide = samples.data()}, threads, progress.part(share_read, share_read));
    sample_ms += clock.ms();
    count += points.count;
    not_finite += std::ranges::count_if(samples, [](const WideSample& sample) { return std::isnan(sample.value); });
    table.write(sample_rows(points, samples, charge));
  };
  // Points in no order take a pass over a streamed volume for each batch, so its batches are joined.
  const size_t most_waiting = is_streamed ? host_memory_bytes() / 1024 : 0;
  std::vector<double> waiting;
  const auto sample_batch = [&](const io::PointBatch& batch) {
    waiting.insert(waiting.end(), batch.numbers.begin(), batch.numbers.end());
    if (waiting.size() / 3 >= most_waiting) sample_numbers(std::exchange(waiting, {}));
  };
  const io::TableKind kind = arguments.has("index") ? io::TableKind::indices : io::TableKind::points;
  const std::vector<std::string> warnings =
      io::read_point_table(*arguments.text("points"), kind, grid, sample_batch, progress);
  if (!waiting.empty()) sample_numbers(waiting);
  bar.reset();

  table.commit(
      field, loaded.options.filter,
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
               {"charge", "Q", "Adds the force on this charge: fx, fy, fz = -Q * gradient."}}),
          run_sample};
}

}  // namespace splinecast::cli
