// What the suites have in common.
#pragma once

#include <functional>

#include "lab/results.h"

namespace splinecast::lab {

struct RunTime {
  double device_ms = 0;
  double wall_ms = 0;
};

// `checked` takes the device's timer unless the wall clock contradicts it.
enum class Timer { checked, device, wall };
// Sets the result's times from those of its runs.
void set_times(Result& result, const std::vector<RunTime>& runs, Timer timer);

// Raises the result's `max_error`. Fails where `error` is NaN or above `wrong`: such work is not reported.
void note_error(Result& result, double error, double wrong);

// Calls `work`. Where that fails, and the rest can go on, the cause joins the run's `skipped` and this returns false.
bool try_or_skip(Run& run, std::string_view what, const std::function<void()>& work);

// Uniform in [0, 1), and the same everywhere for one seed.
std::vector<float> unit_noise(size_t count, uint32_t seed = 1);

std::vector<gpu::Api> available(const gpu::Device& device, const std::vector<gpu::Api>& wanted);

}  // namespace splinecast::lab
