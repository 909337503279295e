#pragma once

#include "gpu/driver.h"
#include "gpu/external_memory.h"

namespace splinecast::gpu {

struct ClDevice {
  void* id = nullptr;  // cl_device_id
  DeviceInfo info;
  SharingSupport support;
};

// GPUs first. Fails with a next step where there is none.
std::vector<ClDevice> list_cl_devices();
ClDevice describe_cl_device(void* id);

// OpenCL 1.2, and its side of the sharing routes.
class ClDriver : public Driver {
 public:
  // Only in a context made with OpenGL's properties.
  virtual std::unique_ptr<Handle> view_gl_object(const Shape& shape, unsigned gl_name) = 0;
  virtual std::unique_ptr<Handle> import(const Shape& shape, const ExternalAllocation& allocation) = 0;
  // By cl_khr_gl_sharing in a context made with OpenGL's properties, and otherwise by cl_khr_external_memory.
  virtual void acquire(std::span<Memory* const> memories) = 0;
  virtual void release(std::span<Memory* const> memories) = 0;

  // Retains a caller's cl_mem, and sets `bytes` to its size.
  virtual std::unique_ptr<Handle> wrap(void* buffer, size_t& bytes) = 0;
};

std::unique_ptr<ClDriver> make_cl_driver(const ClDevice& device, std::vector<intptr_t> gl_properties = {});
std::unique_ptr<ClDriver> adopt_cl_queue(void* queue);

}  // namespace splinecast::gpu
