#pragma once

#include "lab/sampling_case.h"
#include "lab/walker.h"
#include "spline/cpu_sampler.h"

namespace splinecast::lab {

// Turns cases into work on unit noise. It keeps the last field and its last storage, so cases are best taken in the
// order of `storage_key`.
class SamplingWork {
 public:
  // `side` is that of the square of items.
  SamplingWork(gpu::Device& device, gpu::Backend& uploader, int side)
      : device_(&device), uploader_(&uploader), side_(side) {}

  using StorageKey = std::tuple<int, int, Filter, Fetch, gpu::Format, BufferLayout>;
  static StorageKey storage_key(const SamplingCase& settings);

  // Valid until the next call.
  Walk walk(const SamplingCase& settings);

 private:
  void make_field(const SamplingCase& settings);
  void make_storage(const SamplingCase& settings);

  gpu::Device* device_;
  gpu::Backend* uploader_;
  int side_;
  std::tuple<int, int, Filter> field_key_;
  std::optional<CpuSampler> field_;
  std::optional<StorageKey> storage_key_;
  gpu::Buffer buffer_;
  gpu::Texture texture_;
  double offset_ = 0;
  double scale_ = 1;
};

}  // namespace splinecast::lab
