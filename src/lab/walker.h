// Times and checks the kernels of kernels/lab/walk.h.
#pragma once

#include "lab/measurement.h"
#include "prelude.h"

namespace splinecast::language {
#include "lab/walk_params.h"
}

namespace splinecast::lab {

struct Walk {
  gpu::KernelSpec spec;  // its only slot is the grid
  const gpu::Resource* grid = nullptr;
  language::WalkParams params{};  // but for the rows
  bool random = false;
  bool gradient = true;  // or else only `w` is summed
  // What the kernel should find at a point, by the CPU sampler.
  std::function<glm::dvec4(glm::dvec3)> expected;
  double error_scale = 1;  // from the kernel's units to the field's
};

class Walker {
 public:
  // Compiles. `result` describes the case.
  Walker(gpu::Device& device, Walk walk, Result result);

  // Warms up, and takes as many rows of the square as fit in one short launch.
  void calibrate();
  int rows() const { return walk_.params.rows; }
  void set_rows(int rows);

  void time_one_run();
  // Fails where the timed work was not all done.
  Result checked_result(Timer timer = Timer::checked);

 private:
  RunTime launch(const language::WalkParams& params);
  double error_of(const language::WalkParams& params, int items);

  gpu::Backend* backend_;
  Walk walk_;
  Result result_;
  const gpu::Kernel* kernel_;
  gpu::Buffer sums_;
  std::vector<RunTime> runs_;
};

// Forwards and backwards, so that none is always first.
void time_in_turns(std::vector<Walker>& walkers, int rounds);
// Calibrates, times and checks the walkers, and adds their results to `run`.
void time_and_check(std::vector<Walker>& walkers, int rounds, Run& run);

}  // namespace splinecast::lab
