// The sampler, for people's own kernels.
#pragma once

#include <string>

#include "data/options.h"

namespace splinecast {

enum class Language { opencl, glsl, cuda };
SPLINECAST_NAMES(Language, "opencl", "glsl", "cuda")

struct KernelExport {
  Language language = Language::opencl;
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::buffer;  // not `automatic`
  Edges edges{};
  int binding = 0;                    // of the grid, in GLSL
  std::string prefix = "splinecast";  // with or without its last underscore
  std::string grid_type;              // in CUDA, a class that stands in for the pointer; or empty
};

// Self-contained source. Every name that it declares begins with the prefix, and it leaves no macro defined.
std::string exported_kernel(const KernelExport& options);

}  // namespace splinecast
