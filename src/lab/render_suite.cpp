#include "lab/bench.h"
#include "lab/comparison.h"

namespace splinecast::lab {

glm::ivec2 render_size(const BenchOptions& options, const Run& run) {
  return options.size.value_or(has_software(run) ? glm::ivec2(options.quick ? 96 : 256) : glm::ivec2(1920, 1080));
}

void run_render(gpu::Device& device, const BenchOptions& options, LoadedScene loaded, Run& run,
                const Progress& progress) {
  const bool software = has_software(run);
  ComparisonOptions wanted{.views = options.quick || software ? 2 : 12,
                           .rounds = options.quick || software ? 2 : 5,
                           .backends = options.backends};
  if (options.quick) wanted.fetches = {Fetch::buffer};
  if (const auto chosen = chosen_values(options.choices, "fetch"); !chosen.empty()) {
    wanted.fetches.clear();
    for (const SamplingCase& it : chosen) wanted.fetches.push_back(it.fetch);
  }
  std::vector<SamplingCase> filters = chosen_values(options.choices, "filter");
  if (filters.empty()) filters = chosen_values({{"filter", options.quick ? "cubic" : "cubic,linear"}}, "filter");

  Renderer renderer(device);
  renderer.set_volumes(loaded.volume, loaded.overlay);
  double done = 0;
  for (const SamplingCase& it : filters) {
    loaded.scene.field.filter = it.filter;
    Comparison comparison(device, renderer, loaded.scene, render_size(options, run), wanted);
    while (!comparison.advance(200)) progress((done + comparison.share_done()) / static_cast<double>(filters.size()));
    const Run& part = comparison.run();
    run.results.insert(run.results.end(), part.results.begin(), part.results.end());
    run.skipped.insert(run.skipped.end(), part.skipped.begin(), part.skipped.end());
    ++done;
  }
}

}  // namespace splinecast::lab
