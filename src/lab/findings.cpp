// Every sentence here is made from the run's own numbers, and left out where they are missing.
#include <algorithm>

#include "base/error.h"
#include "base/timing.h"
#include "lab/report.h"
#include "lab/tables.h"

namespace splinecast::lab {
namespace {

using Selection = std::vector<const Result*>;
using Sentences = std::vector<std::string>;

// Differences smaller than this are not called differences.
constexpr double notable_ratio = 1.1;

double speed_ratio(const Result* a, const Result* b) { return a->speed() / b->speed(); }
std::string rate_of(const Result* result) { return rate_text(result->samples_per_second()); }
std::string times(double ratio) { return fmt::format("{:.{}f} times", ratio, ratio >= 10 ? 0 : ratio >= 2 ? 1 : 2); }

void find_in_devices(const Run& run, Sentences& said) {
  for (const auto& [api, device] : run.devices) {
    if (!device.software) continue;
    said.push_back(fmt::format(
        "{} is a software device here: its figures describe this CPU, and say nothing of any GPU.", title(api)));
  }
}

void find_in_classic(const Run& run, Sentences& said) {
  const auto steps_of = [&](std::string_view series) {
    Selection steps = run.select(Suite::classic, [&](const Result& it) { return it.series() == series; });
    std::ranges::sort(steps, {}, [](const Result* it) { return it->setting("repairs"); });
    return steps;
  };
  const Selection fragment = steps_of("OpenGL fragment");
  const Selection compute = steps_of("OpenGL");
  const Selection cl = steps_of("OpenCL");
  if (!cl.empty() && !compute.empty()) {
    said.push_back(
        fmt::format("In the classic test as first reported, OpenCL runs at {} the speed of a compute shader; "
                    "with every flaw removed, at {} ({} against {} reads a second).",
                    times(speed_ratio(cl.front(), compute.front())), times(speed_ratio(cl.back(), compute.back())),
                    rate_of(cl.back()), rate_of(compute.back())));
  }
  if (!fragment.empty() && !compute.empty()) {
    said.push_back(fmt::format("A fragment shader does the same work at {} the speed of a compute shader.",
                               times(speed_ratio(fragment.back(), compute.back()))));
  }
  if (cl.size() <= 3) return;
  size_t best = 1;
  for (size_t i = 2; i < cl.size(); ++i) {
    if (speed_ratio(cl[i], cl[i - 1]) > speed_ratio(cl[best], cl[best - 1])) best = i;
  }
  const double gain = speed_ratio(cl[best], cl[best - 1]);
  said.push_back(gain < notable_ratio ? "None of the test's flaws costs OpenCL as much as 10% here."
                                      : fmt::format("The repair that gains OpenCL most is '{}': {} the speed.",
                                                    cl[best]->label, times(gain)));
}

void find_between_apis(const Run& run, Sentences& said) {
  std::vector<std::pair<double, const Result*>> ratios;
  for (const Result* cl : run.select(Suite::sampling, [](const Result& it) { return it.backend == gpu::Api::cl; })) {
    Result as_gl = *cl;
    as_gl.backend = gpu::Api::gl;
    const Result* gl = run.find(as_gl);
    const bool seen = std::ranges::any_of(ratios, [&](const auto& it) { return it.second->same_case(*cl); });
    if (gl && !seen) ratios.emplace_back(speed_ratio(cl, gl), cl);
  }
  if (ratios.size() < 2) return;
  std::ranges::sort(ratios);
  said.push_back(fmt::format(
      "Over {} sampling cases, OpenCL's speed is {} OpenGL's in the median, from {:.2f} ({}) to {:.2f} ({}).",
      ratios.size(), times(ratios[ratios.size() / 2].first), ratios.front().first, ratios.front().second->label,
      ratios.back().first, ratios.back().second->label));
}

// The fastest and the slowest among cases that differ in nothing but their fetch.
void find_best_fetch(const Run& run, gpu::Api api, const std::string& pattern, Sentences& said) {
  Selection exact = run.select(Suite::sampling, [&](const Result& it) {
    return it.backend == api && it.filter == Filter::cubic && it.fetch != Fetch::hardware &&
           it.setting("compute") == "gradient" && it.setting("pattern") == pattern &&
           (it.study == "fetch" || it.study == "pattern" || it.study == "chosen");
  });
  if (exact.empty()) return;
  const Result* best = exact.front();
  std::erase_if(exact, [&](const Result* it) { return it->settings != best->settings; });
  const Result* worst = exact.back();
  if (worst->fetch == best->fetch) return;
  said.push_back(fmt::format(
      "For exact tricubic value and gradient on {} in {}, use {} ('{}'): {} samples a second, {} the speed of '{}'.",
      pattern == "random" ? "random points" : "slanted rays", best->series(),
      best->fetch == Fetch::texture ? "an image" : "a buffer", name(best->fetch), rate_of(best),
      times(speed_ratio(best, worst)), name(worst->fetch)));
}

void find_hardware_error(const Run& run, gpu::Api api, Sentences& said) {
  const auto cubic = [&](bool hardware) {
    return run.select(Suite::sampling, [&](const Result& it) {
      return it.backend == api && it.study == "fetch" && it.filter == Filter::cubic &&
             it.setting("compute") == "value" && (it.fetch == Fetch::hardware) == hardware;
    });
  };
  const Selection hardware = cubic(true);
  const Selection exact = cubic(false);
  if (hardware.empty() || exact.empty()) return;
  said.push_back(fmt::format(
      "The cubic's value by 8 hardware reads errs by {} at {} samples a second; by float weights ('{}'), by {} at {}.",
      error_text(hardware[0]->max_error), rate_of(hardware[0]), name(exact[0]->fetch), error_text(exact[0]->max_error),
      rate_of(exact[0])));
}

// A row's label is its method, then its value of the study's factor.
void find_in_factor(const Run& run, gpu::Api api, const std::string& factor, std::string_view subject,
                    Sentences& said) {
  std::map<std::string, Selection> methods;
  for (const Result* result :
       run.select(Suite::sampling, [&](const Result& it) { return it.backend == api && it.study == factor; })) {
    methods[result->label.substr(0, result->label.rfind(' '))].push_back(result);
  }
  std::string clauses;
  for (const auto& [method, results] : methods) {
    const double ratio = speed_ratio(results.front(), results.back());
    clauses += fmt::format("{} for '{}', ", clauses.empty() ? "" : ";", method);
    clauses += ratio < notable_ratio ? "all are within 10%"
                                     : fmt::format("{} has {} the speed of {}", results.front()->setting(factor),
                                                   times(ratio), results.back()->setting(factor));
  }
  if (!clauses.empty()) said.push_back(fmt::format("{} in {}:{}.", subject, title(api), clauses));
}

void find_in_frames(const Run& run, Sentences& said) {
  for (const auto& entry : run.devices) {
    const auto frames_of = [&](bool linear) {
      return run.select(Suite::render, [&](const Result& it) {
        return it.backend == entry.first && it.study == "orbit" && (it.filter == Filter::linear) == linear;
      });
    };
    const Selection smooth = frames_of(false);
    const Selection linear = frames_of(true);
    if (smooth.empty() && linear.empty()) continue;
    const Result* best = smooth.empty() ? linear.front() : smooth.front();
    said.push_back(fmt::format(
        "{}'s fastest {} frame takes {}, with '{}', and its largest error is {:.0f} of 255{}.", best->series(),
        name(best->filter), ms_text(best->ms), name(best->fetch), best->max_error * 255,
        smooth.empty() || linear.empty()
            ? ""
            : fmt::format("; that is {} the fastest trilinear frame's time", times(best->ms / linear[0]->ms))));
  }
}

void find_in_routes(const Run& run, Sentences& said) {
  std::string costs;
  const auto overhead = [](const Result* it) {
    return it->ms - (it->extras.contains("kernel_ms") ? it->extras.at("kernel_ms") : 0);
  };
  for (const Result* route : run.select(Suite::handover, [](const Result& /*any*/) { return true; })) {
    costs += fmt::format("{}{} {}", costs.empty() ? "" : ", ", ms_text(overhead(route)),
                         route->backend == gpu::Api::gl ? "in OpenGL alone" : fmt::format("by '{}'", route->label));
  }
  if (!costs.empty()) said.push_back(fmt::format("Beyond its kernel, a frame costs {}.", costs));
}

void find_in_timers(const Run& run, Sentences& said) {
  std::vector<double> gaps;
  int contradicted = 0;
  for (const Result& result : run.results) {
    if (result.is_frame() || result.setting("repairs") == "0") continue;
    contradicted += result.wall_timed;
    if (!result.wall_timed) gaps.push_back(result.wall_ms - result.ms);
  }
  if (!gaps.empty())
    said.push_back(
        fmt::format("The wall clock reads {} more than the devices' timers, in the median.", ms_text(median(gaps))));
  if (contradicted > 0)
    said.push_back(fmt::format("In {} rows the timer could not be right, so the wall clock was used.", contradicted));
}

}  // namespace

std::vector<std::string> findings(const Run& run) {
  Sentences said;
  find_in_devices(run, said);
  find_in_classic(run, said);
  find_between_apis(run, said);
  for (const auto& [api, device] : run.devices) {
    for (const char* pattern : {"slanted", "random"}) find_best_fetch(run, api, pattern, said);
  }
  if (!run.devices.empty()) {
    const gpu::Api api = run.devices.rbegin()->first;
    find_in_factor(run, api, "order", "The innermost axis", said);
    find_in_factor(run, api, "layout", "Buffer layouts", said);
    find_in_factor(run, api, "storage", "Texture formats", said);
    find_in_factor(run, api, "group", "Work-groups", said);
    find_hardware_error(run, api, said);
  }
  find_in_frames(run, said);
  find_in_routes(run, said);
  find_in_timers(run, said);
  return said;
}

}  // namespace splinecast::lab
