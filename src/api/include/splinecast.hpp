// C++17 over splinecast.h, which says what each call means: handles free themselves and failures throw.
#pragma once

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "splinecast.h"

namespace splinecast {
inline namespace v0 {

class Error : public std::runtime_error {
 public:
  Error(splinecast_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  splinecast_status status() const { return status_; }

 private:
  splinecast_status status_;
};

inline void check(splinecast_status status) {
  if (status != SPLINECAST_OK) throw Error(status, splinecast_last_error());
}

using Point = std::array<double, 3>;
using Gradient = std::array<float, 3>;
using Dims = std::array<int64_t, 3>;
using Affine = std::array<double, 12>;  // 3 rows of 4

// A file, or a dense array with x fastest, which must live until the Field or Renderer is made.
class Source {
 public:
  Source(std::string path) : path_(std::move(path)) {}
  Source(const char* path) : path_(path) {}
  template <typename T>
  Source(const T* data, const Dims& dims, const Affine& voxel_to_world = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0})
      : data_(data), type_(type_of<T>()), dims_(dims), voxel_to_world_(voxel_to_world) {}

  // For an array, `count` grids that follow one another. For a file, all its channels.
  Source components(int64_t count = 1) const {
    Source several = *this;
    several.components_ = count;
    return several;
  }

  // Valid while this and `options` live.
  splinecast_source with(const std::string& options) const {
    splinecast_source source{};
    source.struct_size = sizeof source;
    source.options = options.c_str();
    source.path = data_ == nullptr ? path_.c_str() : nullptr;
    source.data = data_;
    source.type = type_;
    for (size_t axis = 0; axis < 3; ++axis) source.dims[axis] = dims_[axis];
    source.voxel_to_world = data_ == nullptr ? nullptr : voxel_to_world_.data();
    source.components = components_;
    return source;
  }

 private:
  template <typename T>
  static constexpr int64_t type_of() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "samples are numbers of up to 64 bits");
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? SPLINECAST_FLOAT32 : SPLINECAST_FLOAT64;
    const int64_t signed_type = sizeof(T) == 1   ? SPLINECAST_INT8
                                : sizeof(T) == 2 ? SPLINECAST_INT16
                                : sizeof(T) == 4 ? SPLINECAST_INT32
                                                 : SPLINECAST_INT64;
    return std::is_signed_v<T> ? signed_type : signed_type + 1;
  }

  std::string path_;
  const void* data_ = nullptr;
  int64_t type_ = 0;
  Dims dims_{};
  Affine voxel_to_world_{};
  int64_t components_ = 0;
};

// It keeps these two members, so it may be unpacked. The other structs may gain more at their ends.
struct Samples {
  std::vector<float> values;
  std::vector<Gradient> gradients;
};

// One entry for each component of each point, or with weights for each point.
struct Derivatives {
  std::vector<double> values;
  std::vector<Point> gradients;
  std::vector<std::array<double, 9>> hessians;
};

struct Relaxation {
  std::vector<Point> anchors;   // the same number for each particle; empty for one each, at its start
  std::vector<double> weights;  // empty, or one for each component of each particle
  Point stiffness{};
  double bond_stiffness = 0, bond_length = 0;
  double tolerance = 1e-4;
  int64_t steps = 1000;
};

// One entry for each anchor.
struct RelaxReport {
  std::vector<Point> positions;
  std::vector<double> energies;
  std::vector<Point> forces;
  std::vector<int32_t> converged;
};

struct Particles {
  std::vector<Point> positions;
  // Each is empty, or has one entry for each particle.
  std::vector<Point> velocities;
  std::vector<double> charges;
  std::vector<double> masses;
  std::vector<double> weights = {};  // empty, or one for each component of each particle
};

struct TraceReport {
  std::vector<double> energies;
  std::vector<int32_t> fates;
  double energy_drift = 0;
  double longest_step_voxels = 0;
};

class Field {
 public:
  // With a cl_command_queue, the field lives in its context.
  explicit Field(const Source& source, const std::string& options = "", _cl_command_queue* queue = nullptr) {
    const splinecast_source plain = source.with(options);
    splinecast_field* made = nullptr;
    check(queue != nullptr ? splinecast_field_create_cl(&plain, queue, &made) : splinecast_field_create(&plain, &made));
    handle_.reset(made);
  }

  Samples sample(const std::vector<Point>& points, uint32_t flags = 0) const {
    const size_t results = points.size() * components();
    Samples samples{std::vector<float>(results), std::vector<Gradient>(results)};
    check(splinecast_sample(get(), points.size(), numbers(points), flags, samples.values.data(),
                            numbers(samples.gradients)));
    return samples;
  }

  Derivatives evaluate(const std::vector<Point>& points, const std::vector<double>& weights = {}, bool hessians = false,
                       uint32_t flags = 0) const {
    const size_t results = points.size() * (weights.empty() ? components() : 1);
    Derivatives found{std::vector<double>(results), std::vector<Point>(results), {}};
    found.hessians.resize(hessians ? results : 0);
    if ((flags & ~uint32_t{SPLINECAST_INDEX}) != 0)
      throw Error(SPLINECAST_BAD_ARGUMENT, "the only flag is SPLINECAST_INDEX");
    const splinecast_query query{sizeof query,
                                 flags,
                                 points.size(),
                                 numbers(points),
                                 checked(weights, points.size()),
                                 found.values.data(),
                                 numbers(found.gradients),
                                 numbers(found.hessians)};
    check(splinecast_evaluate(get(), &query));
    return found;
  }

