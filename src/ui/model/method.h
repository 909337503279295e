#pragma once

#include "data/options.h"
#include "gpu/kernel_spec.h"

namespace splinecast::ui {

inline BackendChoice choice_of(gpu::Api api) { return api == gpu::Api::gl ? BackendChoice::gl : BackendChoice::cl; }

// One way of sampling the volume.
struct Method {
  gpu::Api api = gpu::Api::gl;
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::automatic;

  FieldOptions applied_to(FieldOptions options) const {
    options.backend = choice_of(api);
    options.filter = filter;
    options.fetch = fetch;
    return options;
  }
};

}  // namespace splinecast::ui
