#include <CL/opencl.hpp>
#include <algorithm>

#include "base/error.h"
#include "gpu/cl_driver.h"
#include "gpu/device.h"
#include "platform/drivers.h"
#include "platform/system.h"

namespace splinecast::gpu {

ClDevice describe_cl_device(void* id) {
  const cl::Device device(static_cast<cl_device_id>(id), true);
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto has = [&](const char* extension) { return extensions.find(extension) != std::string::npos; };

  DeviceInfo info{
      .name = device.getInfo<CL_DEVICE_NAME>(),
      .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
      .driver = fmt::format("{}, {}", device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>()),
      .software = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0,
      .doubles = has("cl_khr_fp64"),
      .max_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
      .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
      .max_group_items = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())};
  if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>()) {
    info.max_texture_2d = static_cast<int>(
        std::min(device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(), device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()));
    info.max_texture_3d = static_cast<int>(
        std::min({device.getInfo<CL_DEVICE_IMAGE3D_MAX_WIDTH>(), device.getInfo<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(),
                  device.getInfo<CL_DEVICE_IMAGE3D_MAX_DEPTH>()}));
  }
  SharingSupport support{info.vendor, info.software, has("cl_khr_gl_sharing"), has(external_kind().cl_extension)};
  if (has("cl_khr_device_uuid")) {
    clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, sizeof(Uuid), support.uuid.emplace().data(), nullptr);
  }
  return {id, info, support};
}

std::string hidden_cl_devices_advice() {
  std::vector<cl::Platform> platforms;
  if (has_opencl_loader()) cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (!devices.empty() || !contains_any_case(platform.getInfo<CL_PLATFORM_NAME>(), "rusticl")) continue;
    return "Mesa's OpenCL driver, rusticl, lists a device only if RUSTICL_ENABLE names its driver. Set "
           "RUSTICL_ENABLE=radeonsi for AMD, iris for Intel, or llvmpipe for the CPU.";
  }
  return {};
}

std::vector<ClDevice> list_cl_devices() {
  std::vector<cl::Platform> platforms;
  if (has_opencl_loader()) cl::Platform::get(&platforms);
  if (platforms.empty()) fail("No OpenCL driver (ICD) is installed. {}", opencl_advice());
  std::vector<ClDevice> found;
  for (const cl::Platform& platform : platforms) {
    // With its usual method, that release aborts in LLVM on a few kernels: "did not reach a fixpoint".
    if (contains_any_case(platform.getInfo<CL_PLATFORM_VERSION>(), "PoCL 6.0"))
      suggest_environment_variable("POCL_WORK_GROUP_METHOD", "cbs");
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      // "OpenCL 1.2 ..." sorts as text.
      if (device.getInfo<CL_DEVICE_VERSION>() >= "OpenCL 1.2") found.push_back(describe_cl_device(device()));
    }
  }
  if (found.empty()) {
    if (const std::string advice = hidden_cl_devices_advice(); !advice.empty()) throw Error(advice);
    fail(
        "The OpenCL driver '{}' has no device for OpenCL 1.2. Check that it suits your GPU and that you may open the "
        "GPU (the group 'render'), or install pocl-opencl-icd for the CPU.",
        platforms.front().getInfo<CL_PLATFORM_NAME>());
  }
  std::stable_partition(found.begin(), found.end(), [](const ClDevice& device) { return !device.info.software; });
  return found;
}

}  // namespace splinecast::gpu
