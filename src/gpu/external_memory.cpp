#include "gpu/external_memory.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "base/error.h"

// Calls the Vulkan function `name` through `loader`.
#define SPLINECAST_VULKAN(loader, name) reinterpret_cast<PFN_##name>((loader).find((loader).instance, #name))

namespace splinecast::gpu {

struct ExternalAllocator::Vulkan {
  PFN_vkGetInstanceProcAddr find = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkPhysicalDeviceMemoryProperties memory{};
  VkDeviceSize max_allocation = 0;

  ~Vulkan() {
    if (device) SPLINECAST_VULKAN(*this, vkDestroyDevice)(device, nullptr);
    if (instance) SPLINECAST_VULKAN(*this, vkDestroyInstance)(instance, nullptr);
  }
};

namespace {

using Vulkan = ExternalAllocator::Vulkan;

void check_vulkan(VkResult result, std::string_view doing) {
  if (result != VK_SUCCESS) fail("Vulkan cannot {} (error {})", doing, static_cast<int>(result));
}

struct VulkanAllocation final : ExternalAllocation {
  const Vulkan* vulkan = nullptr;
  // One of these two, which the memory is dedicated to. On NVIDIA, that doubles the speed of random reads.
  VkImage image = VK_NULL_HANDLE;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;

  ~VulkanAllocation() override {
    SPLINECAST_VULKAN(*vulkan, vkDestroyImage)(vulkan->device, image, nullptr);
    SPLINECAST_VULKAN(*vulkan, vkDestroyBuffer)(vulkan->device, buffer, nullptr);
    SPLINECAST_VULKAN(*vulkan, vkFreeMemory)(vulkan->device, memory, nullptr);
  }

  intptr_t open_handle() const override {
    return export_handle(vulkan->find(vulkan->instance, external_kind().vulkan_export), vulkan->device, memory);
  }
};

VkPhysicalDevice find_physical_device(Vulkan& vulkan, const Uuid& uuid) {
  uint32_t count = 0;
  SPLINECAST_VULKAN(vulkan, vkEnumeratePhysicalDevices)(vulkan.instance, &count, nullptr);
  std::vector<VkPhysicalDevice> devices(count);
  SPLINECAST_VULKAN(vulkan, vkEnumeratePhysicalDevices)(vulkan.instance, &count, devices.data());
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceMaintenance3Properties limits{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceIDProperties id{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, &limits};
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id};
    SPLINECAST_VULKAN(vulkan, vkGetPhysicalDeviceProperties2)(device, &properties);
    if (!std::ranges::equal(id.deviceUUID, uuid)) continue;
    vulkan.max_allocation = limits.maxMemoryAllocationSize;
    return device;
  }
  fail("Vulkan does not list this GPU");
}

VkMemoryRequirements lay_out_image(const Vulkan& vulkan, const TextureSpec& spec, VkImage& image) {
  constexpr VkFormat formats[] = {VK_FORMAT_R8_UNORM,   VK_FORMAT_R16_UNORM,      VK_FORMAT_R16_SFLOAT,
                                  VK_FORMAT_R32_SFLOAT, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32G32B32A32_SFLOAT};
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 external_kind().vulkan_type};
  const glm::uvec3 size = spec.size;
  const VkImageCreateInfo description{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                      .pNext = &external,
                                      .imageType = spec.dimensions == 2 ? VK_IMAGE_TYPE_2D : VK_IMAGE_TYPE_3D,
                                      .format = formats[static_cast<size_t>(spec.format)],
                                      .extent = {size.x, size.y, size.z},
                                      .mipLevels = 1,
                                      .arrayLayers = 1,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .tiling = VK_IMAGE_TILING_OPTIMAL,
                                      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                               VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  check_vulkan(SPLINECAST_VULKAN(vulkan, vkCreateImage)(vulkan.device, &description, nullptr, &image),
               "lay out a texture");
  VkMemoryRequirements needs{};
  SPLINECAST_VULKAN(vulkan, vkGetImageMemoryRequirements)(vulkan.device, image, &needs);
  return needs;
}

VkMemoryRequirements lay_out_buffer(const Vulkan& vulkan, size_t bytes, VkBuffer& buffer) {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                  external_kind().vulkan_type};
  const VkBufferCreateInfo description{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .pNext = &external,
                                       .size = bytes,
                                       .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  check_vulkan(SPLINECAST_VULKAN(vulkan, vkCreateBuffer)(vulkan.device, &description, nullptr, &buffer),
               "lay out a buffer");
  VkMemoryRequirements needs{};
  SPLINECAST_VULKAN(vulkan, vkGetBufferMemoryRequirements)(vulkan.device, buffer, &needs);
  return needs;
}

uint32_t device_local_type(const VkPhysicalDeviceMemoryProperties& memory, uint32_t allowed) {
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) && (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
      return type;
  }
  fail("Vulkan has no device memory to export");
}

}  // namespace

ExternalAllocator::ExternalAllocator(const Uuid& device) : vulkan_(std::make_unique<Vulkan>()) {
  Vulkan& vulkan = *vulkan_;
  vulkan.find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(load_vulkan());

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
  check_vulkan(SPLINECAST_VULKAN(vulkan, vkCreateInstance)(&instance, nullptr, &vulkan.instance), "start");
  VkPhysicalDevice physical = find_physical_device(vulkan, device);
  SPLINECAST_VULKAN(vulkan, vkGetPhysicalDeviceMemoryProperties)(physical, &vulkan.memory);

  const float priority = 0;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const char* extension = external_kind().vulkan_extension;
  const VkDeviceCreateInfo description{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue,
                                       .enabledExtensionCount = 1,
                                       .ppEnabledExtensionNames = &extension};
  check_vulkan(SPLINECAST_VULKAN(vulkan, vkCreateDevice)(physical, &description, nullptr, &vulkan.device),
               "open the GPU");
}

ExternalAllocator::~ExternalAllocator() = default;

std::unique_ptr<ExternalAllocation> ExternalAllocator::allocate(const Shape& shape, const DeviceInfo& device) const {
  const Vulkan& vulkan = *vulkan_;
  auto made = std::make_unique<VulkanAllocation>();
  made->vulkan = &vulkan;
  const VkMemoryRequirements needs = shape.texture ? lay_out_image(vulkan, *shape.texture, made->image)
                                                   : lay_out_buffer(vulkan, shape.allocated_bytes(), made->buffer);
  if (needs.size > vulkan.max_allocation) fail("Vulkan cannot allocate {} MiB at once", needs.size >> 20);
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, made->image,
                                                made->buffer};
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated,
                                            external_kind().vulkan_type};
  const VkMemoryAllocateInfo request{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, needs.size,
                                     device_local_type(vulkan.memory, needs.memoryTypeBits)};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  const VkResult result = SPLINECAST_VULKAN(vulkan, vkAllocateMemory)(vulkan.device, &request, nullptr, &memory);
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) fail_out_of_memory(device, fmt::format("{} MiB more", needs.size >> 20));
  check_vulkan(result, "allocate");
  made->memory = memory;
  made->bytes = needs.size;
  return made;
}

}  // namespace splinecast::gpu

#undef SPLINECAST_VULKAN
