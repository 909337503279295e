#include "gpu/exchange.h"

#include <algorithm>

#include "base/error.h"
#include "base/timing.h"

namespace splinecast::gpu {
namespace {

constexpr size_t max_kept_staging = size_t{64} << 20;

bool fits(const Shape& shape, const DeviceInfo& device) {
  if (device.memory > 0 && shape.bytes > device.memory) return false;
  if (!shape.texture) return shape.bytes <= device.max_buffer;
  const glm::ivec3 size = shape.texture->size;
  return std::max({size.x, size.y, size.z}) <=
         (shape.texture->dimensions == 2 ? device.max_texture_2d : device.max_texture_3d);
}

void require_fit(const Shape& shape, const DeviceInfo& device) {
  if (fits(shape, device)) return;
  if (!shape.texture) {
    fail_out_of_memory(device,
                       fmt::format("a buffer of {} MiB (its limit is {})", shape.bytes >> 20, device.max_buffer >> 20));
  }
  const glm::ivec3 size = shape.texture->size;
  fail_out_of_memory(device, fmt::format("a texture of {} x {} x {}", size.x, size.y, size.z));
}

}  // namespace

std::unique_ptr<Memory> Exchange::allocate(const Shape& shape) {
  auto memory = std::make_unique<Memory>(*this, shape);
  if (!drivers_.gl || !drivers_.cl) {
    const Api api = drivers_.gl ? Api::gl : Api::cl;
    memory->handles[api] = allocate_twin(api, shape);
    return memory;
  }
  if (!fits(shape, drivers_.gl->info())) {
    require_fit(shape, drivers_.cl->info());
  } else if (link_ && !copied_.contains(shape.kind()) && fits(shape, drivers_.cl->info())) {
    try {
      link_->allocate(*memory);
      memory->shared = true;
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::failure) throw;
      // The route refuses this format or size. Twins serve, and their cost shows as copy time.
      memory = std::make_unique<Memory>(*this, shape);
    }
  }
  return memory;
}

std::unique_ptr<Handle> Exchange::allocate_twin(Api api, const Shape& shape) {
  require_fit(shape, drivers_[api]->info());
  return drivers_[api]->allocate(shape);
}

Timing Exchange::prepare(Api api, std::span<const Use> uses) {
  Timing cost;
  std::vector<Memory*> moving;
  for (const Use& use : uses) {
    if (!use.memory->shared) {
      cost.copy_ms += update_twin(api, use);
    } else if (use.memory->holder != api && std::ranges::find(moving, use.memory) == moving.end()) {
      moving.push_back(use.memory);
    }
  }
  if (!moving.empty()) cost.handover_ms = hand_over(api, moving);
  return cost;
}

double Exchange::update_twin(Api api, const Use& use) {
  Memory& memory = *use.memory;
  if (!memory.handles[api]) memory.handles[api] = allocate_twin(api, memory.shape);
  double ms = 0;
  if (!memory.current[api] && memory.current[other(api)] && use.access != Access::replace) {
    Driver& from = *drivers_[other(api)];
    from.wait();
    const Stopwatch watch;
    staging_.resize(memory.shape.bytes);
    from.read(memory, staging_, 0);
    drivers_[api]->write(memory, staging_, 0);
    if (staging_.capacity() > max_kept_staging) staging_ = LargeVector<std::byte>();
    ms = watch.ms();
  }
  memory.current[api] = true;
  if (use.access != Access::read) memory.current[other(api)] = false;
  return ms;
}

// The portable order: glFinish, acquire, run, release, clFinish.
double Exchange::hand_over(Api api, std::span<Memory* const> memories) {
  double ms = 0;
  const auto timed = [&](const auto& step) {
    const Stopwatch watch;
    step();
    ms += watch.ms();
  };
  if (api == Api::cl) {
    drivers_.gl->wait();
    timed([&] { link_->acquire(memories); });
  } else {
    // Queued behind kernels that still run, the release saves the GPU two changes of context.
    timed([&] { link_->release(memories); });
    drivers_.cl->kernel_ms();
    timed([&] { drivers_.cl->wait(); });
  }
  for (Memory* memory : memories) memory->holder = api;
  return ms;
}

void Exchange::retire(Memory& memory) noexcept {
  if (!memory.shared) return;
  try {
    if (memory.holder == Api::cl) hand_over(Api::gl, std::array{&memory});
    drivers_.gl->wait();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a lost device holds nothing, and its next use reports it
  }
}

}  // namespace splinecast::gpu
