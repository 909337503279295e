#include "dynamics/relaxation.h"

#include <climits>

#include "base/error.h"
#include "base/timing.h"
#include "dynamics/particle_units.h"
#include "platform/parallel.h"
#include "spline/device_blocks.h"

namespace splinecast {
namespace {

void check_relaxation(const Relaxation& it) {
  const auto is_size = [](double number) { return std::isfinite(number) && number >= 0; };
  if (!is_size(it.stiffness.x) || !is_size(it.stiffness.y) || !is_size(it.stiffness.z))
    fail_usage("the stiffness must be finite and not negative");
  if (!is_size(it.bond_stiffness) || !is_size(it.bond_length))
    fail_usage("the bond's stiffness and length must be finite and not negative");
  if (!is_size(it.tolerance) || it.tolerance == 0) fail_usage("the tolerance must be finite and above 0");
  if (it.steps < 0 || it.steps > INT_MAX) fail_usage("steps must be from 0 to {}", INT_MAX);
}

// One call's probes, in the units of kernels/params/relaxation.h.
template <typename T>
class ProbeRun {
 public:
  using Kernels = host_kernels::Jets<T>;

  ProbeRun(const GridGeometry& geometry, std::span<const Particle> particles, std::span<const glm::dvec3> anchors,
           const Relaxation& relaxation, int threads)
      : geometry_(geometry),
        particles_(particles),
        anchors_(anchors),
        relaxation_(relaxation),
        threads_(threads),
        each_(anchors.size() / particles.size()),
        shares_(checked_shares(geometry, particles)),
        probes_(particles.size()),
        stops_(anchors.size()) {
    const glm::dmat3& axes = geometry.world_from_voxel;
    length_ = INFINITY;
    for (int axis = 0; axis < 3; ++axis) {
      if (geometry.dims[axis] > 1 || voxel_count(geometry.dims) == 1)
        length_ = std::min(length_, glm::length(axes[axis]));
    }
    set_params();
    // A bond that has no length yet hangs down the last axis that the grid has.
    const glm::dvec3 dims = glm::dvec3(geometry.dims) * geometry.voxel_from_index;
    const glm::dvec3 down = -glm::normalize(axes * geometry.voxel_from_index[dims.z > 1 ? 2 : dims.y > 1 ? 1 : 0]);
    each_particle([&](size_t i) {
      glm::dvec3 offset = (particles[i].position - anchors[i * each_]) / length_;
      if (offset == glm::dvec3(0) && relaxation.bond_stiffness * relaxation.bond_length > 0) offset = 1e-6 * down;
      const double pull = -particles[i].charge * coding_of(geometry, particles[i]).scale;
      probes_[i] = {.offset = host_kernels::as_real3(offset),
                    .fire = Kernels().fire_at_rest(0),
                    .pull = static_cast<T>(pull / length_ / relaxation.tolerance)};
      for (size_t stop = i * each_; stop < (i + 1) * each_; ++stop) {
        const glm::dvec3 place = (anchors[stop] - geometry.origin) / length_;
        if (!std::isfinite(place.x + place.y + place.z)) fail_usage("anchor {} is not finite", stop);
        stops_[stop] = {.place = host_kernels::as_real3(place)};
      }
    });
  }

  double run_on_cpu(const SplineGridOf<T>& spline, Filter filter, const Progress& progress) {
    constexpr size_t probes_in_a_part = 64;
    const Stopwatch clock;
    const auto relax_part = [&](size_t part, const Progress& heartbeat) {
      for (size_t i = part * probes_in_a_part; i < std::min((part + 1) * probes_in_a_part, probes_.size()); ++i) {
        host_kernels::run_specialised(filter, [&](int kind) {
          Kernels kernels = host_kernels::jets_of(spline, shares_.data());
          kernels.params = params_;
          kernels.stops = stops_.data();
          while ((probes_[i] = kernels.relax_probe(0, kind, probes_[i], i)).stop < params_.stops) heartbeat(0);
        });
      }
    };
    parallel_parts((probes_.size() - 1) / probes_in_a_part + 1, progress, relax_part, threads_);
    return clock.ms();
  }

  double run_on_device(DeviceSampler& field, const Progress& progress) {
    using Probe = typename Kernels::Probe;
    using Stop = typename Kernels::Stop;
    gpu::Backend& backend = field.backend();
    const size_t probe_bytes = probes_.size() * device_bytes<Probe>(field.doubles());
    const size_t stop_bytes = stops_.size() * device_bytes<Stop>(field.doubles());
    if (stops_.size() > INT_MAX || probe_bytes + stop_bytes > field.spare_bytes() ||
        std::max(probe_bytes, stop_bytes) > backend.info().max_buffer) {
      throw Error(fmt::format("{} anchors need {:.2f} MiB, which is too much for {}: relax fewer at a time",
                              stops_.size(), mebibytes_of(probe_bytes + stop_bytes), backend.info().name),
                  Error::Kind::out_of_memory);
    }
    gpu::KernelSpec spec = field.jets_spec("passes/relax.h", "params/relaxation.h", "RelaxParams", true);
    constexpr auto written = gpu::Slot::Kind::write_buffer;
    spec.slots.insert(spec.slots.end(),
                      {{"probes", written, "Probe"}, {"stops", written, "Stop"}, {"busy", written, "uint"}});
    // A scan has few probes for a large GPU, and small groups spread them over all its cores.
    spec.group = {32, 1, 1};
    const gpu::Kernel& kernel = backend.build(spec);
    const gpu::Buffer shares = field.upload_shares(shares_);
    const gpu::Buffer probes = field.device().make_buffer(probe_bytes), stops = field.device().make_buffer(stop_bytes);
    const gpu::Buffer busy = field.device().make_buffer(sizeof(uint32_t));
    write_blocks<Probe>(backend, probes, probes_, field.doubles());
    write_blocks<Stop>(backend, stops, stops_, field.doubles());

    double kernel_ms = 0;
    for (auto unfinished = static_cast<uint32_t>(probes_.size()); unfinished > 0;) {
      progress(1 - unfinished / static_cast<double>(probes_.size()));
      backend.fill(busy, 0);
      run_items(backend, field.doubles(), kernel, params_, 0, static_cast<int>(probes_.size()),
                {&field.plain(), &shares, &probes, &stops, &busy}, params_.evaluations);
      kernel_ms += backend.finish().kernel_ms;
      backend.read(busy, std::as_writable_bytes(std::span(&unfinished, 1)));
    }
    read_blocks<Stop>(backend, stops, stops_, field.doubles());
    return kernel_ms;
  }

