#include "gpu/resources.h"

#include "gpu/exchange.h"

namespace splinecast::gpu {

size_t texel_bytes(Format format) {
  constexpr size_t bytes[] = {1, 2, 2, 4, 4, 16};
  return bytes[static_cast<size_t>(format)];
}

size_t texture_bytes(const TextureSpec& spec) {
  return texel_bytes(spec.format) * spec.size.x * spec.size.y * spec.size.z;
}

Memory::~Memory() { exchange->retire(*this); }

Resource::Resource() = default;
Resource::Resource(std::unique_ptr<Memory> memory) : memory_(std::move(memory)) {}
Resource::Resource(Resource&&) noexcept = default;
Resource& Resource::operator=(Resource&&) noexcept = default;
Resource::~Resource() = default;

size_t Resource::bytes() const { return memory_ ? memory_->shape.bytes : 0; }

const TextureSpec& Texture::spec() const { return *memory().shape.texture; }

}  // namespace splinecast::gpu
