// Choosing the route by which OpenGL and OpenCL share memory.
#pragma once

#include "data/options.h"
#include "gpu/exchange.h"

namespace splinecast::gpu {

// The names of the kinds of memory that a route does not share, and that move through the host.
using CopiedKinds = std::vector<std::string_view>;

struct RouteChoice {
  Sharing route = Sharing::none;
  std::string reason;
  CopiedKinds copied;
};

// Of `external` and `gl`, takes the one that shares the most kinds of memory, and `copy` where `open` fails for both.
// Only what `wanted` allows is tried, and the route that is taken is the last to be opened. A route that the devices do
// not support is never opened: some drivers crash on it.
RouteChoice choose_route(Sharing wanted, const PerApi<SharingSupport>& support,
                         const std::function<CopiedKinds(Sharing)>& open);

// Passes known texels both ways through each kind of memory; as one allocation, if `shared`. The kinds that fail are no
// longer shared. Fails where all do or, without `shared`, any does.
CopiedKinds prove_route(Exchange& exchange, PerApi<Driver*> drivers, bool shared);

}  // namespace splinecast::gpu
