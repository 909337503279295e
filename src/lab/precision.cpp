#include "lab/precision.h"

#include <set>

#include "base/error.h"
#include "lab/measurement.h"
#include "lab/open_route.h"
#include "lab/texels.h"
#include "spline/device_grid.h"

namespace splinecast::lab {
namespace {

// Padded, it is a power of two, so OpenGL's normalised coordinates add no error of their own.
constexpr int noise_side = 32 - 2 * grid_padding;
constexpr size_t points_of_each_kind = 4096;

struct ProbePoints {
  std::vector<glm::ivec4> cells;
  std::vector<glm::vec4> fractions;
};

// A grid in one format, on the device and as the reference reads it.
class StoredGrid {
 public:
  StoredGrid(gpu::Device& device, gpu::Backend& backend, const SplineGrid& grid, gpu::Format format)
      : device_(&device),
        backend_(&backend),
        grid_(&grid),
        texels_(grid.coefficients, format),
        texture_(device.make_texture({3, grid.size, format})) {
    backend.write(texture_, texels_.bytes());
  }

  double scale() const { return texels_.scale(); }

  // See kernels/lab/probe.h.
  std::vector<glm::vec4> answers(const ProbePoints& points) const {
    using Kind = gpu::Slot::Kind;
    gpu::KernelSpec spec{.file = "lab/probe.h",
                         .header = "lab/probe_params.h",
                         .params_type = "ProbeParams",
                         .slots = {{"cells", Kind::read_buffer, "ivec4"},
                                   {"fractions", Kind::read_buffer, "vec4"},
                                   {"answers", Kind::write_buffer, "vec4"}}};
    add_sampler(spec, Filter::bspline, Fetch::hardware);
    std::vector<glm::vec4> found(points.cells.size());
    const size_t bytes = gpu::bytes_of(found).size();
    const gpu::Buffer cells = device_->make_buffer(bytes);
    const gpu::Buffer fractions = device_->make_buffer(bytes);
    const gpu::Buffer results = device_->make_buffer(bytes);
    backend_->write(cells, gpu::bytes_of(points.cells));
    backend_->write(fractions, gpu::bytes_of(points.fractions));
    const auto count = static_cast<int>(found.size());
    backend_->run(backend_->build(spec), {count, 1, 1}, glm::ivec4(grid_->size, count),
                  {&cells, &fractions, &results, &texture_});
    backend_->read(results, gpu::writable_bytes_of(found));
    return found;
  }

  // In double. NaN where any of the 64 taps is a hole.
  double exact(glm::ivec3 cell, glm::dvec3 t, bool cubic) const {
    const auto weight = [cubic](double distance) {
      const double d = std::abs(distance);
      if (!cubic) return std::max(0.0, 1 - d);
      return d < 1 ? 2.0 / 3 - d * d + d * d * d / 2 : (2 - d) * (2 - d) * (2 - d) / 6;
    };
    double sum = 0;
    for (int tap = 0; tap < 64; ++tap) {
      const glm::ivec3 offset = glm::ivec3(tap % 4, tap / 4 % 4, tap / 16) - 1;
      const glm::ivec3 at = cell + offset + grid_padding;
      const size_t index = (static_cast<size_t>(at.z) * grid_->size.y + at.y) * grid_->size.x + at.x;
      if (std::isnan(grid_->coefficients[index])) return NAN;
      sum += weight(t.x - offset.x) * weight(t.y - offset.y) * weight(t.z - offset.z) * texels_.stored(index);
    }
    return sum;
  }

  double storage_error() const {
    double worst = 0;
    for (size_t i = 0; i < grid_->coefficients.size(); ++i) {
      worst = std::max(worst, std::abs(texels_.stored(i) * scale() + texels_.offset() - grid_->coefficients[i]));
    }
    return worst;
  }

  // The largest errors of the hardware's answer and of the float one, at `fraction_of(a random fraction)`.
  template <typename Fraction>
  glm::dvec2 errors(bool cubic, size_t count, const Fraction& fraction_of) const {
    const std::vector<float> random = unit_noise(6 * count, 2);
    const glm::dvec3 cells = glm::max(grid_->size - 2 * grid_padding - 1, 1);
    ProbePoints points;
    for (size_t i = 0; i < random.size(); i += 6) {
      points.cells.emplace_back(glm::dvec3(random[i], random[i + 1], random[i + 2]) * cells, 0);
      points.fractions.emplace_back(fraction_of(glm::vec3(random[i + 3], random[i + 4], random[i + 5])), 0);
    }
    const std::vector<glm::vec4> found = answers(points);
    glm::dvec2 worst(0);
    double largest = scale();
    for (size_t i = 0; i < count; ++i) {
      const double right = exact(points.cells[i], points.fractions[i], cubic);
      if (std::isnan(right)) continue;
      const glm::dvec2 pair = cubic ? glm::dvec2(found[i].z, found[i].w) : glm::dvec2(found[i]);
      if (!std::isfinite(pair.x + pair.y)) fail("the device gives a result that is not finite");
      largest = std::max(largest, std::abs(right));
      worst = glm::max(worst, glm::abs(pair - right) * scale());
    }
    // Unfiltered reads must give what was stored.
    if (worst.y > 1e-3 * largest) fail("the driver misreads this format");
    return worst;
  }

