// Moving the kernels' structs and launches to a device.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "gpu/backend.h"
#include "spline/host_kernels.h"

namespace splinecast {

// How many doubles a struct of kernels/params begins with. Where `real` is float, they are floats on the device.
template <typename Block>
constexpr size_t leading_reals = 0;
template <>
inline constexpr size_t leading_reals<host_kernels::PointParams> = sizeof(host_kernels::Placement) / sizeof(double);
template <>
inline constexpr size_t leading_reals<host_kernels::ParticleState> =
    offsetof(host_kernels::ParticleState, cell) / sizeof(double);

template <>
inline constexpr size_t leading_reals<host_kernels::Jets<float>::RelaxParams> =
    leading_reals<host_kernels::PointParams>;
template <>
inline constexpr size_t leading_reals<host_kernels::Jets<float>::Probe> = 4;
template <>
inline constexpr size_t leading_reals<host_kernels::Jets<float>::Stop> = 4;

template <typename Block>
constexpr size_t device_bytes(bool doubles) {
  return sizeof(Block) - (doubles ? 0 : leading_reals<Block> * (sizeof(double) - sizeof(float)));
}

template <typename Block, typename From, typename To>
void convert_reals(const std::byte* from, std::byte* to) {
  for (size_t i = 0; i != leading_reals<Block>; ++i, from += sizeof(From), to += sizeof(To)) {
    From before = 0;
    std::memcpy(&before, from, sizeof before);
    const auto after = static_cast<To>(before);
    std::memcpy(to, &after, sizeof after);
  }
  std::memcpy(to, from, sizeof(Block) - leading_reals<Block> * sizeof(double));
}

template <typename Block>
using NarrowBlock = std::array<std::byte, device_bytes<Block>(false)>;

template <typename Block>
NarrowBlock<Block> narrowed(const Block& block) {
  NarrowBlock<Block> narrow;
  convert_reals<Block, double, float>(reinterpret_cast<const std::byte*>(&block), narrow.data());
  return narrow;
}

template <typename Block>
void write_blocks(gpu::Backend& backend, const gpu::Buffer& buffer, std::span<const Block> blocks, bool doubles) {
  if (doubles) return backend.write(buffer, std::as_bytes(blocks));
  std::vector<NarrowBlock<Block>> narrow(blocks.size());
  std::ranges::transform(blocks, narrow.begin(), narrowed<Block>);
  backend.write(buffer, gpu::bytes_of(narrow));
}

template <typename Block>
void read_blocks(gpu::Backend& backend, const gpu::Buffer& buffer, std::span<Block> blocks, bool doubles) {
  if (doubles) return backend.read(buffer, std::as_writable_bytes(blocks));
  std::vector<NarrowBlock<Block>> narrow(blocks.size());
  backend.read(buffer, gpu::writable_bytes_of(narrow));
  for (size_t i = 0; i < blocks.size(); ++i) {
    convert_reals<Block, float, double>(narrow[i].data(), reinterpret_cast<std::byte*>(&blocks[i]));
  }
}

inline double mebibytes_of(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

// Items in one launch: brief on any GPU, and within OpenGL's 65,535 work-groups.
constexpr int launch_items = 1 << 22;
constexpr int force_group_items = 128;

// Of the field, by one item in one launch: below the 65,535 iterations at which llvmpipe ends all loops.
inline int most_evaluations(const GridGeometry& geometry) {
  return std::max(static_cast<int>((1 << 13) / (geometry.components() + 1)), 1);
}

// Runs the items from `first` to `end`, which the kernel finds in the members of `params` with those names.
// `cost` is as in Backend::run.
template <typename Params>
void run_items(gpu::Backend& backend, bool doubles, const gpu::Kernel& kernel, Params params, int first, int end,
               const std::vector<const gpu::Resource*>& resources, double cost = 1) {
  for (params.first = first; params.first < end; params.first = params.end) {
    params.end = params.first + std::min(launch_items, end - params.first);
    const glm::ivec3 items(params.end - params.first, 1, 1);
    doubles ? backend.run(kernel, items, params, resources, cost)
            : backend.run(kernel, items, narrowed(params), resources, cost);
  }
}

}  // namespace splinecast
