#include "base/picture_difference.h"
#include "base/timing.h"
#include "lab/bench.h"
#include "lab/comparison.h"
#include "lab/measurement.h"

namespace splinecast::lab {
namespace {

// The wall time from a new transfer function to its frame, drawn as `orbit` was.
Result time_edits(Renderer& renderer, Scene scene, DeviceSettings settings, glm::ivec2 size, const Result& orbit,
                  int rounds) {
  settings.backend = gpu::choice_of(orbit.backend);
  settings.fetch = orbit.fetch;
  Canvas canvas;
  renderer.draw(scene, settings, {.size = size}, canvas);
  // Every edit, on either back end, is one that the renderer has not seen.
  const double shift = (scene.first().transfer.knots.back().value - scene.first().transfer.knots.front().value) *
                       (orbit.backend == gpu::Api::gl ? 1e-3 : -1e-3);
  std::vector<RunTime> runs;
  for (int round = 0; round < rounds; ++round) {
    for (Knot& knot : scene.first().transfer.knots) {
      knot.value += shift;
      knot.rgba.w *= 0.99;
    }
    const Stopwatch watch;
    const double kernel_ms = renderer.draw(scene, settings, {.size = size}, canvas).kernel_ms;
    runs.push_back({kernel_ms, watch.ms()});
  }

  Result result = orbit;
  result.study = "edit";
  result.label = "new transfer function";
  result.settings["change"] = "transfer";
  result.settings.erase("views");
  result.samples = static_cast<double>(canvas.stats().samples);
  set_times(result, runs, Timer::wall);
  result.extras = {{"frame_ms", result.ms}};
  const Image edited = canvas.read();
  scene.skip = false;
  renderer.draw(scene, settings, {.size = size}, canvas);
  result.max_error = picture_difference(edited, canvas.read()).max_error / 255.0;
  return result;
}

}  // namespace

glm::ivec2 render_size(const BenchOptions& options, const Run& run) {
  return options.size.value_or(has_software(run) ? glm::ivec2(options.quick ? 64 : 256) : glm::ivec2(1920, 1080));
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
  renderer.set_volumes(loaded.volumes);
  std::vector<Result> edits;
  double done = 0;
  for (const SamplingCase& it : filters) {
    loaded.scene.first().filter = it.filter;
    Comparison comparison(device, renderer, loaded.scene, loaded.device, render_size(options, run), wanted);
    while (!comparison.advance(200)) progress((done + comparison.share_done()) / static_cast<double>(filters.size()));
    const Run& part = comparison.run();
    run.results.insert(run.results.end(), part.results.begin(), part.results.end());
    run.skipped.insert(run.skipped.end(), part.skipped.begin(), part.skipped.end());
    for (const gpu::Api api : options.backends) {
      const auto orbits = part.select(Suite::render, [&](const Result& orbit) { return orbit.backend == api; });
      if (done > 0 || orbits.empty()) continue;
      edits.push_back(
          time_edits(renderer, loaded.scene, loaded.device, render_size(options, run), *orbits[0], options.rounds()));
    }
    ++done;
  }
  run.results.insert(run.results.end(), edits.begin(), edits.end());
}

}  // namespace splinecast::lab
