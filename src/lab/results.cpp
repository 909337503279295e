#include "lab/results.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/words.h"
#include "document/text_file.h"

namespace splinecast::lab {
namespace {

using Document = nlohmann::ordered_json;
constexpr int run_version = 1;

// What every result has. Its other keys are settings, or else fractional numbers, which are extras.
Document common_fields(const Result& result) {
  return {{"suite", name(result.suite)},
          {"study", result.study},
          {"label", result.label},
          {"backend", name(result.backend)},
          {"filter", name(result.filter)},
          {"fetch", name(result.fetch)},
          {"samples_per_second", result.samples_per_second()},
          {"max_error", result.max_error},
          {"samples", result.samples},
          {"ms", result.ms},
          {"wall_ms", result.wall_ms},
          {"spread", result.spread},
          {"timer", result.wall_timed ? "wall" : "device"}};
}

Document all_fields(const Result& result) {
  Document fields = common_fields(result);
  for (const auto& [key, value] : result.settings) {
    const Document number = Document::parse(value, nullptr, false);
    fields[key] = number.is_number_integer() ? number : Document(value);
  }
  for (const auto& [key, value] : result.extras) fields[key] = value;
  return fields;
}

std::string field_text(const Document& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

Result result_from(const Document& fields) {
  const auto text = [&](const char* key) { return fields.at(key).get<std::string>(); };
  // Release 0.1.0 also timed the packed layout in 16 bits.
  const bool sixteen_bits = text("fetch") == "packed16";
  Result result{.suite = parse_name<Suite>(text("suite"), "suite"),
                .study = text("study"),
                .label = text("label"),
                .backend = parse_name<gpu::Api>(text("backend"), "backend"),
                .filter = parse_name<Filter>(text("filter"), "filter"),
                .fetch = sixteen_bits ? Fetch::packed : parse_name<Fetch>(text("fetch"), "fetch"),
                .samples = fields.at("samples"),
                .ms = fields.at("ms"),
                .wall_ms = fields.at("wall_ms"),
                .spread = fields.at("spread"),
                .wall_timed = text("timer") == "wall",
                .max_error = fields.at("max_error")};
  if (sixteen_bits) result.settings["bits"] = "16";
  const Document common = common_fields(result);
  for (const auto& [key, value] : fields.items()) {
    if (common.contains(key) || value.is_structured()) continue;
    if (value.is_number_float()) {
      result.extras[key] = value;
    } else {
      result.settings[key] = field_text(value);
    }
  }
  return result;
}

std::string csv_cell(const Document& value) { return value.is_string() ? csv_text(value) : value.dump(); }

}  // namespace

std::string Result::setting(const std::string& key) const {
  const auto found = settings.find(key);
  return found == settings.end() ? "" : found->second;
}

std::string Result::series() const {
  return fmt::format("{}{}", title(backend), setting("stage") == "fragment" ? " fragment" : "");
}

bool Result::same_case(const Result& other) const {
  return suite == other.suite && backend == other.backend && filter == other.filter && fetch == other.fetch &&
         settings == other.settings;
}

const Result* Run::find(const Result& other) const {
  const auto found = std::ranges::find_if(results, [&](const Result& it) { return it.same_case(other); });
  return found == results.end() ? nullptr : &*found;
}

std::vector<const Result*> Run::select(Suite suite, const std::function<bool(const Result&)>& test) const {
  std::vector<const Result*> found;
  for (const Result& result : results) {
    if (result.suite == suite && test(result)) found.push_back(&result);
  }
  std::ranges::stable_sort(found, std::greater(), &Result::speed);
  return found;
}

Run start_run(gpu::Device& device, const std::vector<gpu::Api>& backends) {
  Run run{.sharing = std::string(name(device.sharing()))};
  std::string causes;
  for (const gpu::Api api : backends) {
    if (device.has(api)) {
      run.devices[api] = device.backend(api).info();
    } else {
      run.skipped.push_back(device.why_missing(api));
      causes += " " + device.why_missing(api);
    }
  }
  if (run.devices.empty()) fail("there is no device to measure.{}", causes);
  return run;
}

Document to_json(const gpu::DeviceInfo& device) {
  return {{"name", device.name},
          {"vendor", device.vendor},
          {"driver", device.driver},
          {"software", device.software},
          {"doubles", device.doubles},
          {"max_texture_2d", device.max_texture_2d},
          {"max_texture_3d", device.max_texture_3d},
          {"max_buffer", device.max_buffer},
          {"memory", device.memory > 0 ? Document(device.memory) : Document()},
          {"max_group_items", device.max_group_items}};
}

Document to_json(const Run& run) {
  Document document{{"version", run_version}, {"program", SPLINECAST_VERSION}, {"devices", Document::object()},
                    {"sharing", run.sharing}, {"results", Document::array()},  {"skipped", run.skipped}};
  for (const auto& [api, device] : run.devices) document["devices"][std::string(name(api))] = to_json(device);
  for (const Result& result : run.results) document["results"].push_back(all_fields(result));
  return document;
}

Run read_run(const std::filesystem::path& path) {
  const std::string text = about(path.string(), [&] { return read_small_file(path); });
  try {
    const auto shallow = [](int depth, Document::parse_event_t /*event*/, const Document& /*value*/) {
      if (depth > 8) fail("it is nested too deeply");
      return true;
    };
    const Document document = Document::parse(text, shallow);
    if (document.at("version") != run_version) fail("its version is not {}", run_version);
    Run run{.sharing = document.at("sharing")};
    for (const auto& [api, device] : document.at("devices").items()) {
      run.devices[parse_name<gpu::Api>(api, "device")] = {.name = device.at("name"),
                                                          .vendor = device.at("vendor"),
                                                          .driver = device.at("driver"),
                                                          .software = device.at("software")};
    }
    for (const Document& fields : document.at("results")) run.results.push_back(result_from(fields));
    return run;
  } catch (const std::exception& error) {
    fail("{}: not the output of 'splinecast bench --json': {}", path.string(), error.what());
  }
}

std::string to_csv(const Run& run) {
  std::vector<Document> rows;
  std::vector<std::string> columns;
  for (const Result& result : run.results) {
    Document& row = rows.emplace_back(all_fields(result));
    row["device"] = run.devices.at(result.backend).name;
    for (const auto& [key, value] : row.items()) {
      if (std::ranges::find(columns, key) == columns.end()) columns.push_back(key);
    }
  }
  std::string text;
  const auto add_line = [&](const auto& cell_of) {
    for (const std::string& column : columns) text += cell_of(column) + (&column == &columns.back() ? '\n' : ',');
  };
  add_line([](const std::string& column) { return column; });
  for (const Document& row : rows) {
    add_line([&](const std::string& column) { return row.contains(column) ? csv_cell(row[column]) : ""; });
  }
  return text;
}

}  // namespace splinecast::lab
