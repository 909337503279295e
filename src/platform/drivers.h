// How Vulkan and OpenCL are found, and how device memory passes between APIs: by file descriptor on Linux, and by
// handle on Windows.
#pragma once

#include <cstdint>

#include "platform/gl_context.h"

namespace splinecast::gpu {

// vkGetInstanceProcAddr. Fails where Vulkan is not installed.
GlContext::Function load_vulkan();
// No OpenCL function may be called unless this is true.
bool has_opencl_loader();
// What to install where OpenCL has no driver.
const char* opencl_advice();

// Each API's names for this system's kind of handle.
struct ExternalKind {
  const char *vulkan_extension, *gl_extension, *cl_extension;
  const char* vulkan_export;  // a function
  uint32_t vulkan_type;
  uint64_t cl_property;
};
const ExternalKind& external_kind();

// `exporter` is the function `vulkan_export`. Each handle serves one import, and then goes to `release_handle`.
intptr_t export_handle(GlContext::Function exporter, void* vulkan_device, void* vulkan_memory);
void import_handle(const GlContext& context, unsigned memory_object, uint64_t bytes, intptr_t handle);
void release_handle(intptr_t handle, bool was_imported);

}  // namespace splinecast::gpu
