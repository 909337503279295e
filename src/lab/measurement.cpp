#include "lab/measurement.h"

#include <random>

#include "base/error.h"
#include "base/timing.h"

namespace splinecast::lab {

void set_times(Result& result, const std::vector<RunTime>& runs, Timer timer) {
  std::vector<double> device;
  std::vector<double> wall;
  for (const RunTime& run : runs) {
    device.push_back(run.device_ms);
    wall.push_back(run.wall_ms);
  }
  result.wall_ms = median(wall);
  // The wall clock also covers launching and waking, which may take a few milliseconds on a busy machine.
  const double timer_ms = median(device);
  const bool contradicted = timer_ms <= 0 || timer_ms > 1.1 * result.wall_ms || timer_ms < result.wall_ms / 4 - 5;
  result.wall_timed = timer == Timer::wall || (timer == Timer::checked && contradicted);
  std::vector<double>& times = result.wall_timed ? wall : device;
  result.ms = median(times);
  std::ranges::sort(times);
  const size_t quarter = times.size() / 4;
  result.spread = (times[times.size() - 1 - quarter] - times[quarter]) / result.ms;
}

void note_error(Result& result, double error, double wrong) {
  if (!(error <= wrong)) fail("its results are wrong, by {:.2g}", error);
  result.max_error = std::max(result.max_error, error);
}

bool try_or_skip(Run& run, std::string_view what, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled || error.kind() == Error::Kind::device_lost) throw;
    run.skipped.push_back(fmt::format("{}: {}", what, error.what()));
    return false;
  }
}

std::vector<float> unit_noise(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<float> noise(count);
  for (float& value : noise) value = static_cast<float>(random() >> 8) * 0x1p-24F;
  return noise;
}

std::vector<gpu::Api> available(const gpu::Device& device, const std::vector<gpu::Api>& wanted) {
  std::vector<gpu::Api> found = wanted;
  std::erase_if(found, [&](gpu::Api api) { return !device.has(api); });
  return found;
}

}  // namespace splinecast::lab
