#pragma once

#include <unordered_map>

#include "gpu/exchange.h"

namespace splinecast::gpu {

// The Backend of either API: it checks each request, has the Exchange bring the memory, and calls the Driver.
class DriverBackend final : public Backend {
 public:
  DriverBackend(Api api, Driver& driver, Exchange& exchange) : api_(api), driver_(&driver), exchange_(&exchange) {}

  Api api() const override { return api_; }
  const DeviceInfo& info() const override { return driver_->info(); }
  const Kernel& build(const KernelSpec& spec) override;
  void write(const Buffer& buffer, std::span<const std::byte> bytes, size_t offset) override;
  void write(const Texture& texture, std::span<const std::byte> bytes) override;
  void read(const Buffer& buffer, std::span<std::byte> bytes, size_t offset) override;
  void read(const Texture& texture, std::span<std::byte> bytes) override;
  void fill(const Buffer& buffer, uint32_t word) override;
  void copy(const Buffer& from, const Texture& to) override;
  void take(const Resource& resource) override;
  Timing finish() override;

 private:
  void launch(const Kernel& kernel, glm::ivec3 items, std::span<const std::byte> params,
              std::span<const Resource* const> resources) override;
  void prepare(std::span<const Use> uses);
  Memory& prepare(const Resource& resource, Access access);

  Api api_;
  Driver* driver_;
  Exchange* exchange_;
  std::unordered_map<std::string, std::unique_ptr<Kernel>> kernels_;
  Timing spent_;
  double reported_kernel_ms_ = 0;
};

}  // namespace splinecast::gpu
