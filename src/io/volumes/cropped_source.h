#pragma once

#include <memory>

#include "data/volume_source.h"

namespace splinecast {

// A box of `whole`, in its place in the world. It has no coarse levels.
std::shared_ptr<VolumeSource> cropped_source(std::shared_ptr<VolumeSource> whole, const Region& box);

}  // namespace splinecast
