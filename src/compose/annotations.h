#pragma once

#include "base/image.h"
#include "field/volume.h"
#include "scene/scene.h"

namespace splinecast {

// A small picture that lies over the whole one, pixel for pixel.
struct Patch {
  glm::ivec2 origin{0};  // from the picture's top left
  Image image;
};

// Letters, axis marker, scale bar, colour bar, crosshairs and the lines between panes, for a picture of `size`, to be
// blended over it in order. They scale with the picture. Quick enough for every frame. `overlay` may be null.
std::vector<Patch> annotate(const Scene& scene, const Volume& volume, const Volume* overlay, glm::ivec2 size);

// Blends `patch` over `picture`. To get one layer, start from a transparent picture.
void blend(const Patch& patch, Image& picture);

}  // namespace splinecast
