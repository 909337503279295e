#include "spline/device_sampler.h"

#include <climits>

#include "base/error.h"
#include "spline/device_blocks.h"

namespace splinecast {
namespace {

constexpr size_t most_batch_points = 1 << 20;
// Points that are binned together. The more, the more often each tap is used while it is in the cache.
constexpr size_t most_binned_points = 1 << 24;

host_kernels::PointParams point_params(const GridGeometry& geometry, Coordinates coordinates, const Coding& coding) {
  const auto to_world = host_kernels::world_gradient_of<float>(geometry);
  return {.placement = host_kernels::placement_of(geometry, coordinates),
          .world_gradient = {to_world.by_x, to_world.by_y, to_world.by_z},
          .size = {geometry.padded_size(), 0},
          .value_scale = static_cast<float>(coding.scale),
          .value_offset = static_cast<float>(coding.offset)};
}

gpu::Slot reading(const char* name, const char* element) { return {name, gpu::Slot::Kind::read_buffer, element}; }
gpu::Slot writing(const char* name, const char* element) { return {name, gpu::Slot::Kind::write_buffer, element}; }

void add_point_input(gpu::KernelSpec& spec, int form) {
  spec.defines["POINTS"] = form;
  spec.slots.push_back(reading("points", form == POINTS_DOUBLE ? "double" : "float"));
}

gpu::KernelSpec points_spec(const DeviceSampler& field, int form, bool binned) {
  gpu::KernelSpec spec = field.kernel_spec("passes/sample_points.h", "params/points.h", "PointParams");
  add_point_input(spec, form);
  spec.defines["BINNED"] = binned;
  spec.slots.push_back(writing("results", "vec4"));
  if (binned) spec.slots.insert(spec.slots.end(), {reading("records", "vec4"), reading("places", "int")});
  return spec;
}

gpu::KernelSpec filing_spec(const DeviceSampler& field, int form) {
  gpu::KernelSpec spec{"passes/bin_points.h",          "params/points.h",        "PointParams", {},
                       {{"DOUBLES", field.doubles()}}, {force_group_items, 1, 1}};
  add_point_input(spec, form);
  spec.slots.insert(spec.slots.end(),
                    {writing("bin_sizes", "uint"), writing("records", "uvec4"), writing("places", "int")});
  return spec;
}

gpu::KernelSpec bins_spec(const DeviceSampler& field) {
  gpu::KernelSpec spec = field.kernel_spec("passes/sample_bins.h", "params/points.h", "PointParams");
  spec.slots.insert(spec.slots.end(), {reading("bin_sizes", "uint"), writing("records", "uvec4")});
  return spec;
}

}  // namespace

struct DeviceSampler::Bins {
  glm::ivec3 shift{0};
  glm::ivec3 counts{0};
  int capacity = 0;

