#include <nlohmann/json.hpp>

#include "base/words.h"
#include "lab/precision.h"
#include "lab/report.h"
#include "lab/tables.h"

namespace splinecast::lab {
namespace {

// A few roundings of a float between 0.5 and 1.
constexpr double float_roundings = 4 * 0x1p-24;

// With weights that are exact, any more error than float arithmetic makes comes from the values.
bool values_cut_down(const FilterErrors& noise) { return std::max(noise.at_texels, noise.on_axis) > float_roundings; }

nlohmann::ordered_json errors_json(const FilterErrors& errors) {
  return {{"halfway_error", errors.halfway()},
          {"hardware_error", errors.linear_hardware},
          {"float_error", errors.linear_float},
          {"cubic_hardware_error", errors.cubic_hardware},
          {"cubic_float_error", errors.cubic_float},
          {"halfway_edge_error", errors.halfway_edge},
          {"halfway_face_error", errors.halfway_face},
          {"halfway_cell_error", errors.halfway_cell},
          {"texel_error", errors.at_texels},
          {"exact_weight_error", errors.on_axis},
          {"storage_error", errors.storage}};
}

nlohmann::ordered_json format_json(const FormatPrecision& found) {
  nlohmann::ordered_json document{{"weight_levels", found.weights.levels},
                                  {"weight_rounding", name(found.weights.rounding)},
                                  {"values_cut_down", values_cut_down(found.noise)}};
  document.update(errors_json(found.noise));
  if (found.input) document["input"] = errors_json(*found.input);
  return document;
}

const FormatPrecision* in_floats(const std::vector<FormatPrecision>& formats) {
  const auto found = std::ranges::find(formats, gpu::Format::r32f, &FormatPrecision::format);
  return found == formats.end() ? nullptr : &*found;
}

// The fastest of the hardware's reads, or of exact ones.
const Result* fastest_read(const Run& costs, gpu::Api api, Filter filter, bool hardware) {
  const auto reads = costs.select(Suite::sampling, [&](const Result& it) {
    return it.backend == api && it.filter == filter && (it.fetch == Fetch::hardware) == hardware;
  });
  return reads.empty() ? nullptr : reads.front();
}

// One column for each format.
std::string formats_table(const std::vector<FormatPrecision>& formats, bool of_input) {
  Table table{{""}};
  for (const FormatPrecision& found : formats) table.header.emplace_back(name(found.format));
  const auto add_row = [&](const char* label, const auto& text_of) {
    std::vector<std::string>& row = table.rows.emplace_back(1, label);
    for (const FormatPrecision& found : formats) row.emplace_back(text_of(found));
  };
  if (!of_input) {
    add_row("Weight levels", [](const auto& it) {
      return it.weights.levels == weight_probes ? "float" : std::to_string(it.weights.levels);
    });
    add_row("Their rounding", [](const auto& it) { return name(it.weights.rounding); });
    add_row("Values cut down", [](const auto& it) { return values_cut_down(it.noise) ? "yes" : "no"; });
  }
  const std::pair<const char*, double FilterErrors::*> rows[] = {
      {"Error of storing", &FilterErrors::storage},
      {"At a texel", &FilterErrors::at_texels},
      {"With exact weights", &FilterErrors::on_axis},
      {"Half-way along an edge", &FilterErrors::halfway_edge},
      {"Half-way across a face", &FilterErrors::halfway_face},
      {"Half-way through a cell", &FilterErrors::halfway_cell},
      {"Trilinear, hardware", &FilterErrors::linear_hardware},
      {"Trilinear, float weights", &FilterErrors::linear_float},
      {"Cubic, 8 hardware reads", &FilterErrors::cubic_hardware},
      {"Cubic, float weights", &FilterErrors::cubic_float}};
  for (const auto& row : rows) {
    add_row(row.first, [&](const FormatPrecision& it) {
      return !of_input ? error_text(it.noise.*row.second) : it.input ? error_text((*it.input).*row.second) : "-";
    });
  }
  return table_text(table);
}

std::vector<std::string> precision_findings(const Precision& precision) {
  std::vector<std::string> said;
  for (const auto& [api, formats] : precision.backends) {
    const FormatPrecision* floats = in_floats(formats);
    if (!floats) continue;
    const std::string_view series = title(api);
    const FilterErrors& noise = floats->noise;
    const std::string weights = floats->weights.levels == weight_probes
                                    ? fmt::format("are floats (all {} probes differ)", weight_probes)
                                    : fmt::format("have {} levels between two texels", floats->weights.levels);
    said.push_back(fmt::format(
        "{}'s weights {}{}. Filtered R32F errs by up to {}, against {} with float weights; half-way between "
        "grid points it {}.",
        series, weights,
        precision.costs.devices.at(api).software ? ", on a software device that says nothing of any GPU" : "",
        error_text(noise.linear_hardware), error_text(noise.linear_float),
        noise.halfway() <= float_roundings ? fmt::format("is exact but for rounding ({})", error_text(noise.halfway()))
                                           : "errs by " + error_text(noise.halfway())));
    if (floats->input) {
      said.push_back(fmt::format(
          "On {}, hardware filtering in {} errs by up to {:.3g} {} (trilinear) and {:.3g} (cubic).",
          precision.input_name, series, floats->input->linear_hardware,
          precision.input_unit.empty() ? "in its units" : precision.input_unit, floats->input->cubic_hardware));
    }
    for (const Filter filter : {Filter::linear, Filter::cubic}) {
      const Result* hardware = fastest_read(precision.costs, api, filter, true);
      const Result* exact = fastest_read(precision.costs, api, filter, false);
      if (!hardware || !exact) continue;
      said.push_back(fmt::format(
          "An exact {} value in {} takes {:.2f} times the hardware's time ({} samples a second by '{}', against {}).",
          name(filter), series, hardware->samples_per_second() / exact->samples_per_second(), speed_text(*exact),
          name(exact->fetch), speed_text(*hardware)));
    }
  }
  return said;
}

}  // namespace

nlohmann::ordered_json to_json(const Precision& precision) {
  nlohmann::ordered_json backends = nlohmann::ordered_json::object();
  for (const auto& [api, formats] : precision.backends) {
    nlohmann::ordered_json entry{{"device", to_json(precision.costs.devices.at(api))}};
    if (const FormatPrecision* floats = in_floats(formats)) entry.update(format_json(*floats));
    for (const Filter filter : {Filter::linear, Filter::cubic}) {
      for (const bool hardware : {true, false}) {
        const Result* best = fastest_read(precision.costs, api, filter, hardware);
        if (best)
          entry["samples_per_second"][fmt::format("{}_{}", name(filter), hardware ? "hardware" : "float")] =
              best->samples_per_second();
      }
    }
    for (const FormatPrecision& found : formats) entry["formats"][std::string(name(found.format))] = format_json(found);
    backends[std::string(name(api))] = entry;
  }
  return {{"backends", backends},
          {"weight_probes", weight_probes},
          {"skipped", precision.costs.skipped},
          {"findings", precision_findings(precision)}};
}

std::string precision_text(const Precision& precision) {
  std::string text;
  for (const std::string& line : device_lines(precision.costs)) text += wrapped(line, "");
  for (const auto& [api, formats] : precision.backends) {
    const std::string_view series = title(api);
    text += fmt::format("\n{}: the largest errors on unit noise\n{}", series, formats_table(formats, false));
    if (precision.input_name.empty()) continue;
    text += fmt::format("\n{}: the largest errors on {}, in its units\n{}", series, precision.input_name,
                        formats_table(formats, true));
  }
  return text + closing_text(precision.costs.skipped, precision_findings(precision));
}

}  // namespace splinecast::lab
