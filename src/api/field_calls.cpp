// Sampling and tracing.
#include "api/field_handle.h"
#include "dynamics/tracer.h"

namespace splinecast::api {
namespace {

static_assert(static_cast<int>(Fate::left) == SPLINECAST_LEFT && static_cast<int>(Fate::lost) == SPLINECAST_LOST &&
              static_cast<int>(Fate::outside) == SPLINECAST_OUTSIDE);

Coordinates coordinates_of(uint32_t flags, uint32_t other_known_flags = 0) {
  if ((flags & ~(SPLINECAST_INDEX | other_known_flags)) != 0)
    fail_usage("`flags` is {}, which this call does not know", flags);
  return (flags & SPLINECAST_INDEX) != 0 ? Coordinates::index : Coordinates::world;
}

splinecast_status sample_on_host(splinecast_field* field, size_t count, const double* doubles, const float* floats,
                                 uint32_t flags, float* values, float* gradients) {
  return guarded([&] {
    splinecast_field& handle = required(field, "field");
    if (count > 0 && doubles == nullptr) required(floats, "points");
    Points points;
    points.doubles = doubles;
    points.floats = floats;
    points.count = count;
    points.coordinates = coordinates_of(flags);
    const SampleSink sink{.values = values, .gradients = reinterpret_cast<glm::vec3*>(gradients)};
    handle.use([&] { handle.field->sample(points, sink, handle.threads); });
  });
}

void sample_on_queue(splinecast_field& handle, size_t count, _cl_mem* points, uint32_t flags, _cl_mem* results) {
  const Coordinates coordinates = coordinates_of(flags, SPLINECAST_DOUBLE_POINTS);
  if (!handle.on_callers_queue) fail_usage("only a field from splinecast_field_create_cl can read your buffers");
  if (count == 0) return;
  if (&required(points, "points") == &required(results, "results")) fail_usage("`points` and `results` are one buffer");
  handle.use([&] {
    DeviceSampler& sampler = *handle.field->on_device();
    const gpu::Buffer in = sampler.device().wrap_buffer(points);
    sampler.sample({&in, count, (flags & SPLINECAST_DOUBLE_POINTS) != 0, coordinates},
                   sampler.device().wrap_buffer(results));
  });
}

std::vector<Particle> particles_of(const splinecast_run& run) {
  std::vector<Particle> particles(run.count);
  for (size_t i = 0; i < run.count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      particles[i].position[axis] = run.positions[3 * i + axis];
      if (run.velocities != nullptr) particles[i].velocity[axis] = run.velocities[3 * i + axis];
    }
    if (run.charges != nullptr) particles[i].charge = run.charges[i];
    if (run.masses != nullptr) particles[i].mass = run.masses[i];
  }
  return particles;
}

void hand_back(std::span<const TracedParticle> particles, const splinecast_run& run) {
  for (size_t i = 0; i < run.count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      run.positions[3 * i + axis] = particles[i].position[axis];
      if (run.velocities != nullptr) run.velocities[3 * i + axis] = particles[i].velocity[axis];
    }
    if (run.energies != nullptr) run.energies[i] = particles[i].energy;
    if (run.fates != nullptr) run.fates[i] = static_cast<int32_t>(particles[i].fate);
  }
}

void trace_run(splinecast_field& handle, splinecast_run* given) {
  const splinecast_run run = known_members(given, "run");
  if (run.count > 0) required(run.positions, "positions");
  if (run.steps < 0) fail_usage("`steps` is negative; to go back in time, make dt negative");
  const Progress progress([&](double share) {
    if (run.progress != nullptr && run.progress(share, run.context) != 0)
      throw Error("cancelled", Error::Kind::cancelled);
  });
  handle.use([&] {
    Tracer tracer = Tracer::on(*handle.field, particles_of(run), {run.dt, run.damping}, handle.threads);
    const std::vector<TracedParticle> start = tracer.particles();
    tracer.advance(run.steps, progress);
    const std::vector<TracedParticle> end = tracer.particles();
    const TraceSummary summary = summarise(start, end);
    hand_back(end, run);
    given->energy_drift = summary.energy_drift;
    given->longest_step_voxels = summary.longest_stride;
  });
}

}  // namespace
}  // namespace splinecast::api

splinecast_status splinecast_sample(splinecast_field* field, size_t count, const double* points, uint32_t flags,
                                    float* values, float* gradients) {
  return splinecast::api::sample_on_host(field, count, points, nullptr, flags, values, gradients);
}

splinecast_status splinecast_sample_float(splinecast_field* field, size_t count, const float* points, uint32_t flags,
                                          float* values, float* gradients) {
  return splinecast::api::sample_on_host(field, count, nullptr, points, flags, values, gradients);
}

splinecast_status splinecast_sample_cl(splinecast_field* field, size_t count, _cl_mem* points, uint32_t flags,
                                       _cl_mem* results) {
  using namespace splinecast::api;
  return guarded([&] { sample_on_queue(required(field, "field"), count, points, flags, results); });
}

splinecast_status splinecast_trace(splinecast_field* field, splinecast_run* run) {
  using namespace splinecast::api;
  return guarded([&] { trace_run(required(field, "field"), run); });
}
