#include "platform/drivers.h"

#include <CL/cl_ext.h>
#include <vulkan/vulkan_core.h>

#include "base/error.h"
#include "platform/windows/win32.h"
// After windows.h.
#include <vulkan/vulkan_win32.h>

namespace splinecast::gpu {
namespace {

// Never from the working folder. It stays loaded.
HMODULE load_driver(const wchar_t* name) { return LoadLibraryExW(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS); }

}  // namespace

GlContext::Function load_vulkan() {
  HMODULE library = load_driver(L"vulkan-1.dll");
  if (!library) fail("Vulkan is not installed");
  return reinterpret_cast<GlContext::Function>(GetProcAddress(library, "vkGetInstanceProcAddr"));
}

// The program is linked so that each of its functions is looked up at the first call.
bool has_opencl_loader() { return load_driver(L"OpenCL.dll") != nullptr; }

const char* opencl_advice() { return "It comes with the driver from your GPU's maker."; }

const ExternalKind& external_kind() {
  static constexpr ExternalKind kind{VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
                                     "GL_EXT_memory_object_win32",
                                     "cl_khr_external_memory_win32",
                                     "vkGetMemoryWin32HandleKHR",
                                     VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
                                     CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR};
  return kind;
}

intptr_t export_handle(GlContext::Function exporter, void* vulkan_device, void* vulkan_memory) {
  const VkMemoryGetWin32HandleInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, nullptr,
                                              static_cast<VkDeviceMemory>(vulkan_memory),
                                              VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT};
  HANDLE handle = nullptr;
  if (reinterpret_cast<PFN_vkGetMemoryWin32HandleKHR>(exporter)(static_cast<VkDevice>(vulkan_device), &request,
                                                                &handle) != VK_SUCCESS)
    fail("Vulkan cannot export memory");
  return reinterpret_cast<intptr_t>(handle);
}

void import_handle(const GlContext& context, unsigned memory_object, uint64_t bytes, intptr_t handle) {
  constexpr unsigned opaque_win32 = 0x9587;
  reinterpret_cast<void (*)(unsigned, uint64_t, unsigned, HANDLE)>(
      context.find_function("glImportMemoryWin32HandleEXT"))(memory_object, bytes, opaque_win32, as_handle(handle));
}

// An import keeps a reference of its own, and leaves the handle to the caller.
void release_handle(intptr_t handle, bool /*was_imported*/) { CloseHandle(as_handle(handle)); }

}  // namespace splinecast::gpu
