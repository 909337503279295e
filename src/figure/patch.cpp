#include "figure/patch.h"

#include <stb_truetype.h>

#include <algorithm>
#include <cstring>
#include <glm/glm.hpp>

#include "base/text.h"
#include "figure/font.h"

namespace splinecast {
namespace {

constexpr double capital_height = 0.727;  // Inter's, in ems

// Calls `visit(font, scale, glyph, x)` for each character, and returns the width of them all.
template <typename Visit>
double set_line(std::string_view text, double em, const Visit& visit) {
  double x = 0;
  for (const char32_t character : in_drawing_order(printable(text))) {
    const auto* file = reinterpret_cast<const unsigned char*>(font_with(character).data());
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, file, stbtt_GetFontOffsetForIndex(file, 0));
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, static_cast<float>(em));
    const int glyph = stbtt_FindGlyphIndex(&font, static_cast<int>(character));
    visit(font, scale, glyph, x);
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
    x += advance * static_cast<double>(scale);
  }
  return x;
}

// Neither has its alpha multiplied in.
void blend_pixel(glm::dvec4 over, uint8_t* under) {
  if (over.a <= 0) return;
  const double kept = under[3] / 255.0 * (1 - over.a);
  const double alpha = over.a + kept;
  for (int i = 0; i < 3; ++i)
    under[i] = static_cast<uint8_t>(std::lround((over[i] * 255 * over.a + under[i] * kept) / alpha));
  under[3] = static_cast<uint8_t>(std::lround(alpha * 255));
}

size_t byte_offset(const Image& image, glm::ivec2 pixel) {
  return (static_cast<size_t>(pixel.y) * image.size.x + pixel.x) * 4;
}

template <typename Visit>
void for_each_covered(const Patch& patch, Image& picture, const Visit& visit) {
  const glm::ivec2 low = glm::max(patch.origin, 0);
  const glm::ivec2 high = glm::min(patch.origin + patch.image.size, picture.size);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x)
      visit(&patch.image.pixels[byte_offset(patch.image, glm::ivec2(x, y) - patch.origin)],
            &picture.pixels[byte_offset(picture, {x, y})]);
  }
}

}  // namespace

PatchPainter::PatchPainter(glm::dvec2 low, glm::dvec2 high, double em) : em_(em) {
  patch_.origin = glm::floor(low);
  patch_.image.size = glm::max(glm::ivec2(glm::ceil(high)) - patch_.origin, 1);
  patch_.image.pixels.resize(byte_offset(patch_.image, {0, patch_.image.size.y}));
}

void PatchPainter::dot(glm::ivec2 pixel, glm::dvec4 colour, double coverage) {
  pixel -= patch_.origin;
  if (pixel != glm::clamp(pixel, glm::ivec2(0), patch_.image.size - 1)) return;
  colour.a *= std::clamp(coverage, 0.0, 1.0);
  blend_pixel(colour, &patch_.image.pixels[byte_offset(patch_.image, pixel)]);
}

void PatchPainter::box(glm::dvec2 low, glm::dvec2 high, glm::dvec4 colour) {
  for (int y = static_cast<int>(std::floor(low.y)); y < high.y; ++y) {
    for (int x = static_cast<int>(std::floor(low.x)); x < high.x; ++x) {
      const glm::dvec2 covered = glm::min(high, glm::dvec2(x + 1, y + 1)) - glm::max(low, glm::dvec2(x, y));
      dot({x, y}, colour, covered.x * covered.y);
    }
  }
}

void PatchPainter::line(glm::dvec2 from, glm::dvec2 to, double width, glm::dvec4 colour) {
  const glm::dvec2 first = patch_.origin;
  const glm::dvec2 last = patch_.origin + patch_.image.size;
  const glm::ivec2 low = glm::clamp(glm::floor(glm::min(from, to) - width), first, last);
  const glm::ivec2 high = glm::clamp(glm::ceil(glm::max(from, to) + width), first, last);
  const glm::dvec2 along = to - from;
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - from;
      const double share = std::clamp(glm::dot(offset, along) / (glm::dot(along, along) + 1e-9), 0.0, 1.0);
      dot({x, y}, colour, width / 2 + 0.5 - glm::distance(offset, along * share));
    }
  }
}

void PatchPainter::text(std::string_view text, glm::dvec2 at, double align, glm::dvec4 colour) {
  const double start = std::round(at.x - align * text_width(text, em_));
  const int baseline = static_cast<int>(std::lround(at.y + capital_height * em_ / 2));
  set_line(text, em_, [&](const stbtt_fontinfo& font, float scale, int glyph, double x) {
    glm::ivec2 size(0);
    glm::ivec2 corner(0);
    unsigned char* coverage = stbtt_GetGlyphBitmapSubpixel(&font, scale, scale, static_cast<float>(glm::fract(x)), 0,
                                                           glyph, &size.x, &size.y, &corner.x, &corner.y);
    corner += glm::ivec2(start + std::floor(x), baseline);
    for (int i = 0; coverage && i < size.x * size.y; ++i)
      dot(corner + glm::ivec2(i % size.x, i / size.x), colour, coverage[i] / 255.0);
    stbtt_FreeBitmap(coverage, nullptr);
  });
}

void PatchPainter::rim(glm::dvec4 colour) {
  const Patch marks = patch_;
  const glm::ivec2 size = marks.image.size;
  const int reach = std::max(1, static_cast<int>(em_ / 12));
  std::ranges::fill(patch_.image.pixels, 0);
  for (int i = 0; i < size.x * size.y; ++i) {
    const glm::ivec2 pixel(i % size.x, i / size.x);
    uint8_t most = 0;
    for (int near = 0; near < 9; ++near) {
      const glm::ivec2 other =
          glm::clamp(pixel + reach * glm::ivec2(near % 3 - 1, near / 3 - 1), glm::ivec2(0), size - 1);
      most = std::max(most, marks.image.pixels[byte_offset(marks.image, other) + 3]);
    }
    if (most > 0) dot(patch_.origin + pixel, colour, most / 255.0);
  }
  blend({.image = marks.image}, patch_.image);
}

double text_width(std::string_view text, double em) {
  return set_line(text, em, [](const auto&... /*glyph*/) {});
}

double hairline(double em) { return std::max(1.0, std::round(em / 16)); }

Patch plain_patch(glm::ivec2 origin, glm::ivec2 size, glm::dvec4 colour) {
  Patch patch{origin, {size}};
  patch.image.pixels.resize(byte_offset(patch.image, {0, size.y}));
  const glm::u8vec4 bytes = glm::round(colour * 255.0);
  for (size_t i = 0; i < patch.image.pixels.size(); i += 4) std::memcpy(&patch.image.pixels[i], &bytes, 4);
  return patch;
}

void blend(const Patch& patch, Image& picture) {
  for_each_covered(patch, picture, [](const uint8_t* over, uint8_t* under) {
    blend_pixel(glm::dvec4(over[0], over[1], over[2], over[3]) / 255.0, under);
  });
}

void erase(const Patch& patch, Image& picture) {
  for_each_covered(patch, picture,
                   [](const uint8_t* over, uint8_t* under) { under[3] = under[3] * (255 - over[3]) / 255; });
}

}  // namespace splinecast
