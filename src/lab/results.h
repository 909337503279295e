// What the benchmarks measure, as plain values, and the forms in which it is saved.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "gpu/device.h"

namespace splinecast::lab {

enum class Suite { classic, sampling, forces, render, baselines, handover };
SPLINECAST_NAMES(Suite, "classic", "sampling", "forces", "render", "baselines", "handover")

// One case on one back end.
struct Result {
  Suite suite = Suite::sampling;
  std::string study;  // the table that it belongs to, within its suite
  std::string label;  // its row there
  gpu::Api backend = gpu::Api::gl;
  Filter filter = Filter::linear;
  Fetch fetch = Fetch::hardware;
  std::map<std::string, std::string> settings;  // all else that defines the case

  double samples = 0;  // in one timed run
  double ms = 0;       // the median run, by the device's timer unless `wall_timed`
  double wall_ms = 0;  // the median run, by the wall clock
  double spread = 0;   // the runs' interquartile range, as a share of the median
  bool wall_timed = false;
  double max_error = 0;  // on unit noise; for a picture, 1 is black against white
  std::map<std::string, double> extras;

  double samples_per_second() const { return ms > 0 ? samples / ms * 1e3 : 0; }
  // Frames are compared by their time, all else by its rate.
  bool is_frame() const { return suite == Suite::render || suite == Suite::baselines || suite == Suite::handover; }
  // Higher is faster.
  double speed() const { return is_frame() ? 1 / ms : samples_per_second(); }
  // Empty where the case has no such setting.
  std::string setting(const std::string& key) const;
  // "OpenGL", "OpenCL" or "OpenGL fragment".
  std::string series() const;
  bool same_case(const Result& other) const;
};

struct Run {
  std::map<gpu::Api, gpu::DeviceInfo> devices;
  std::string sharing = "none";
  std::vector<Result> results;
  std::vector<std::string> skipped;  // what could not be measured, and why

  // The result of the same case as `other`, or null.
  const Result* find(const Result& other) const;
  // Those that pass `test`, fastest first.
  std::vector<const Result*> select(Suite suite, const std::function<bool(const Result&)>& test) const;
};

// With no results yet. Fails with the cause where the device has none of `backends`.
Run start_run(gpu::Device& device, const std::vector<gpu::Api>& backends);

nlohmann::ordered_json to_json(const gpu::DeviceInfo& device);
nlohmann::ordered_json to_json(const Run& run);
// Reads what `to_json` wrote.
Run read_run(const std::filesystem::path& path);
std::string to_csv(const Run& run);

}  // namespace splinecast::lab
