#pragma once

#include "spline/device_grid.h"
#include "spline/grid_geometry.h"
#include "spline/points.h"

namespace splinecast {

// x, y, z of one point after another, in a device's buffer.
struct DevicePoints {
  const gpu::Buffer* buffer = nullptr;
  size_t count = 0;
  bool doubles = false;
  Coordinates coordinates = Coordinates::world;
};

// Whether points are sorted into spatial bins before they are sampled.
enum class Binning { automatic, never, always };

// A field on one back end. It must die before its Device, and is used from one thread at a time.
class DeviceSampler {
 public:
  struct Options {
    Filter filter = Filter::cubic;
    Fetch fetch = Fetch::buffer;    // not `automatic`
    size_t spare_bytes = SIZE_MAX;  // device memory that may be used beside the grid
    bool use_doubles = true;        // where the device has them
  };

  DeviceSampler(gpu::Device& device, gpu::Backend& backend, const GridView& grid, const Options& options);

  // Through the device, a batch at a time. Returns how many points lay outside the box.
  size_t sample(const Points& points, const SampleSink& sink);
  // Queues work that writes a Sample for each point of one component. Without doubles, positions reach their cells in
  // float.
  void sample(const DevicePoints& points, const gpu::Buffer& results, Binning binning = Binning::automatic);

  // For other kernels on this field. The spec has the slot `grid`, which takes `storage`.
  gpu::KernelSpec kernel_spec(std::string file, std::string header, std::string params_type) const;
  const gpu::Resource& storage(gpu::Backend& backend) { return grid_.storage(backend, options_.fetch); }
  // The same for kernels that use core/jet.h. Their `grid` takes `plain`, and if they mix, `shares` follows it.
  gpu::KernelSpec jets_spec(std::string file, std::string header, std::string params_type, bool mixes) const;
  const gpu::Buffer& plain() const { return grid_.plain(); }
  gpu::Buffer upload_shares(std::span<const double> shares) const;
  // Whether only those kernels can read this field.
  bool needs_jets() const { return geometry_.needs_jets(options_.filter); }

  gpu::Device& device() const { return *device_; }
  gpu::Backend& backend() const { return *backend_; }
  const GridGeometry& geometry() const { return geometry_; }
  Fetch fetch() const { return options_.fetch; }
  size_t spare_bytes() const { return options_.spare_bytes; }
  bool doubles() const { return options_.use_doubles; }

  // The least `spare_bytes` that sampling needs.
  static constexpr size_t least_spare_bytes = size_t{64} << 10;

 private:
  struct Bins;

  void upload(const Points& points);
  // `coding` is undone by the kernel.
  void queue(const DevicePoints& points, int form, const gpu::Buffer& results, Binning binning, const Coding& coding);
  // `shares` is empty for a result for each component.
  void queue_jets(const DevicePoints& points, int form, const gpu::Buffer& results, const gpu::Buffer& shares,
                  bool hessians, const Coding& coding);
  std::optional<Bins> plan_bins(size_t points, Binning binning) const;
  void queue_binned(const DevicePoints& points, int form, const gpu::Buffer& results, const Bins& bins,
                    const Coding& coding);

  gpu::Device* device_;
  gpu::Backend* backend_;
  GridGeometry geometry_;
  Options options_;
  DeviceGrid grid_;
  gpu::Buffer points_, results_;
  gpu::Buffer bin_sizes_, records_, places_;
};

}  // namespace splinecast
