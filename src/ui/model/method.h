#pragma once

#include "gpu/device.h"
#include "scene/settings.h"

namespace splinecast::ui {

// One way of sampling the volume.
struct Method {
  gpu::Api api = gpu::Api::gl;
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::automatic;

  void apply_to(Scene& scene, DeviceSettings& device) const {
    device.backend = choice_of(api);
    scene.filter = filter;
    device.fetch = fetch;
  }
};

}  // namespace splinecast::ui
