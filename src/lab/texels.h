#pragma once

#include <span>
#include <vector>

#include "gpu/resources.h"
#include "platform/large_vector.h"

namespace splinecast::lab {

// Values in a texture's format. Formats narrower than a float hold (value - offset) / scale, from 0 to 1. An RGBA32F
// texel holds its value and the next three.
class Texels {
 public:
  Texels(std::span<const float> values, gpu::Format format);

  std::span<const std::byte> bytes() const { return bytes_; }
  // What a read of this texel gives, by the format's definition.
  double stored(size_t index) const;
  double offset() const { return offset_; }
  double scale() const { return scale_; }

 private:
  gpu::Format format_;
  double offset_ = 0;
  double scale_ = 1;
  LargeVector<std::byte> bytes_;
};

// Those that a volume may have.
constexpr gpu::Format volume_formats[] = {gpu::Format::r8, gpu::Format::r16, gpu::Format::r16f, gpu::Format::r32f,
                                          gpu::Format::rgba32f};

}  // namespace splinecast::lab
