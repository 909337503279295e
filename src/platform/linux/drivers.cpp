#include "platform/drivers.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include "base/error.h"

namespace splinecast::gpu {

GlContext::Function load_vulkan() {
  // It stays loaded, as the other drivers do.
  void* library = dlopen("libvulkan.so.1", RTLD_LAZY);
  if (!library) fail("Vulkan is not installed (the package libvulkan1)");
  return reinterpret_cast<GlContext::Function>(dlsym(library, "vkGetInstanceProcAddr"));
}

bool has_opencl_loader() { return true; }

const char* opencl_advice() {
  return "Install your GPU's: nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd; or pocl-opencl-icd for the CPU.";
}

const ExternalKind& external_kind() {
  static constexpr ExternalKind kind{
      VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,     "GL_EXT_memory_object_fd",
      "cl_khr_external_memory_opaque_fd",           "vkGetMemoryFdKHR",
      VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR};
  return kind;
}

intptr_t export_handle(GlContext::Function exporter, void* vulkan_device, void* vulkan_memory) {
  const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr,
                                     static_cast<VkDeviceMemory>(vulkan_memory),
                                     VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
  int descriptor = -1;
  if (reinterpret_cast<PFN_vkGetMemoryFdKHR>(exporter)(static_cast<VkDevice>(vulkan_device), &request, &descriptor) !=
      VK_SUCCESS)
    fail("Vulkan cannot export memory");
  return descriptor;
}

void import_handle(const GlContext& context, unsigned memory_object, uint64_t bytes, intptr_t handle) {
  constexpr unsigned opaque_fd = 0x9586;
  reinterpret_cast<void (*)(unsigned, uint64_t, unsigned, int)>(context.find_function("glImportMemoryFdEXT"))(
      memory_object, bytes, opaque_fd, static_cast<int>(handle));
}

// An import takes the descriptor over.
void release_handle(intptr_t handle, bool was_imported) {
  if (!was_imported) close(static_cast<int>(handle));
}

}  // namespace splinecast::gpu
