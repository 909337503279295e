// Colour bars and lists of colours, in a strip of their own at the right of the picture.
#pragma once

#include "figure/keys.h"
#include "figure/patch.h"

namespace splinecast {

// The font size of a picture's annotations, in pixels.
double em_for(glm::ivec2 size);
// The colour of text and rules on the scene's background.
glm::dvec4 ink_on(glm::dvec3 background);

class Legend {
 public:
  // For a picture of `size`.
  Legend(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size);

  // Of the strip, in pixels. It is 0 where there is nothing to explain, or the picture is too small for a legend.
  int width() const { return width_; }
  void draw(std::vector<Patch>& patches) const;

 private:
  // All in ems.
  double room() const;
  std::vector<std::string> title_of(const Key& key) const;
  double height_of(const Key& key) const;
  double height() const;
  double widest_text() const;

  void draw_bar(const Key& key, glm::dvec2 corner, PatchPainter& painter) const;

  std::vector<Key> keys_;
  glm::ivec2 size_;
  glm::dvec4 ground_;
  double em_;
  double bar_ems_ = 0;
  int width_ = 0;
};

}  // namespace splinecast
