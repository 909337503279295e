#include "lab/walker.h"

#include "base/error.h"
#include "base/timing.h"

namespace splinecast::lab {

Walker::Walker(gpu::Device& device, Walk walk, Result result)
    : backend_(&device.backend(result.backend)), walk_(std::move(walk)), result_(std::move(result)) {
  gpu::KernelSpec& spec = walk_.spec;
  if (spec.group.x * spec.group.y > backend_->info().max_group_items) {
    fail("a work-group may have at most {} items here", backend_->info().max_group_items);
  }
  spec.header = "lab/walk_params.h";
  spec.params_type = "WalkParams";
  spec.slots.push_back({"sums", gpu::Slot::Kind::write_buffer, "vec4"});
  spec.defines["RANDOM"] = walk_.random;
  spec.defines["GRADIENT"] = walk_.gradient;
  kernel_ = &backend_->build(spec);
  const size_t side = walk_.params.size.w;
  sums_ = device.make_buffer(side * side * sizeof(glm::vec4));
  set_rows(spec.group.y);
}

void Walker::set_rows(int rows) {
  language::WalkParams& params = walk_.params;
  params.rows = std::min(std::max(rows, walk_.spec.group.y), params.size.w);
  params.first_row = (params.size.w - params.rows) / 2;
}

void Walker::calibrate() {
  // Far below a desktop's watchdog, which fires after about two seconds.
  const double longest_ms = backend_->info().software ? 20 : 100;
  // Some drivers compile at the first launch.
  language::WalkParams one_step = walk_.params;
  one_step.steps = 1;
  launch(one_step);
  while (launch(walk_.params).wall_ms < longest_ms / 2 && rows() < walk_.params.size.w) set_rows(2 * rows());
}

RunTime Walker::launch(const language::WalkParams& params) {
  // The fill shows up a kernel that writes nothing.
  backend_->fill(sums_, 0);
  backend_->finish();
  const Stopwatch watch;
  backend_->run_whole(*kernel_, {params.size.w, params.rows, 1}, params, {walk_.grid, &sums_});
  const gpu::Timing timing = backend_->finish();
  return {timing.kernel_ms, watch.ms() - timing.copy_ms - timing.handover_ms};
}

void Walker::time_one_run() { runs_.push_back(launch(walk_.params)); }

// The largest error of an item's mean, over about `items` of those that the last launch ran.
double Walker::error_of(const language::WalkParams& params, int items) {
  const int count = params.size.w * params.rows;
  std::vector<glm::vec4> sums(count);
  backend_->read(sums_, gpu::writable_bytes_of(sums));
  double worst = 0;
  // An odd stride visits every column.
  for (int item = 0; item < count; item += count / items | 1) {
    const int x = item % params.size.w;
    const int y = params.first_row + item / params.size.w;
    glm::dvec4 sum(0);
    for (int k = params.first_step; k < params.first_step + params.steps; ++k) {
      sum += walk_.expected(walk_.random ? random_point(params, x, y, k) : ray_point(params, x, y, k));
    }
    for (int part = walk_.gradient ? 0 : 3; part < 4; ++part) {
      const double error = std::abs(sums[item][part] - sum[part]) / params.steps;
      if (!std::isfinite(error)) fail("its results are not finite");
      worst = std::max(worst, error * walk_.error_scale);
    }
  }
  return worst;
}

Result Walker::checked_result(Timer timer) {
  language::WalkParams params = walk_.params;
  result_.samples = static_cast<double>(params.size.w) * params.rows * params.steps;
  set_times(result_, runs_, timer);

  launch(params);
  const double mean_error = error_of(params, 16);
  // Errors cancel in a sum, so single samples give the figure.
  params.first_step = params.steps / 3;
  params.steps = 1;
  launch(params);
  note_error(result_, error_of(params, 8192), 0.25);
  constexpr double summing_error = 2e-4;
  if (mean_error > 4 * result_.max_error + summing_error) fail("its sums are off by {:.2g} a sample", mean_error);
  return result_;
}

void time_in_turns(std::vector<Walker>& walkers, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < walkers.size(); ++i) walkers[round % 2 == 0 ? i : walkers.size() - 1 - i].time_one_run();
  }
}

void time_and_check(std::vector<Walker>& walkers, int rounds, Run& run) {
  for (Walker& walker : walkers) walker.calibrate();
  time_in_turns(walkers, rounds);
  for (Walker& walker : walkers) run.results.push_back(walker.checked_result());
}

}  // namespace splinecast::lab
