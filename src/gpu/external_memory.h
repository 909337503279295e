#pragma once

#include "gpu/driver.h"
#include "platform/drivers.h"

namespace splinecast::gpu {

// Device memory that OpenGL and OpenCL can both import.
struct ExternalAllocation : Handle {
  size_t bytes = 0;
  // For one import: see platform/drivers.h.
  virtual intptr_t open_handle() const = 0;
};

// Vulkan, loaded at run time and used only to allocate.
class ExternalAllocator {
 public:
  // Fails where Vulkan is missing or has no device with this UUID.
  explicit ExternalAllocator(const Uuid& device);
  ExternalAllocator(const ExternalAllocator&) = delete;
  ExternalAllocator& operator=(const ExternalAllocator&) = delete;
  ~ExternalAllocator();

  // The result must die before this allocator. `device` is for messages.
  std::unique_ptr<ExternalAllocation> allocate(const Shape& shape, const DeviceInfo& device) const;

  struct Vulkan;

 private:
  std::unique_ptr<Vulkan> vulkan_;
};

}  // namespace splinecast::gpu
