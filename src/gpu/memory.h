// What lies behind a Resource.
#pragma once

#include <array>
#include <optional>

#include "gpu/kernel_spec.h"
#include "gpu/resources.h"

namespace splinecast::gpu {

template <typename T>
struct PerApi {
  T gl{};
  T cl{};

  T& operator[](Api api) { return api == Api::gl ? gl : cl; }
  const T& operator[](Api api) const { return api == Api::gl ? gl : cl; }
};

// A driver may share one of these with the other API and refuse another.
enum class MemoryKind { buffer, texture_2d, texture_3d };
SPLINECAST_NAMES(MemoryKind, "buffers", "2D textures", "3D textures")

struct Shape {
  size_t bytes = 0;
  std::optional<TextureSpec> texture;  // empty for a buffer

  MemoryKind kind() const {
    return !texture ? MemoryKind::buffer : texture->dimensions == 2 ? MemoryKind::texture_2d : MemoryKind::texture_3d;
  }
  // No API makes an empty buffer, and `fill` writes whole words.
  size_t word_bytes() const { return bytes == 0 ? 4 : (bytes + 3) / 4 * 4; }
  // NVIDIA's OpenCL reads imported memory at random six times faster where it is made of whole large pages.
  size_t allocated_bytes() const {
    constexpr size_t large_page = size_t{2} << 20;
    return bytes < large_page ? word_bytes() : (bytes + large_page - 1) / large_page * large_page;
  }
};

// A driver's object, which its destructor frees.
struct Handle {
  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  virtual ~Handle() = default;
};

class Exchange;

// Either shared, one allocation that both APIs see and one holds, or twins, one for each API that has used it.
struct Memory {
  Memory(Exchange& owner, const Shape& of) : exchange(&owner), shape(of) {}
  ~Memory();

  Exchange* exchange;
  Shape shape;
  bool shared = false;
  Api holder = Api::gl;  // where shared
  PerApi<bool> current;  // which twins have the latest contents

  // These die last to first: OpenCL's view before OpenGL's object, and both before the allocation that they import.
  std::unique_ptr<Handle> allocation;
  PerApi<std::unique_ptr<Handle>> handles;
};

}  // namespace splinecast::gpu
