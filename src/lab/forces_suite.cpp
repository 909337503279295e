// The kernels of `sample` and `trace`, on points and particles that are already on the device.
#include <fmt/core.h>

#include <numbers>

#include "base/timing.h"
#include "dynamics/tracer.h"
#include "lab/bench.h"
#include "lab/measurement.h"

namespace splinecast::lab {
namespace {

constexpr Edges all_periodic{Edge::periodic, Edge::periodic, Edge::periodic};

// The CPU repeats this many items, to find the error.
constexpr size_t checked_items = 1024;

struct ForcesJob {
  gpu::Device& device;
  gpu::Api api;
  Fetch fetch;
  int rounds;

  Result result(std::string study, std::string label, const GridGeometry& grid, size_t count) const {
    return {.suite = Suite::forces,
            .study = std::move(study),
            .label = std::move(label),
            .backend = api,
            .filter = Filter::cubic,
            .fetch = fetch,
            .settings = {{"grid", std::to_string(grid.dims.x)}, {"count", std::to_string(count)}}};
  }

  // The first run warms up. `work` returns its kernels' time.
  void time(Result& result, const std::function<double()>& work) const {
    std::vector<RunTime> runs;
    work();
    for (int round = 0; round < rounds; ++round) {
      const Stopwatch watch;
      const double device_ms = work();
      runs.push_back({device_ms, watch.ms()});
    }
    set_times(result, runs, Timer::checked);
  }
};

// Noise, and points all over it in no order.
struct ScatteredPoints {
  std::vector<float> samples;
  GridGeometry geometry;
  std::vector<float> points;
  CpuSampler cpu;

  ScatteredPoints(int side, size_t count)
      : samples(unit_noise(voxel_count(glm::ivec3(side)))),
        geometry(glm::ivec3(side), glm::dmat4(1), {}),
        points(unit_noise(3 * count, 2)),
        cpu({{samples}, geometry}, Filter::cubic) {
    for (float& coordinate : points) coordinate *= static_cast<float>(side - 1);
  }

  Result measure(const ForcesJob& job, Binning binning) const {
    gpu::Backend& backend = job.device.backend(job.api);
    DeviceSampler field(job.device, backend, {{samples}, geometry}, {.fetch = job.fetch});
    std::vector<Sample> results(points.size() / 3);
    const gpu::Buffer in = job.device.make_buffer(gpu::bytes_of(points).size());
    const gpu::Buffer out = job.device.make_buffer(gpu::bytes_of(results).size());
    backend.write(in, gpu::bytes_of(points));

    const std::string order = binning == Binning::always ? "binned" : "as given";
    Result result = job.result("points", fmt::format("{}, {}", name(job.fetch), order), geometry, results.size());
    result.settings["order"] = order;
    result.samples = static_cast<double>(results.size());
    job.time(result, [&] {
      field.sample({&in, results.size()}, out, binning);
      return backend.finish().kernel_ms;
    });

    backend.read(out, gpu::writable_bytes_of(results));
    for (size_t i = 0; i < results.size(); i += results.size() / checked_items + 1) {
      const Sample expected = cpu.at({points[3 * i], points[3 * i + 1], points[3 * i + 2]});
      const glm::vec4 error(results[i].gradient - expected.gradient, results[i].value - expected.value);
      note_error(result, glm::length(error), 1e-3);
    }
    return result;
  }
};

// Particles that cross shallow ripples at 0.05 voxels a step, in all directions.
struct DriftingParticles {
  std::vector<float> samples;
  GridGeometry geometry;
  std::vector<Particle> particles;
  int steps;

  DriftingParticles(int side, size_t count, int steps_in_a_run)
      : geometry(glm::ivec3(side), glm::dmat4(1), all_periodic), particles(count), steps(steps_in_a_run) {
    std::vector<double> wave(side);
    for (int i = 0; i < side; ++i) wave[i] = std::sin(i * std::numbers::pi / 8);
    for (int i = 0; i < side * side * side; ++i) {
      samples.push_back(static_cast<float>(1e-4 * wave[i % side] * wave[i / side % side] * wave[i / side / side]));
    }
    const std::vector<float> noise = unit_noise(6 * count, 3);
    for (size_t i = 0; i < count; ++i) {
      const float* six = &noise[6 * i];
      particles[i] = {glm::dvec3(six[0], six[1], six[2]) * static_cast<double>(side),
                      0.05 * glm::normalize(glm::dvec3(six[3], six[4], six[5]) - 0.5)};
    }
  }

  Result measure(const ForcesJob& job) const {
    DeviceSampler field(job.device, job.device.backend(job.api), {{samples}, geometry}, {.fetch = job.fetch});
    Tracer tracer(field, particles, {.dt = 1});
    Result result = job.result("particles", std::string(name(job.fetch)), geometry, particles.size());
    result.samples = static_cast<double>(particles.size()) * steps;

    const CpuSampler cpu({{samples}, geometry}, Filter::cubic);
    Tracer check(cpu, {particles.begin(), particles.begin() + checked_items}, {.dt = 1});
    check.advance(steps);
    tracer.advance(steps);
    const std::vector<TracedParticle> moved = tracer.particles();
    const std::vector<TracedParticle> expected = check.particles();
    for (size_t i = 0; i < expected.size(); ++i) {
      note_error(result, glm::distance(moved[i].position, expected[i].position), 0.25);
    }

    job.time(result, [&] {
      const double before = tracer.kernel_ms();
      tracer.advance(steps);
      return tracer.kernel_ms() - before;
    });
    return result;
  }
};

}  // namespace

void run_forces(gpu::Device& device, const BenchOptions& options, Run& run, const Progress& progress) {
  const bool small = has_software(run);
  const ScatteredPoints points(small ? 32 : 256, small ? 1 << 15 : 1 << 24);
  const DriftingParticles particles(small ? 32 : 128, small ? checked_items : 1 << 20, small ? 100 : 1000);
  std::vector<ForcesJob> jobs;
  for (const Fetch fetch : {Fetch::packed, Fetch::buffer}) {
    if (options.quick && fetch != Fetch::packed) continue;
    for (const auto& [api, info] : run.devices) jobs.push_back({device, api, fetch, options.rounds()});
  }
  double done = 0;
  const auto add = [&](const std::function<Result()>& measure) {
    progress(done++ / static_cast<double>(3 * jobs.size()));
    try_or_skip(run, "forces", [&] { run.results.push_back(measure()); });
  };
  for (const ForcesJob& job : jobs) {
    for (const Binning binning : {Binning::never, Binning::always}) add([&] { return points.measure(job, binning); });
  }
  for (const ForcesJob& job : jobs) add([&] { return particles.measure(job); });
}

}  // namespace splinecast::lab