  size_t places() const { return voxel_count(counts) * capacity; }
};

DeviceSampler::DeviceSampler(gpu::Device& device, gpu::Backend& backend, const GridView& grid, const Options& options)
    : device_(&device),
      backend_(&backend),
      geometry_(grid.geometry),
      options_(options),
      grid_(needs_jets()
                ? DeviceGrid(device, backend,
                             make_spline_grid<float>(grid.components, geometry_.dims, options.filter, geometry_.edges),
                             options.filter)
                : DeviceGrid(device, backend, grid.components[0], geometry_.dims, options.filter, geometry_.edges)) {
  options_.use_doubles = options.use_doubles && backend.info().doubles;
  storage(backend);
}

gpu::KernelSpec DeviceSampler::kernel_spec(std::string file, std::string header, std::string params_type) const {
  gpu::KernelSpec spec{.file = std::move(file),
                       .header = std::move(header),
                       .params_type = std::move(params_type),
                       .defines = {{"DOUBLES", doubles()}, {"JETS", 0}},
                       .group = {force_group_items, 1, 1}};
  // The two differ only in their coefficients, so they share their kernels.
  add_sampler(spec, options_.filter == Filter::bspline ? Filter::cubic : options_.filter, options_.fetch,
              grid_.has_holes());
  return spec;
}

gpu::KernelSpec DeviceSampler::jets_spec(std::string file, std::string header, std::string params_type,
                                         bool mixes) const {
  gpu::KernelSpec spec = kernel_spec(std::move(file), std::move(header), std::move(params_type));
  spec.slots = {reading("grid", "float")};
  if (mixes) spec.slots.push_back(reading("shares", "float"));
  spec.defines["FETCH"] = FETCH_BUFFER;
  spec.defines["JETS"] = mixes;
  spec.defines["COMPONENTS"] = static_cast<int>(geometry_.components());
  return spec;
}

gpu::Buffer DeviceSampler::upload_shares(std::span<const double> shares) const {
  if (shares.size() > INT_MAX) fail("{} weights are too many for a device", shares.size());
  const std::vector<float> narrow(shares.begin(), shares.end());
  gpu::Buffer buffer = device_->make_buffer(gpu::bytes_of(narrow).size());
  backend_->write(buffer, gpu::bytes_of(narrow));
  return buffer;
}

void DeviceSampler::upload(const Points& points) {
  device_->reserve(points_, points.count * sizeof(glm::dvec3));
  if (doubles() && points.doubles != nullptr) {
    return backend_->write(points_, std::as_bytes(std::span(points.doubles, 3 * points.count)));
  }
  if (doubles()) return backend_->write(points_, std::as_bytes(std::span(points.floats, 3 * points.count)));

  const host_kernels::Placement placement = host_kernels::placement_of(geometry_, points.coordinates);
  std::vector<glm::vec3> located(2 * points.count);
  for (size_t i = 0; i < points.count; ++i) {
    const host_kernels::Location at = host_kernels::locate(placement, points[i]);
    located[2 * i] = at.cell;
    located[2 * i + 1] = at.inside ? glm::vec3(at.t.x, at.t.y, at.t.z) : glm::vec3(-1);
  }
  backend_->write(points_, gpu::bytes_of(located));
}

size_t DeviceSampler::sample(const Points& points, const SampleSink& sink) {
  const size_t components = geometry_.components();
  const bool mixes = points.weights != nullptr;
  const size_t each = mixes ? 1 : components;            // results for a point
  const size_t columns = sink.wants_hessians() ? 4 : 1;  // in a result
  const size_t point_bytes = sizeof(glm::dvec3) + each * columns * sizeof(Sample) + components * sizeof(float);
  const size_t batch = std::clamp<size_t>(options_.spare_bytes / point_bytes, 1, most_batch_points / components + 1);
  const int form = !doubles() ? POINTS_LOCATED : points.doubles != nullptr ? POINTS_DOUBLE : POINTS_FLOAT;
  const host_kernels::Placement placement = host_kernels::placement_of(geometry_, points.coordinates);
  std::vector<Sample> results;
  size_t outside = 0;
  for (size_t first = 0; first < points.count; first += batch) {
    const Points some = points.part(first, std::min(batch, points.count - first));
    upload(some);
    std::vector<Coding> sums(mixes ? some.count : 0);
    std::vector<double> shares(sums.size() * components);
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = mixed(geometry_.codings, points.weights + (first + i) * components, &shares[i * components]);
    const gpu::Buffer device_shares = mixes ? upload_shares(shares) : gpu::Buffer();

    results.resize(some.count * each * columns);
    device_->reserve(results_, gpu::bytes_of(results).size());
    const DevicePoints uploaded{&points_, some.count, form == POINTS_DOUBLE, some.coordinates};
    if (mixes || columns > 1) {
      queue_jets(uploaded, form, results_, device_shares, columns > 1, {});
    } else {
      // Crossing the bus takes longer than sampling in any order does.
      queue(uploaded, form, results_, Binning::never, {});
    }
    backend_->read(results_, gpu::writable_bytes_of(results));

    for (size_t i = 0; i < some.count * each; ++i) {
      const Sample* result = &results[i * columns];
      const Coding& coding = mixes ? sums[i] : geometry_.codings[i % each];
      sink.put(first * each + i, result->gradient, result->value, coding);
      if (columns > 1) {
        sink.put_hessian(first * each + i,
                         glm::dmat3(result[1].gradient, result[2].gradient, result[3].gradient) * coding.scale);
      }
      if (std::isnan(result->value) && i % each == 0 && !host_kernels::locate(placement, some[i / each]).inside)
        ++outside;
    }
  }
  return outside;
}

void DeviceSampler::queue_jets(const DevicePoints& points, int form, const gpu::Buffer& results,
                               const gpu::Buffer& shares, bool hessians, const Coding& coding) {
  gpu::KernelSpec spec = jets_spec("passes/sample_jets.h", "params/points.h", "PointParams", static_cast<bool>(shares));
  add_point_input(spec, form);
  spec.slots.push_back(writing("results", "vec4"));
  spec.defines["HESSIAN"] = hessians;
  std::vector<const gpu::Resource*> resources{&plain(), points.buffer, &results};
  if (shares) resources.insert(resources.begin() + 1, &shares);
  run_items(*backend_, doubles(), backend_->build(spec), point_params(geometry_, points.coordinates, coding), 0,
            static_cast<int>(points.count), resources);
}

void DeviceSampler::sample(const DevicePoints& points, const gpu::Buffer& results, Binning binning) {
  if (points.count > INT_MAX / 3)
    fail_usage("{} points are too many for one call; the limit is {}", points.count, INT_MAX / 3);
  if (points.doubles && !doubles())
    fail_usage("{} has no double precision: give the points as floats", backend_->info().name);
  if (geometry_.components() > 1) fail_usage("points in your own buffers need a field of one component");
  if (points.count == 0) return;
  if (points.buffer->bytes() < points.count * (points.doubles ? sizeof(glm::dvec3) : sizeof(glm::vec3))) {
    fail_usage("a buffer of {} bytes is too small for {} points", points.buffer->bytes(), points.count);
  }
  if (results.bytes() < points.count * sizeof(Sample)) {
    fail_usage("a buffer of {} bytes is too small for {} results", results.bytes(), points.count);
  }
  queue(points, points.doubles ? POINTS_DOUBLE : POINTS_FLOAT, results, binning, geometry_.coding());
}

std::optional<DeviceSampler::Bins> DeviceSampler::plan_bins(size_t points, Binning binning) const {
  // Bins pay where the grid is too large for the cache, and the points are dense enough to share taps.
  constexpr size_t cached_cells = size_t{1} << 21;
  const size_t cells = voxel_count(geometry_.dims);
  const bool pays =
      !backend_->info().software && options_.filter < Filter::linear && cells > cached_cells && points >= cells / 8;
  if (binning == Binning::never || (binning == Binning::automatic && !pays)) return std::nullopt;

  Bins bins;
  // Long where memory is, so that a warp's points share cache lines.
  bins.shift = options_.fetch == Fetch::packed ? glm::ivec3(1, 5, 2) : glm::ivec3(5, 2, 1);
  const glm::ivec3 sides = glm::ivec3(1) << bins.shift;
  bins.counts = geometry_.dims / sides + 1;  // cells run from -1
  const double mean = static_cast<double>(points) * voxel_count(glm::min(sides, geometry_.dims)) / cells;
  // Room for four standard deviations more than an even spread brings, in whole warps.
  bins.capacity = 32 * static_cast<int>(std::ceil((mean + 4 * std::sqrt(mean)) / 32));
  const size_t bytes = bins.places() * sizeof(glm::uvec4);
  if (bins.places() > INT_MAX || bytes > std::min(options_.spare_bytes / 2, backend_->info().max_buffer))
    return std::nullopt;
  return bins;
}

void DeviceSampler::queue(const DevicePoints& points, int form, const gpu::Buffer& results, Binning binning,
                          const Coding& coding) {
  if (needs_jets()) return queue_jets(points, form, results, {}, false, coding);
  if (const std::optional<Bins> bins = plan_bins(std::min(points.count, most_binned_points), binning)) {
    return queue_binned(points, form, results, *bins, coding);
  }
  run_items(*backend_, doubles(), backend_->build(points_spec(*this, form, false)),
            point_params(geometry_, points.coordinates, coding), 0, static_cast<int>(points.count),
            {&storage(*backend_), points.buffer, &results});
}

void DeviceSampler::queue_binned(const DevicePoints& points, int form, const gpu::Buffer& results, const Bins& bins,
                                 const Coding& coding) {
  const size_t batch = std::min(points.count, most_binned_points);
  host_kernels::PointParams params = point_params(geometry_, points.coordinates, coding);
  params.bin_shift = {bins.shift, 0};
  params.bin_counts = {bins.counts, 0};
  params.bin_capacity = bins.capacity;
  const bool world = points.coordinates == Coordinates::world;
  params.nearby = 4 * static_cast<float>(world ? std::cbrt(std::abs(glm::determinant(geometry_.world_from_voxel))) : 1);
  device_->reserve(bin_sizes_, voxel_count(bins.counts) * sizeof(uint32_t));
  device_->reserve(records_, bins.places() * sizeof(glm::uvec4));
  device_->reserve(places_, batch * sizeof(int));

  const gpu::Kernel& file = backend_->build(filing_spec(*this, form));
  const gpu::Kernel& sample_bins = backend_->build(bins_spec(*this));
  const gpu::Kernel& collect = backend_->build(points_spec(*this, form, true));
  const gpu::Resource* grid = &storage(*backend_);
  for (size_t start = 0; start < points.count; start += batch) {
    const auto first = static_cast<int>(start);
    const auto end = static_cast<int>(std::min(start + batch, points.count));
    params.first_binned = first;
    backend_->fill(bin_sizes_, 0);
    run_items(*backend_, doubles(), file, params, first, end, {points.buffer, &bin_sizes_, &records_, &places_});
    run_items(*backend_, doubles(), sample_bins, params, 0, static_cast<int>(bins.places()),
              {grid, &bin_sizes_, &records_});
    run_items(*backend_, doubles(), collect, params, first, end, {grid, points.buffer, &results, &records_, &places_});
  }
}

}  // namespace splinecast