  RelaxReport relax(const std::vector<Point>& starts, const Relaxation& how = {}) const {
    const size_t each = how.anchors.empty() || starts.empty() ? 1 : how.anchors.size() / starts.size();
    const size_t results = each * starts.size();
    if (!how.anchors.empty() && how.anchors.size() != results)
      throw Error(SPLINECAST_BAD_ARGUMENT, "each particle needs the same number of anchors");
    RelaxReport report{std::vector<Point>(results), std::vector<double>(results), std::vector<Point>(results),
                       std::vector<int32_t>(results)};
    splinecast_relaxation call{};
    call.struct_size = sizeof call;
    for (size_t axis = 0; axis < 3; ++axis) call.stiffness[axis] = how.stiffness[axis];
    call.bond_stiffness = how.bond_stiffness;
    call.bond_length = how.bond_length;
    call.tolerance = how.tolerance;
    call.steps = how.steps;
    call.count = starts.size();
    call.starts = numbers(starts);
    call.weights = checked(how.weights, starts.size());
    call.anchors_each = each;
    call.anchors = numbers(how.anchors);
    call.positions = numbers(report.positions);
    call.energies = report.energies.data();
    call.forces = numbers(report.forces);
    call.converged = report.converged.data();
    check(splinecast_relax(get(), &call));
    return report;
  }

  void sample(size_t count, _cl_mem* points, _cl_mem* results, uint32_t flags = 0) const {
    check(splinecast_sample_cl(get(), count, points, flags, results));
  }

  // Moves `particles` on.
  TraceReport trace(Particles& particles, double dt, int64_t steps, double damping = 0) const {
    const size_t count = particles.positions.size();
    for (const size_t size : {particles.velocities.size(), particles.charges.size(), particles.masses.size()}) {
      if (size != 0 && size != count) throw Error(SPLINECAST_BAD_ARGUMENT, "the particles' arrays differ in length");
    }
    particles.velocities.resize(count);
    TraceReport report{std::vector<double>(count), std::vector<int32_t>(count)};
    splinecast_run run{};
    run.struct_size = sizeof run;
    run.dt = dt;
    run.steps = steps;
    run.damping = damping;
    run.count = count;
    run.positions = numbers(particles.positions);
    run.velocities = numbers(particles.velocities);
    run.charges = particles.charges.empty() ? nullptr : particles.charges.data();
    run.masses = particles.masses.empty() ? nullptr : particles.masses.data();
    run.weights = checked(particles.weights, count);
    run.energies = report.energies.data();
    run.fates = report.fates.data();
    check(splinecast_trace(get(), &run));
    report.energy_drift = run.energy_drift;
    report.longest_step_voxels = run.longest_step_voxels;
    return report;
  }

  Dims dims() const {
    Dims counts{};
    check(splinecast_field_grid(get(), counts.data(), nullptr));
    return counts;
  }

  Affine voxel_to_world() const {
    Affine matrix{};
    check(splinecast_field_grid(get(), nullptr, matrix.data()));
    return matrix;
  }

  size_t components() const { return static_cast<size_t>(splinecast_field_components(get())); }
  std::string json() const { return splinecast_field_json(get()); }
  splinecast_field* get() const { return handle_.get(); }

 private:
  const double* checked(const std::vector<double>& weights, size_t count) const {
    if (!weights.empty() && weights.size() != count * components())
      throw Error(SPLINECAST_BAD_ARGUMENT, "each point needs one weight for each component");
    return weights.empty() ? nullptr : weights.data();
  }

  template <typename Triples>
  static auto numbers(Triples& triples) -> decltype(triples[0].data()) {
    return triples.empty() ? nullptr : triples[0].data();
  }

  std::unique_ptr<splinecast_field, void (*)(splinecast_field*)> handle_{nullptr, splinecast_field_destroy};
};

// A layer over a Renderer's source, with the options of a layer: "colour=red threshold=3".
struct Overlay {
  Source source;
  std::string options = {};
};

class Renderer {
 public:
  explicit Renderer(const Source& source, const std::string& options = "", const std::vector<Overlay>& overlays = {}) {
    const splinecast_source plain = source.with(options);
    std::vector<splinecast_source> layers(overlays.size());
    std::vector<const splinecast_source*> pointers(overlays.size());
    for (size_t i = 0; i < overlays.size(); ++i) {
      layers[i] = overlays[i].source.with(overlays[i].options);
      pointers[i] = &layers[i];
    }
    splinecast_renderer* made = nullptr;
    check(splinecast_renderer_create_layers(&plain, pointers.size(), pointers.data(), &made));
    handle_.reset(made);
  }

  // RGBA, top row first.
  std::vector<uint8_t> render(int32_t width, int32_t height, const std::string& options = "") const {
    const bool sized = width > 0 && height > 0;
    std::vector<uint8_t> pixels(sized ? 4 * static_cast<size_t>(width) * static_cast<size_t>(height) : 0);
    check(splinecast_render(get(), options.c_str(), width, height, pixels.data()));
    return pixels;
  }

  splinecast_renderer* get() const { return handle_.get(); }

 private:
  std::unique_ptr<splinecast_renderer, void (*)(splinecast_renderer*)> handle_{nullptr, splinecast_renderer_destroy};
};

}  // namespace v0
}  // namespace splinecast