 private:
  gpu::Device* device_;
  gpu::Backend* backend_;
  const SplineGrid* grid_;
  Texels texels_;
  gpu::Texture texture_;
};

// What trilinear filtering reads, and what the cubic reads.
struct GridPair {
  SplineGrid samples;
  SplineGrid coefficients;
};

FilterErrors filter_errors(gpu::Device& device, gpu::Backend& backend, const GridPair& grids, gpu::Format format) {
  const auto anywhere = [](glm::vec3 t) { return t; };
  const glm::dvec2 cubic =
      StoredGrid(device, backend, grids.coefficients, format).errors(true, 8 * points_of_each_kind, anywhere);
  const StoredGrid grid(device, backend, grids.samples, format);
  const glm::dvec2 linear = grid.errors(false, 8 * points_of_each_kind, anywhere);
  const auto hardware_at = [&](const auto& fraction_of) {
    return grid.errors(false, points_of_each_kind, fraction_of).x;
  };
  const auto random_axis = [](glm::vec3 t) {
    glm::vec3 axis(0);
    axis[static_cast<int>(3.0 * t.z)] = 1;
    return axis;
  };
  return {.storage = grid.storage_error(),
          .at_texels = hardware_at([](glm::vec3 /*t*/) { return glm::vec3(0); }),
          .on_axis = hardware_at([&](glm::vec3 t) { return random_axis(t) * std::floor(16 * t.x) / 16.0F; }),
          .halfway_edge = hardware_at([&](glm::vec3 t) { return 0.5F * random_axis(t); }),
          .halfway_face = hardware_at([&](glm::vec3 t) { return 0.5F * (1.0F - random_axis(t)); }),
          .halfway_cell = hardware_at([](glm::vec3 /*t*/) { return glm::vec3(0.5F); }),
          .linear_hardware = linear.x,
          .linear_float = linear.y,
          .cubic_hardware = cubic.x,
          .cubic_float = cubic.y};
}

Weights find_weights(gpu::Device& device, gpu::Backend& backend, gpu::Format format) {
  // A step from 0 to 1 in cell 0. With sides of 8, normalised coordinates lose nothing.
  SplineGrid step{.size = glm::ivec3(8)};
  for (size_t i = 0; i < voxel_count(step.size); ++i) step.coefficients.push_back(i % 8 > grid_padding ? 1 : 0);
  ProbePoints points{std::vector(weight_probes, glm::ivec4(0))};
  for (int i = 0; i < weight_probes; ++i)
    points.fractions.emplace_back(static_cast<float>(i) / (weight_probes - 1), 0, 0, 0);
  std::vector<float> ramp;
  for (const glm::vec4& answer : StoredGrid(device, backend, step, format).answers(points)) ramp.push_back(answer.x);
  return infer_weights(ramp);
}

}  // namespace

Weights infer_weights(std::span<const float> ramp) {
  const size_t levels = std::set(ramp.begin(), ramp.end()).size();
  if (levels == ramp.size()) return {static_cast<int>(levels), Rounding::none};
  // Rounding down lies half a level low on average, and rounding up half a level high.
  double bias = 0;
  for (size_t i = 0; i < ramp.size(); ++i)
    bias += ramp[i] - static_cast<double>(i) / static_cast<double>(ramp.size() - 1);
  bias *= static_cast<double>(levels - 1) / static_cast<double>(ramp.size());
  return {static_cast<int>(levels), bias < -0.25 ? Rounding::down : bias > 0.25 ? Rounding::up : Rounding::nearest};
}

Precision measure_precision(const BenchOptions& options, const Volume* input, Edges edges, const Progress& progress) {
  const std::unique_ptr<gpu::Device> opened = open_route(options.device);
  gpu::Device& device = *opened;
  Precision precision{.costs = start_run(device, options.backends)};

  const glm::ivec3 dims(noise_side);
  const SplineGrid noise_grid = make_spline_grid(unit_noise(voxel_count(dims)), dims, Filter::bspline,
                                                 {Edge::mirror, Edge::mirror, Edge::mirror});
  const GridPair noise{noise_grid, noise_grid};
  std::optional<GridPair> own;
  if (input) {
    const SampleRows samples(input->view(), input->statistics, {});
    own = {make_spline_grid(samples, input->dims, Filter::linear, edges),
           make_spline_grid(samples, input->dims, Filter::cubic, edges)};
    precision.input_name = input->name;
    precision.input_unit = input->value_unit;
  }

  const std::vector<gpu::Api> apis = available(device, options.backends);
  double done = 0;
  for (const gpu::Api api : apis) {
    gpu::Backend& backend = device.backend(api);
    for (const gpu::Format format : volume_formats) {
      progress(0.6 * done++ / static_cast<double>(apis.size() * std::size(volume_formats)));
      const std::string what = fmt::format("{} on {}", name(format), name(api));
      try_or_skip(precision.costs, what, [&] {
        FormatPrecision found{format, find_weights(device, backend, format),
                              filter_errors(device, backend, noise, format)};
        // RGBA32F would only repeat R32F, in four times the memory.
        if (own && format != gpu::Format::rgba32f) {
          try_or_skip(precision.costs, input->name + " as " + what,
                      [&] { found.input = filter_errors(device, backend, *own, format); });
        }
        precision.backends[api].push_back(found);
      });
    }
  }
  if (precision.backends.empty()) fail("nothing could be measured. {}", precision.costs.skipped.back());

  BenchOptions timing = options;
  timing.quick = true;
  timing.choices = {{"compute", "value"},
                    {"filter", "linear,cubic"},
                    {"fetch", has_software(precision.costs) ? "hardware,buffer" : "hardware,texture,buffer,packed"}};
  run_sampling(device, timing, precision.costs, progress.part(0.6, 1));
  return precision;
}

}  // namespace splinecast::lab
