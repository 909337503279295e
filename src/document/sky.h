#pragma once

#include "scene/lighting.h"

namespace splinecast {

// The sky that an HDR file holds. While it is in use and the file stays as it is, it is read only once.
Sky load_sky(const std::string& file);

}  // namespace splinecast
