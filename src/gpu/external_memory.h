#pragma once

#include "gpu/driver.h"

namespace splinecast::gpu {

// Device memory that OpenGL and OpenCL can both import.
struct ExternalAllocation : Handle {
  size_t bytes = 0;
  // Each call opens a file descriptor, which a successful import takes over.
  virtual int open_descriptor() const = 0;
  static void close_descriptor(int descriptor);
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
