// The sampler and its grid, for people's own kernels.
#pragma once

#include <string>

#include "spline/spline_grid.h"

namespace splinecast {

enum class Language { opencl, glsl };
SPLINECAST_NAMES(Language, "opencl", "glsl")

struct KernelExport {
  Language language = Language::opencl;
  Filter filter = Filter::cubic;
  Fetch fetch = Fetch::buffer;  // not `automatic`
  Edges edges{};
  int binding = 0;                    // of the grid, in GLSL
  std::string prefix = "splinecast";  // with or without its last underscore
};

// Self-contained source. Every name that it declares begins with the prefix, and it leaves no macro defined.
std::string exported_kernel(const KernelExport& options);

// What that source reads. It is in C order with x first, as NumPy keeps arrays, so that it can be uploaded as it is.
struct ExportedGrid {
  std::vector<int64_t> shape;
  LargeVector<float> plain;
  LargeVector<glm::vec4> packed;

  std::string_view bytes() const;
};

ExportedGrid exported_grid(const Volume& volume, Filter filter, Fetch fetch, Edges edges);

}  // namespace splinecast
