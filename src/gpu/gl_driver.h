#pragma once

#include <deque>

#include "gpu/driver.h"
#include "gpu/external_memory.h"
#include "platform/gl_context.h"

namespace splinecast::gpu {

// OpenGL 4.3 compute shaders. It assumes nothing of the context's bindings, so a window may draw between its calls.
class GlDriver final : public Driver {
 public:
  explicit GlDriver(std::unique_ptr<GlContext> context);
  ~GlDriver() override;

  const GlContext& context() const { return *context_; }
  const SharingSupport& support() const { return support_; }
  std::unique_ptr<Handle> import(const Shape& shape, const ExternalAllocation& allocation);
  static unsigned name_of(const Memory& memory);
  // Fails on the context's oldest error.
  void check(std::string_view doing) const;

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Kernel> compile(const KernelSpec& spec) override;
  std::unique_ptr<Handle> allocate(const Shape& shape) override;
  void dispatch(const Launch& launch, std::span<const std::byte> params, std::span<Memory* const> memories) override;
  void write(const Memory& memory, std::span<const std::byte> bytes, size_t offset) override;
  void write_texels(const Memory& texture, std::span<const std::byte> bytes, const Part& texels) override;
  void read(const Memory& memory, std::span<std::byte> bytes, size_t offset) override;
  void fill(const Memory& buffer, uint32_t word) override;
  void copy(const Memory& buffer, const Memory& texture) override;
  void wait() override;

 private:
  void enter() const;
  std::unique_ptr<Handle> create(const Shape& shape, unsigned imported);
  void bind(const Kernel& kernel, std::span<Memory* const> memories) const;
  void run_compute(const Part& groups, glm::ivec3 group) const;
  void read_timers() override;
  void read_oldest_timer();

  std::unique_ptr<GlContext> context_;
  DeviceInfo info_;
  SharingSupport support_;
  glm::ivec3 max_groups_{0};
  bool has_timer_ = false;
  bool has_pointers_ = false;  // see shaders/pointers.glsl
  unsigned params_ = 0;
  unsigned upload_ = 0;
  unsigned download_ = 0;
  size_t download_bytes_ = 0;
  unsigned repeat_sampler_ = 0;
  std::deque<std::pair<unsigned, Launch>> running_timers_;
  std::vector<unsigned> free_timers_;
};

}  // namespace splinecast::gpu
