#pragma once

#include <array>

#include "gpu/device.h"
#include "scene/settings.h"

namespace splinecast::ui {

struct Hardware {
  struct Backend {
    bool available = false;
    bool software = false;
    std::string description;  // the device's name, or why there is none
  };
  std::array<Backend, 2> backends;  // by Api
  gpu::Api automatic = gpu::Api::gl;
  Sharing sharing = Sharing::none;
  std::string sharing_reason;

  const Backend& operator[](gpu::Api api) const { return backends[static_cast<size_t>(api)]; }
  bool has_both() const { return backends[0].available && backends[1].available; }
};

// One way of sampling the volumes. The filter is the first layer's.
struct Method {
  gpu::Api api = gpu::Api::gl;
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::automatic;

  Setup applied_to(Setup setup) const;
};

// What draws in place of the user's choice, after a failure. It is never saved, and ends when the user chooses again.
struct Fallback {
  std::optional<gpu::Api> api;
  bool automatic_fetch = false;
};

struct Devices {
  Hardware hardware;
  Fallback fallback;

  // The one in use: that of `asked`, unless its back end is missing here or there is a fall-back.
  Method method(const Setup& asked) const;
  Setup in_use(const Setup& asked) const { return method(asked).applied_to(asked); }
  // Changes only what differs from the method in use.
  void choose(Setup& asked, const Method& chosen);
};

}  // namespace splinecast::ui
