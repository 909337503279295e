#pragma once

#include "gpu/device.h"

namespace splinecast {

// Empty for no elements.
template <typename Element>
gpu::Buffer uploaded(gpu::Device& device, gpu::Backend& backend, const std::vector<Element>& elements) {
  if (elements.empty()) return {};
  gpu::Buffer buffer = device.make_buffer(elements.size() * sizeof(Element));
  backend.write(buffer, gpu::bytes_of(elements));
  return buffer;
}

}  // namespace splinecast
