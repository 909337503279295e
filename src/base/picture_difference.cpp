#include "base/picture_difference.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace splinecast {
namespace {

void require_same_size(const Image& a, const Image& b) {
  if (a.size != b.size) fail("pictures of {}x{} and {}x{} cannot be compared", a.size.x, a.size.y, b.size.x, b.size.y);
}

}  // namespace

PictureDifference picture_difference(const Image& a, const Image& b) {
  require_same_size(a, b);
  int largest = 0;
  int64_t squares = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    const int error = i % 4 == 3 ? 0 : std::abs(a.pixels[i] - b.pixels[i]);
    largest = std::max(largest, error);
    squares += int64_t{error} * error;
  }
  if (squares == 0) return {0, std::numeric_limits<double>::infinity()};
  const double mean_square = static_cast<double>(squares) / (3.0 * a.size.x * a.size.y);
  return {largest, 10 * std::log10(255 * 255 / mean_square)};
}

Image difference_picture(const Image& a, const Image& b, int full_scale) {
  require_same_size(a, b);
  Image heat{a.size, std::vector<uint8_t>(a.pixels.size(), 255)};
  for (size_t i = 0; i < a.pixels.size(); i += 4) {
    int error = 0;
    for (size_t channel = i; channel < i + 3; ++channel)
      error = std::max(error, std::abs(a.pixels[channel] - b.pixels[channel]));
    const int level = 3 * 255 * error / std::max(full_scale, 1);
    for (int channel = 0; channel < 3; ++channel) heat.pixels[i + channel] = std::clamp(level - 255 * channel, 0, 255);
  }
  return heat;
}

}  // namespace splinecast
