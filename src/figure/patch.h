// Antialiased text and lines on a Patch, drawn on the host so that every device gives the same pixels.
#pragma once

#include <glm/vec4.hpp>
#include <string_view>

#include "base/image.h"

namespace splinecast {

// A small picture that lies over the whole one, pixel for pixel.
struct Patch {
  glm::ivec2 origin{0};  // from the picture's top left
  Image image;
};

Patch plain_patch(glm::ivec2 origin, glm::ivec2 size, glm::dvec4 colour);
void blend(const Patch& patch, Image& picture);
// Makes the picture as clear as the patch is opaque.
void erase(const Patch& patch, Image& picture);

// Positions are in pixels from the whole picture's top left corner. Colours are RGBA from 0 to 1.
class PatchPainter {
 public:
  // Marks are kept between `low` and `high`. `em` is the font's size.
  PatchPainter(glm::dvec2 low, glm::dvec2 high, double em);

  void box(glm::dvec2 low, glm::dvec2 high, glm::dvec4 colour);
  void line(glm::dvec2 from, glm::dvec2 to, double width, glm::dvec4 colour);
  // `at` is level with the middle of a capital. `align` is 0 for text that starts there, 1 for text that ends there.
  void text(std::string_view text, glm::dvec2 at, double align, glm::dvec4 colour);
  // Lays a soft rim behind all that is drawn, which keeps it legible on any picture.
  void rim(glm::dvec4 colour);

  Patch take() { return std::move(patch_); }

 private:
  void dot(glm::ivec2 pixel, glm::dvec4 colour, double coverage);

  Patch patch_;
  double em_;
};

double text_width(std::string_view text, double em);
// The width of a fine line, in whole pixels.
double hairline(double em);

}  // namespace splinecast
