// On a light background, the air around a scan would be a black box.
#pragma once

#include "figure/layout.h"
#include "figure/patch.h"

namespace splinecast {

// The background, over the dark part of a slice that the corners of the volume's box can reach. Lungs and other dark
// parts within the subject stay dark. Empty for any pane but a slice of a scan or of labels on a light background.
std::optional<Patch> cover_of_surroundings(const Pane& pane, const LayerVolumes& volumes);

}  // namespace splinecast
