#pragma once

#include <set>

#include "gpu/driver.h"
#include "platform/large_vector.h"

namespace splinecast::gpu {

enum class Access { read, modify, replace };

struct Use {
  Memory* memory = nullptr;
  Access access = Access::read;
};

// Moves memory to the API that needs it, and only then: what one API uses alone is handed over at most once.
class Exchange {
 public:
  // A missing API's driver is null. Without a link, contents move through the host.
  explicit Exchange(PerApi<Driver*> drivers, std::optional<Link> link = std::nullopt)
      : drivers_(drivers), link_(std::move(link)) {}

  std::unique_ptr<Memory> allocate(const Shape& shape);
  // From now on, new memory of this kind moves through the host, and the link is not asked for it.
  void stop_sharing(MemoryKind kind) { copied_.insert(kind); }
  // Puts all of `uses` in `api`'s hands, in one hand-over. Waiting for work already queued is no part of its cost.
  Timing prepare(Api api, std::span<const Use> uses);
  // Makes `memory` safe to free.
  void retire(Memory& memory) noexcept;

 private:
  std::unique_ptr<Handle> allocate_twin(Api api, const Shape& shape);
  double update_twin(Api api, const Use& use);
  double hand_over(Api api, std::span<Memory* const> memories);

  PerApi<Driver*> drivers_;
  std::optional<Link> link_;
  std::set<MemoryKind> copied_;
  LargeVector<std::byte> staging_;
};

}  // namespace splinecast::gpu