  LargeVector<RelaxedProbe> results() const {
    LargeVector<RelaxedProbe> results(stops_.size());
    each_particle([&](size_t i) {
      const Coding coding = coding_of(geometry_, particles_[i]);
      const double charge = particles_[i].charge;
      for (size_t at = i * each_; at < (i + 1) * each_; ++at) {
        const auto& stop = stops_[at];
        const glm::dvec3 offset = host_kernels::as_dvec3(stop.place) * length_;
        const double stretch = glm::length(offset) - relaxation_.bond_length;
        const double springs =
            glm::dot(relaxation_.stiffness, offset * offset) + relaxation_.bond_stiffness * stretch * stretch;
        results[at] = {anchors_[at] + offset, host_kernels::as_dvec3(stop.field) * (-charge * coding.scale / length_),
                       charge * (coding.offset + coding.scale * stop.field.w) + springs / 2, stop.taken,
                       stop.converged != 0};
      }
    });
    return results;
  }

 private:
  void set_params() {
    host_kernels::Placement placement = host_kernels::placement_of<T>(geometry_, Coordinates::world);
    placement.origin = {0, 0, 0};
    for (auto* axis : {&placement.by_x, &placement.by_y, &placement.by_z}) *axis = *axis * length_;
    const auto to_world = host_kernels::world_gradient_of<T>(geometry_, length_);
    const glm::vec<4, T> stiff =
        glm::dvec4(relaxation_.stiffness, relaxation_.bond_stiffness) * (length_ / relaxation_.tolerance);
    params_ = {.placement = placement,
               .by_x = to_world.by_x,
               .by_y = to_world.by_y,
               .by_z = to_world.by_z,
               .tether = {{stiff.x, stiff.y, stiff.z}, stiff.w, static_cast<T>(relaxation_.bond_length / length_)},
               .size = {geometry_.padded_size(), 0},
               .stops = static_cast<int>(each_),
               .most_steps = static_cast<int>(relaxation_.steps),
               .evaluations = std::min(most_evaluations(geometry_), 512)};
  }

  template <typename Work>
  void each_particle(const Work& work) const {
    const auto range = [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) work(i);
    };
    parallel_for(particles_.size(), (1 << 15) / each_, range, threads_);
  }

  const GridGeometry& geometry_;
  std::span<const Particle> particles_;
  std::span<const glm::dvec3> anchors_;
  Relaxation relaxation_;
  int threads_;
  size_t each_;    // anchors of a particle
  double length_;  // the finest spacing
  std::vector<double> shares_;
  std::vector<typename Kernels::Probe> probes_;
  LargeVector<typename Kernels::Stop> stops_;
  typename Kernels::RelaxParams params_{};
};

}  // namespace

RelaxedProbes relax(const Field& field, std::span<const Particle> particles, std::span<const glm::dvec3> anchors,
                    const Relaxation& relaxation, int threads, const Progress& progress) {
  check_relaxation(relaxation);
  if (field.is_streamed()) fail("relaxation needs the whole volume in memory: raise --host-memory");
  if (particles.empty()) return {};
  std::vector<glm::dvec3> starts;
  if (anchors.empty()) {
    std::ranges::transform(particles, back_inserter(starts), &Particle::position);
    anchors = starts;
  }
  if (anchors.size() % particles.size() != 0 || anchors.size() / particles.size() > INT_MAX)
    fail_usage("{} anchors cannot be shared evenly among {} particles", anchors.size(), particles.size());

  if (field.on_device() != nullptr) {
    ProbeRun<float> run(field.geometry(), particles, anchors, relaxation, threads);
    const double kernel_ms = run.run_on_device(*field.on_device(), progress);
    return {run.results(), kernel_ms};
  }
  const auto on_cpu = [&]<typename T>(const SplineGridOf<T>& spline) -> RelaxedProbes {
    ProbeRun<T> run(field.geometry(), particles, anchors, relaxation, threads);
    const double kernel_ms = run.run_on_cpu(spline, field.cpu()->filter(), progress);
    return {run.results(), kernel_ms};
  };
  return std::visit(on_cpu, field.cpu()->any_grid());
}

}  // namespace splinecast
