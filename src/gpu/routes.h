// Choosing the route by which OpenGL and OpenCL share memory.
#pragma once

#include "data/options.h"
#include "gpu/exchange.h"

namespace splinecast::gpu {

struct RouteChoice {
  Sharing route = Sharing::none;
  std::string reason;
};

// Takes the first of `external`, `gl` and `copy` that `wanted` allows and for which `open` does not fail. A route that
// the devices do not support is never opened: some drivers crash on it.
RouteChoice choose_route(Sharing wanted, const PerApi<SharingSupport>& support,
                         const std::function<void(Sharing)>& open);

// Fails unless known texels pass both ways through a volume, a picture and a buffer; as one allocation, if `shared`.
void prove_route(Exchange& exchange, PerApi<Driver*> drivers, bool shared);

}  // namespace splinecast::gpu
