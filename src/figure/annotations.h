#pragma once

#include "data/volume.h"
#include "figure/patch.h"
#include "scene/scene.h"

namespace splinecast {

// Letters, axis marker, scale bar, colour bar, crosshairs, probe, line and the rules between panes, for a picture of
// `size`, to be blended over it in order. They scale with the picture. Quick enough for every frame. `overlay` may be
// null.
std::vector<Patch> annotate(const Scene& scene, const Volume& volume, const Volume* overlay, glm::ivec2 size);

// The unit of length as it is written beside a number. Empty where the file gives none.
std::string length_symbol(const Volume& volume);
// With a blank between, where there is a unit.
std::string with_unit(const std::string& text, const std::string& unit);

}  // namespace splinecast
