// Moving the kernels' structs and launches to a device.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "forces/host_kernels.h"
#include "gpu/backend.h"

namespace splinecast {

// How many doubles a struct of kernels/params begins with. Where `real` is float, they are floats on the device.
template <typename Block>
constexpr size_t leading_reals = sizeof(Block) / sizeof(double);
template <>
inline constexpr size_t leading_reals<host_kernels::ParticleState> = offsetof(host_kernels::ParticleState, cell) /
                                                                     sizeof(double);

template <typename Block>
constexpr size_t device_bytes(bool doubles) {
  return sizeof(Block) - (doubles ? 0 : leading_reals<Block> * (sizeof(double) - sizeof(float)));
}

template <typename From, typename To>
void convert_reals(const std::byte* from, std::byte* to, size_t reals, size_t other_bytes) {
  for (size_t i = 0; i < reals; ++i, from += sizeof(From), to += sizeof(To)) {
    From before = 0;
    std::memcpy(&before, from, sizeof before);
    const auto after = static_cast<To>(before);
    std::memcpy(to, &after, sizeof after);
  }
  std::memcpy(to, from, other_bytes);
}

template <typename Block>
void write_blocks(gpu::Backend& backend, const gpu::Buffer& buffer, std::span<const Block> blocks, bool doubles) {
  if (doubles) return backend.write(buffer, std::as_bytes(blocks));
  constexpr size_t reals = leading_reals<Block>;
  std::vector<std::byte> narrow(blocks.size() * device_bytes<Block>(false));
  for (size_t i = 0; i < blocks.size(); ++i) {
    convert_reals<double, float>(std::as_bytes(blocks.subspan(i)).data(), &narrow[i * device_bytes<Block>(false)],
                                 reals, sizeof(Block) - reals * sizeof(double));
  }
  backend.write(buffer, narrow);
}

template <typename Block>
void read_blocks(gpu::Backend& backend, const gpu::Buffer& buffer, std::span<Block> blocks, bool doubles) {
  if (doubles) return backend.read(buffer, std::as_writable_bytes(blocks));
  constexpr size_t reals = leading_reals<Block>;
  std::vector<std::byte> narrow(blocks.size() * device_bytes<Block>(false));
  backend.read(buffer, narrow);
  for (size_t i = 0; i < blocks.size(); ++i) {
    convert_reals<float, double>(&narrow[i * device_bytes<Block>(false)],
                                 std::as_writable_bytes(blocks.subspan(i)).data(), reals,
                                 sizeof(Block) - reals * sizeof(double));
  }
}

// Items in one launch: brief on any GPU, and within OpenGL's 65,535 work-groups.
constexpr int launch_items = 1 << 22;
constexpr int force_group_items = 128;

// Runs the items from `first` to `end`, which the kernel finds in the members of `params` with those names.
template <typename Params>
void run_items(gpu::Backend& backend, const gpu::Kernel& kernel, Params params, int first, int end,
               const std::vector<const gpu::Resource*>& resources) {
  for (params.first = first; params.first < end; params.first = params.end) {
    params.end = params.first + std::min(launch_items, end - params.first);
    backend.run(kernel, {params.end - params.first, 1, 1}, params, resources);
  }
}

}  // namespace splinecast
