#include "spline/field.h"

#include "base/error.h"
#include "platform/system.h"
#include "spline/device_blocks.h"

namespace splinecast {
namespace {

// By rough rates, in seconds. Points that the host holds never qualify: the bus is no faster than the CPU's sampler.
bool worth_starting_a_driver(const Workload& work, const FieldOptions& options) {
  constexpr double driver_start = 1;
  constexpr double cpu_step = 8e-8;
  constexpr double gpu_step = 5e-10;
  constexpr double gpu_lone_step = 4e-7;  // one item on its own is slow
  if (work.particles == 0 || options.precision == Precision::float64) return false;
  const auto particles = static_cast<double>(work.particles);
  const int cores = work.threads > 0 ? std::min(work.threads, usable_cores()) : usable_cores();
  const double on_cpu = work.steps * cpu_step * std::ceil(particles / cores);
  return driver_start + work.steps * std::max(particles * gpu_step, gpu_lone_step) < on_cpu;
}

std::unique_ptr<gpu::Device> open_one_api(gpu::Api api, const FieldOptions& options) {
  using Gl = gpu::DeviceOptions::Gl;
  return std::make_unique<gpu::Device>(gpu::DeviceOptions{
      .gl = api == gpu::Api::gl ? Gl::headless : Gl::none, .cl = api == gpu::Api::cl, .device = options.device.name});
}

// OpenCL first: it needs no graphics stack. With `gpu_only`, null where both are missing or software.
std::unique_ptr<gpu::Device> open_best_api(const FieldOptions& options, bool gpu_only) {
  if (options.device.backend == BackendChoice::gl) return open_one_api(gpu::Api::gl, options);
  if (options.device.backend == BackendChoice::cl) return open_one_api(gpu::Api::cl, options);
  // A name or an index may belong to either API.
  if (!options.device.name.empty())
    return std::make_unique<gpu::Device>(gpu::DeviceOptions{.device = options.device.name});
  std::unique_ptr<gpu::Device> software;
  for (const gpu::Api api : {gpu::Api::cl, gpu::Api::gl}) {
    std::unique_ptr<gpu::Device> device = open_one_api(api, options);
    if (device->has(api) && !device->backend(api).info().software) return device;
    if (!gpu_only && (!software || !software->has(gpu::Api::cl))) software = std::move(device);
  }
  return software;
}

void require_a_route(const FieldOptions& options, size_t components, bool on_device) {
  require_compatible(options.filter, options.device.fetch);
  if (on_device && options.precision == Precision::float64)
    fail_usage("precision double is for the back end `cpu`; OpenGL and OpenCL sample floats");
  if (components > 1 && options.device.fetch != Fetch::automatic && options.device.fetch != Fetch::buffer)
    fail_usage("a field of several components needs the fetch `buffer`");
  if (options.device.backend == BackendChoice::cpu && options.device.fetch == Fetch::hardware) {
    fail_usage("the fetch `hardware` needs a texture unit, and the back end `cpu` has none: choose `gl` or `cl`");
  }
}

std::vector<Fetch> fetches_to_try(const FieldOptions& options, const gpu::DeviceInfo& info, bool needs_jets) {
  if (options.device.fetch != Fetch::automatic) return {options.device.fetch};
  if (needs_jets) return {Fetch::buffer};
  if (info.software || options.filter >= Filter::linear) return {Fetch::buffer, Fetch::texture};
  return {Fetch::packed, Fetch::buffer, Fetch::texture};
}

}  // namespace

Field::Field(const GridView& grid, const FieldOptions& options, const Workload& work) {
  require_a_route(options, grid.components.size(), needs_device(options));
  if (needs_device(options)) {
    device_ = open_best_api(options, false);
    place_on(device_->backend(options.device.backend), grid, options, work);
  } else if (options.device.backend == BackendChoice::automatic && worth_starting_a_driver(work, options)) {
    try {
      device_ = open_best_api(options, true);
      if (device_) place_on(device_->backend(options.device.backend), grid, options, work);
    } catch (const Error& error) {
      device_.reset();
      notice_ = fmt::format("running on the CPU: {}", error.what());
    }
  }
  if (!on_device_) cpu_ = std::make_unique<CpuSampler>(grid, options.filter, options.precision);
}

Field::Field(const GridView& grid, const FieldOptions& options, std::unique_ptr<gpu::Device> device)
    : device_(std::move(device)) {
  require_a_route(options, grid.components.size(), true);
  place_on(device_->backend(BackendChoice::automatic), grid, options, {});
}

Field::Field(Volume streamed, const FieldOptions& options)
    : streamed_(std::make_unique<const Volume>(std::move(streamed))),
      by_blocks_(std::make_unique<BlockSampler>(*streamed_, options.filter, options.edges, options.precision)) {
  require_a_route(options, 1, false);
}

void Field::place_on(gpu::Backend& backend, const GridView& grid, const FieldOptions& options, const Workload& work) {
  const gpu::DeviceInfo& info = backend.info();
  const auto components = static_cast<int>(grid.components.size());
  const glm::ivec3 size = (grid.geometry.dims + 2 * padding_of(options.filter)) * glm::ivec3(1, 1, components);
  const size_t room = std::min(options.device.max_memory > 0 ? options.device.max_memory : SIZE_MAX,
                               info.memory > 0 ? info.memory : SIZE_MAX);
  const size_t particle_bytes = work.particles * device_bytes<host_kernels::ParticleState>(info.doubles);

  std::string obstacle;
  for (const Fetch fetch : fetches_to_try(options, info, work.needs_jets || grid.geometry.needs_jets(options.filter))) {
    const size_t needed = grid_bytes(size, fetch) + std::max(particle_bytes, DeviceSampler::least_spare_bytes);
    std::string cause;
    if (particle_bytes > std::min(info.max_buffer, info.max_struct_buffer)) {
      cause = fmt::format("{} particles are more than one buffer holds", work.particles);
    } else if (!within_limits(info, size, fetch)) {
      cause = fmt::format("the grid is too large for the fetch `{}`", name(fetch));
    } else if (needed > room) {
      cause = fmt::format("the fetch `{}` needs {:.2f} MiB, and {:.2f} may be used", name(fetch), mebibytes_of(needed),
                          mebibytes_of(room));
    } else {
      try {
        on_device_ = std::make_unique<DeviceSampler>(
            *device_, backend, grid, DeviceSampler::Options{options.filter, fetch, room - grid_bytes(size, fetch)});
        return;
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::out_of_memory) throw;
        cause = error.what();
      }
    }
    // The plain buffer is the least that would do.
    if (obstacle.empty() || fetch == Fetch::buffer) obstacle = cause;
  }
  throw Error(fmt::format("the work does not fit {} at full resolution: {}{}", info.name, obstacle,
                          needs_device(options) ? "; the back end `cpu` has no such limit" : ""),
              Error::Kind::out_of_memory);
}

size_t Field::sample(const Points& points, const SampleSink& sink, int threads, const Progress& progress) {
  if (by_blocks_) return by_blocks_->sample(points, sink, threads, progress);
  return cpu_ ? cpu_->sample(points, sink, threads) : on_device_->sample(points, sink);
}

const GridGeometry& Field::geometry() const {
  if (by_blocks_) return by_blocks_->geometry();
  return cpu_ ? cpu_->geometry() : on_device_->geometry();
}

std::string_view Field::backend_name() const {
  return on_device_ ? name(on_device_->backend().api()) : name(BackendChoice::cpu);
}

std::string Field::device_name() const { return on_device_ ? on_device_->backend().info().name : "CPU"; }

}  // namespace splinecast
