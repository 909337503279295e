#include "lab/texels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>

namespace splinecast::lab {
namespace {

template <typename Texel>
Texel texel_at(std::span<const std::byte> bytes, size_t index) {
  Texel texel;
  std::memcpy(&texel, &bytes[index * sizeof texel], sizeof texel);
  return texel;
}

}  // namespace

Texels::Texels(std::span<const float> values, gpu::Format format)
    : format_(format), bytes_(values.size() * texel_bytes(format)) {
  if (texel_bytes(format) < sizeof(float)) {
    float low = INFINITY;
    float high = -INFINITY;
    for (const float value : values) {
      // In this order, NaN is passed over.
      low = std::min(low, value);
      high = std::max(high, value);
    }
    offset_ = std::isfinite(low) ? low : 0;
    scale_ = high > low ? double{high} - low : 1;
  }
  const auto fill = [&](const auto& texel_of) {
    for (size_t i = 0; i < values.size(); ++i) {
      const auto texel = texel_of(i);
      std::memcpy(&bytes_[i * sizeof texel], &texel, sizeof texel);
    }
  };
  const auto unit = [&](size_t i) {
    return std::isnan(values[i]) ? 0.0F : static_cast<float>((values[i] - offset_) / scale_);
  };
  const auto clamped = [&](size_t i) { return values[std::min(i, values.size() - 1)]; };
  switch (format) {
    case gpu::Format::r8:
      fill([&](size_t i) { return glm::packUnorm1x8(unit(i)); });
      break;
    case gpu::Format::r16:
      fill([&](size_t i) { return glm::packUnorm1x16(unit(i)); });
      break;
    case gpu::Format::r16f:
      fill([&](size_t i) { return glm::packHalf1x16(unit(i)); });
      break;
    case gpu::Format::rgba32f:
      fill([&](size_t i) { return glm::vec4(values[i], clamped(i + 1), clamped(i + 2), clamped(i + 3)); });
      break;
    default:
      fill(clamped);
  }
}

double Texels::stored(size_t index) const {
  switch (format_) {
    case gpu::Format::r8:
      return texel_at<uint8_t>(bytes_, index) / 255.0;
    case gpu::Format::r16:
      return texel_at<uint16_t>(bytes_, index) / 65535.0;
    case gpu::Format::r16f:
      return glm::unpackHalf1x16(texel_at<uint16_t>(bytes_, index));
    default:
      return texel_at<float>(bytes_, index * texel_bytes(format_) / sizeof(float));
  }
}

}  // namespace splinecast::lab
