#pragma once

#include "base/progress.h"
#include "document/load.h"
#include "lab/results.h"
#include "lab/sampling_case.h"

namespace splinecast::lab {

struct BenchOptions {
  std::vector<Suite> suites{Suite::classic, Suite::sampling, Suite::render, Suite::handover};
  bool quick = false;
  gpu::DeviceOptions device;
  std::vector<gpu::Api> backends{gpu::Api::gl, gpu::Api::cl};  // those that the device has
  // With any, `sampling` runs their combinations in place of its studies. `render` follows `filter` and `fetch`.
  Choices choices;
  std::string input = "example:phantom";  // for `render` and `baselines`
  std::optional<glm::ivec2> size;         // of its pictures; by default, to suit the device

  int rounds() const { return quick ? 3 : 7; }
};

// `stage` is told the name of each suite as it begins.
Run run_bench(const BenchOptions& options, const Progress& progress, const std::function<void(Suite)>& stage = {});

// Each adds to `run`.
void run_classic(gpu::Device& device, const BenchOptions& options, Run& run, const Progress& progress);
void run_sampling(gpu::Device& device, const BenchOptions& options, Run& run, const Progress& progress);
void run_forces(gpu::Device& device, const BenchOptions& options, Run& run, const Progress& progress);
void run_render(gpu::Device& device, const BenchOptions& options, LoadedScene loaded, Run& run,
                const Progress& progress);
void run_baselines(gpu::Device& device, const BenchOptions& options, const LoadedScene& loaded, Run& run,
                   const Progress& progress);
// Opens its own devices, so no other may live on this thread.
void run_handover(const BenchOptions& options, Run& run, const Progress& progress);

glm::ivec2 render_size(const BenchOptions& options, const Run& run);
// Whether any of the run's devices is a CPU, which gets less work.
bool has_software(const Run& run);

}  // namespace splinecast::lab
