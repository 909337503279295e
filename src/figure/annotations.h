#pragma once

#include "figure/patch.h"
#include "figure/wording.h"
#include "scene/scene.h"

namespace splinecast {

// Letters, axis marker, scale bar, legend, crosshairs, marks, captions and the rules between panes, for a picture of
// `size`, to be blended over it in order. They scale with the picture, and fill what the panes leave of it. Quick
// enough for every frame.
std::vector<Patch> annotate(const Scene& scene, const LayerVolumes& volumes, glm::ivec2 size);

}  // namespace splinecast
