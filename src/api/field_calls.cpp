// Sampling, tracing and relaxing.
#include "api/field_handle.h"
#include "dynamics/relaxation.h"
#include "dynamics/tracer.h"

namespace splinecast::api {
namespace {

static_assert(static_cast<int>(Fate::left) == SPLINECAST_LEFT && static_cast<int>(Fate::lost) == SPLINECAST_LOST &&
              static_cast<int>(Fate::outside) == SPLINECAST_OUTSIDE);

Coordinates coordinates_of(uint64_t flags, uint64_t other_known_flags = 0) {
  if ((flags & ~(SPLINECAST_INDEX | other_known_flags)) != 0)
    fail_usage("`flags` is {}, which this call does not know", flags);
  return (flags & SPLINECAST_INDEX) != 0 ? Coordinates::index : Coordinates::world;
}

template <typename T>
ResultArrays<T> arrays_of(const splinecast_query& query) {
  return {static_cast<T*>(query.values), static_cast<glm::vec<3, T>*>(query.gradients),
          static_cast<glm::mat<3, 3, T>*>(query.hessians)};
}

void evaluate(splinecast_field& handle, const splinecast_query& query) {
  if (query.count > 0 && query.points == nullptr) fail_usage("`points` is NULL");
  Points points;
  points.coordinates = coordinates_of(query.flags, SPLINECAST_FLOAT_POINTS | SPLINECAST_FLOAT_RESULTS);
  if ((query.flags & SPLINECAST_FLOAT_POINTS) != 0) {
    points.floats = static_cast<const float*>(query.points);
  } else {
    points.doubles = static_cast<const double*>(query.points);
  }
  points.count = query.count;
  points.weights = query.weights;
  const SampleSink sink = (query.flags & SPLINECAST_FLOAT_RESULTS) != 0
                              ? SampleSink{.floats = arrays_of<float>(query)}
                              : SampleSink{.doubles = arrays_of<double>(query)};
  handle.use([&] { handle.field->sample(points, sink, handle.threads); });
}

splinecast_status sample_floats(splinecast_field* field, size_t count, const void* points, uint32_t flags,
                                uint32_t point_type, float* values, float* gradients) {
  return guarded([&] {
    coordinates_of(flags);
    evaluate(required(field, "field"),
             {0, flags | point_type | SPLINECAST_FLOAT_RESULTS, count, points, nullptr, values, gradients});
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

std::vector<Particle> particles_of(const splinecast_run& run, size_t components) {
  std::vector<Particle> particles(run.count);
  for (size_t i = 0; i < run.count; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      particles[i].position[axis] = run.positions[3 * i + axis];
      if (run.velocities != nullptr) particles[i].velocity[axis] = run.velocities[3 * i + axis];
    }
    if (run.charges != nullptr) particles[i].charge = run.charges[i];
    if (run.masses != nullptr) particles[i].mass = run.masses[i];
    if (run.weights != nullptr)
      particles[i].weights.assign(run.weights + i * components, run.weights + (i + 1) * components);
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

template <typename Struct>
Progress progress_of(const Struct& call) {
  return Progress([&call](double share) {
    if (call.progress != nullptr && call.progress(share, call.context) != 0)
      throw Error("cancelled", Error::Kind::cancelled);
  });
}

void relax_particles(splinecast_field& handle, splinecast_relaxation* given) {
  const splinecast_relaxation call = known_members(given, "relaxation");
  if (call.count > 0) required(call.starts, "starts");
  if (call.anchors != nullptr && call.anchors_each == 0) fail_usage("`anchors_each` is 0");
  const std::vector<Particle> particles =
      particles_of({.count = call.count, .positions = const_cast<double*>(call.starts), .weights = call.weights},
                   handle.field->geometry().components());
  const std::span anchors(reinterpret_cast<const glm::dvec3*>(call.anchors),
                          call.anchors != nullptr ? call.count * call.anchors_each : 0);
  const Relaxation relaxation{{call.stiffness[0], call.stiffness[1], call.stiffness[2]},
                              call.bond_stiffness,
                              call.bond_length,
                              call.tolerance,
                              call.steps};
  RelaxedProbes end;
  handle.use([&] { end = relax(*handle.field, particles, anchors, relaxation, handle.threads, progress_of(call)); });
  for (size_t i = 0; i < end.probes.size(); ++i) {
    const RelaxedProbe& probe = end.probes[i];
    if (call.positions != nullptr) std::copy_n(&probe.position.x, 3, call.positions + 3 * i);
    if (call.energies != nullptr) call.energies[i] = probe.energy;
    if (call.forces != nullptr) std::copy_n(&probe.force.x, 3, call.forces + 3 * i);
    if (call.converged != nullptr) call.converged[i] = probe.converged;
  }
  given->kernel_ms = end.kernel_ms;
}

void trace_run(splinecast_field& handle, splinecast_run* given) {
  const splinecast_run run = known_members(given, "run");
  if (run.count > 0) required(run.positions, "positions");
  if (run.steps < 0) fail_usage("`steps` is negative; to go back in time, make dt negative");
  const Progress progress = progress_of(run);
  handle.use([&] {
    Tracer tracer = Tracer::on(*handle.field, particles_of(run, handle.field->geometry().components()),
                               {run.dt, run.damping}, handle.threads);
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
  return splinecast::api::sample_floats(field, count, points, flags, 0, values, gradients);
}

splinecast_status splinecast_sample_float(splinecast_field* field, size_t count, const float* points, uint32_t flags,
                                          float* values, float* gradients) {
  return splinecast::api::sample_floats(field, count, points, flags, SPLINECAST_FLOAT_POINTS, values, gradients);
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

splinecast_status splinecast_evaluate(splinecast_field* field, const splinecast_query* query) {
  using namespace splinecast::api;
  return guarded([&] { evaluate(required(field, "field"), known_members(query, "query")); });
}

splinecast_status splinecast_relax(splinecast_field* field, splinecast_relaxation* relaxation) {
  using namespace splinecast::api;
  return guarded([&] { relax_particles(required(field, "field"), relaxation); });
}
