#pragma once

#include <memory>

#include "spline/block_sampler.h"
#include "spline/cpu_sampler.h"
#include "spline/device_sampler.h"

namespace splinecast {

// What a Field is wanted for, where that is more than sampling points that the host holds.
struct Workload {
  size_t particles = 0;
  double steps = 0;
  bool needs_jets = false;  // as relaxation does, which reads only the plain buffer
  int threads = 0;          // the most that the CPU would use; 0 for one per core
};

// A field at full resolution, on the route that its options name or that suits the work.
class Field {
 public:
  // Fails where the options leave no route that the grid fits. `grid` is not kept.
  Field(const GridView& grid, const FieldOptions& options, const Workload& work = {});
  // On the best back end of this device.
  Field(const GridView& grid, const FieldOptions& options, std::unique_ptr<gpu::Device> device);
  // On the CPU, a block at a time.
  Field(Volume streamed, const FieldOptions& options);

  // Returns how many points lay outside the box. Only on the CPU may several threads call this at once.
  size_t sample(const Points& points, const SampleSink& sink, int threads = 0, const Progress& progress = {});

  bool is_streamed() const { return by_blocks_ != nullptr; }
  // Just one is not null.
  const BlockSampler* by_blocks() const { return by_blocks_.get(); }
  const CpuSampler* cpu() const { return cpu_.get(); }
  DeviceSampler* on_device() const { return on_device_.get(); }

  const GridGeometry& geometry() const;
  std::string_view backend_name() const;
  std::string device_name() const;
  Fetch fetch() const { return on_device_ ? on_device_->fetch() : Fetch::buffer; }
  // Why the work is on the CPU although a GPU would be faster; usually empty.
  const std::string& notice() const { return notice_; }

 private:
  void place_on(gpu::Backend& backend, const GridView& grid, const FieldOptions& options, const Workload& work);

  std::unique_ptr<CpuSampler> cpu_;
  std::unique_ptr<const Volume> streamed_;
  std::unique_ptr<BlockSampler> by_blocks_;
  std::unique_ptr<gpu::Device> device_;
  std::unique_ptr<DeviceSampler> on_device_;
  std::string notice_;
};

}  // namespace splinecast
