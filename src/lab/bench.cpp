#include "lab/bench.h"

#include <algorithm>

#include "lab/open_route.h"

namespace splinecast::lab {

bool has_software(const Run& run) {
  return std::ranges::any_of(run.devices, [](const auto& entry) { return entry.second.software; });
}

Run run_bench(const BenchOptions& options, const Progress& progress, const std::function<void(Suite)>& stage) {
  std::unique_ptr<gpu::Device> device = open_route(options.device);
  Run run = start_run(*device, options.backends);

  const std::pair<Suite, double> shares[] = {{Suite::classic, 1}, {Suite::sampling, 6},  {Suite::forces, 3},
                                             {Suite::render, 3},  {Suite::baselines, 2}, {Suite::handover, 0.5}};
  const auto wanted = [&](Suite suite) { return std::ranges::find(options.suites, suite) != options.suites.end(); };
  // Read first, so that a bad file does not cost a whole run.
  LoadedScene loaded;
  if (wanted(Suite::render) || wanted(Suite::baselines)) {
    const glm::dvec2 size = render_size(options, run);
    loaded = load_scene(options.input, {}, size.x / size.y, progress.part(0, 0));
  }

  double total = 0;
  for (const auto& [suite, share] : shares) total += wanted(suite) ? share : 0;
  double done = 0;
  for (const auto& [suite, share] : shares) {
    if (!wanted(suite)) continue;
    if (stage) stage(suite);
    const Progress part = progress.part(done / total, (done + share) / total);
    done += share;
    if (suite == Suite::classic) run_classic(*device, options, run, part);
    if (suite == Suite::sampling) run_sampling(*device, options, run, part);
    if (suite == Suite::forces) run_forces(*device, options, run, part);
    if (suite == Suite::render) run_render(*device, options, loaded, run, part);
    if (suite == Suite::baselines) run_baselines(*device, options, loaded, run, part);
    if (suite == Suite::handover) {
      device.reset();
      run_handover(options, run, part);
    }
  }
  return run;
}

}  // namespace splinecast::lab
