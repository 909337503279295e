// Device memory that both back ends can use. Whichever API needs it next takes it over by the Device's sharing route.
#pragma once

#include <cstddef>
#include <glm/vec3.hpp>
#include <memory>

#include "base/names.h"

namespace splinecast::gpu {

enum class Format { r8, r16, r16f, r32f, rgba8, rgba32f };
SPLINECAST_NAMES(Format, "r8", "r16", "r16f", "r32f", "rgba8", "rgba32f")

struct TextureSpec {
  int dimensions = 3;  // 2 or 3
  glm::ivec3 size{1};
  Format format = Format::r32f;
};

size_t texel_bytes(Format format);
size_t texture_bytes(const TextureSpec& spec);

struct Memory;

// Move-only, and empty until the Device makes one. Contents start undefined. It must die before its Device.
class Resource {
 public:
  Resource();
  explicit Resource(std::unique_ptr<Memory> memory);
  Resource(Resource&&) noexcept;
  Resource& operator=(Resource&&) noexcept;
  ~Resource();

  explicit operator bool() const { return memory_ != nullptr; }
  size_t bytes() const;
  Memory& memory() const { return *memory_; }

 private:
  std::unique_ptr<Memory> memory_;
};

class Buffer : public Resource {
 public:
  using Resource::Resource;
};

class Texture : public Resource {
 public:
  using Resource::Resource;
  const TextureSpec& spec() const;
};

}  // namespace splinecast::gpu
