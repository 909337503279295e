#pragma once

#include "base/error.h"
#include "gpu/device.h"

namespace splinecast::lab {

constexpr Sharing sharing_routes[] = {Sharing::gl, Sharing::external, Sharing::copy};

// With no display, or else on the X display: NVIDIA allows the `gl` route only there. Fails with the first cause.
inline std::unique_ptr<gpu::Device> open_route(gpu::DeviceOptions options) {
  try {
    return std::make_unique<gpu::Device>(options);
  } catch (const Error& headless) {
    if (options.sharing != Sharing::gl) throw;
    options.gl = gpu::DeviceOptions::Gl::display;
    try {
      return std::make_unique<gpu::Device>(options);
    } catch (const Error&) {
      throw headless;
    }
  }
}

}  // namespace splinecast::lab
