#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "lab/bench.h"
#include "lab/sampling_work.h"

namespace splinecast::lab {
namespace {

struct Study {
  std::string name;  // the factor that it varies
  Choices choices;
};

// One factor at a time, for each method that the factor matters to.
std::vector<Study> full_studies(bool software) {
  const std::string fetches = "hardware,texture,buffer,packed";
  const std::string formats = "r8,r16,r16f,r32f,rgba32f";
  const std::string grids = software ? "16,64,160" : "32,64,128,256,384";
  return {
      {"fetch", {{"filter", "cubic"}, {"compute", "gradient,value"}, {"fetch", fetches}}},
      {"fetch", {{"filter", "linear"}, {"compute", "value"}, {"fetch", fetches}}},
      {"filter", {{"fetch", "packed"}, {"filter", "cubic,catmull-rom,bspline,linear,nearest"}}},
      {"pattern", {{"filter", "cubic"}, {"fetch", "texture,buffer,packed"}, {"pattern", "x,y,z,slanted,random"}}},
      {"grid", {{"pattern", "slanted"}, {"fetch", "packed"}, {"grid", grids}}},
      {"grid", {{"pattern", "random"}, {"fetch", "texture,packed"}, {"grid", grids}}},
      {"storage", {{"filter", "linear"}, {"compute", "value"}, {"fetch", "hardware"}, {"storage", formats}}},
      {"storage", {{"filter", "cubic"}, {"compute", "gradient"}, {"fetch", "texture"}, {"storage", formats}}},
      {"dimensions",
       {{"fetch", "hardware"}, {"compute", "value"}, {"filter", "nearest,linear"}, {"dimensions", "2,3"}}},
      {"group", {{"fetch", "packed"}, {"pattern", "slanted,random"}, {"group", "8x8,4x16,32x1,32x32"}}},
      {"order", {{"fetch", "texture,buffer"}, {"order", "x,y,z"}}},
      {"layout", {{"fetch", "buffer"}, {"pattern", "slanted,random"}, {"layout", "linear,bricked"}}},
  };
}

std::vector<Study> quick_studies() {
  return {{"fetch", {{"filter", "cubic"}, {"compute", "gradient"}, {"fetch", "texture,buffer,packed"}}},
          {"fetch", {{"filter", "cubic,linear"}, {"compute", "value"}, {"fetch", "hardware"}}}};
}

Study chosen_study(Choices choices) {
  const auto fill_in = [&](const std::string& key, const std::string& values) {
    if (chosen_values(choices, key).empty()) choices.emplace_back(key, values);
  };
  const auto dimensions = chosen_values(choices, "dimensions");
  if (std::ranges::find(dimensions, 2, &SamplingCase::dimensions) != dimensions.end()) {
    fill_in("filter", "linear");
    fill_in("compute", "value");
  }
  fill_in("fetch", "hardware,texture,buffer,packed");
  return {"chosen", choices};
}

struct PlannedCase {
  std::string study;
  LabelledCase what;
  std::vector<Result> results;
};

Result describe_case(const SamplingCase& settings, gpu::Api api) {
  Result result{.suite = Suite::sampling, .backend = api, .filter = settings.filter, .fetch = settings.fetch};
  for (const Factor& factor : sampling_factors()) result.settings[factor.key] = factor.get(settings);
  result.settings.erase("filter");
  result.settings.erase("fetch");
  return result;
}

}  // namespace

void run_sampling(gpu::Device& device, const BenchOptions& options, Run& run, const Progress& progress) {
  const bool software = has_software(run);
  const std::vector<Study> studies = !options.choices.empty() ? std::vector{chosen_study(options.choices)}
                                     : options.quick          ? quick_studies()
                                                              : full_studies(software);
  std::vector<PlannedCase> plan;
  for (const Study& study : studies) {
    for (LabelledCase& what : combinations({.grid = software ? 64 : 256}, study.choices))
      plan.push_back({study.name, std::move(what)});
  }
  std::vector<size_t> order(plan.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return SamplingWork::storage_key(plan[i].what.settings); });

  const std::vector<gpu::Api> apis = available(device, options.backends);
  SamplingWork work(device, device.backend(apis.back()), software ? 128 : 1024);
  for (size_t done = 0; done < order.size(); ++done) {
    progress(static_cast<double>(done) / static_cast<double>(order.size()));
    PlannedCase& planned = plan[order[done]];
    const SamplingCase& settings = planned.what.settings;
    // A case that is in several studies is measured once.
    const auto twin = std::ranges::find(plan, settings, [](const PlannedCase& it) { return it.what.settings; });
    if (&*twin != &planned) {
      planned.results = twin->results;
      continue;
    }
    const std::string what = "sampling " + planned.what.label;
    try_or_skip(run, what, [&] {
      const Walk walk = work.walk(settings);
      std::vector<Walker> walkers;
      for (const gpu::Api api : apis) {
        const Result result = describe_case(settings, api);
        try_or_skip(run, what + " on " + result.series(), [&] {
          Walker walker(device, walk, result);
          walker.calibrate();
          walkers.push_back(std::move(walker));
        });
      }
      time_in_turns(walkers, options.rounds());
      for (Walker& walker : walkers) planned.results.push_back(walker.checked_result());
    });
  }
  for (PlannedCase& planned : plan) {
    for (Result& result : planned.results) {
      result.study = planned.study;
      result.label = planned.what.label;
      run.results.push_back(std::move(result));
    }
  }
}

}  // namespace splinecast::lab
