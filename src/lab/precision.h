// How exact the texture unit's filtering is, found by reading known textures at chosen points.
#pragma once

#include <algorithm>

#include "base/progress.h"
#include "data/volume.h"
#include "lab/bench.h"

namespace splinecast::lab {

// The largest over many points, against double arithmetic on the values as they are stored.
struct FilterErrors {
  double storage = 0;    // the stored values against the given ones
  double at_texels = 0;  // filtered reads at texel centres
  double on_axis = 0;    // between two texels, at sixteenths, which any weights hold exactly
  double halfway_edge = 0;
  double halfway_face = 0;
  double halfway_cell = 0;
  double linear_hardware = 0;
  double linear_float = 0;  // two fused multiply-adds for each lerp
  double cubic_hardware = 0;
  double cubic_float = 0;

  double halfway() const { return std::max({halfway_edge, halfway_face, halfway_cell}); }
};

enum class Rounding { none, nearest, down, up };
SPLINECAST_NAMES(Rounding, "none", "nearest", "down", "up")

// Points read between two texels, both included. As many levels as this means that the weights are floats.
constexpr int weight_probes = 16385;

struct Weights {
  int levels = 0;
  Rounding rounding = Rounding::none;
};

// From the results at even steps from a texel of 0 to one of 1.
Weights infer_weights(std::span<const float> ramp);

struct FormatPrecision {
  gpu::Format format = gpu::Format::r32f;
  Weights weights;
  FilterErrors noise;                 // on unit noise
  std::optional<FilterErrors> input;  // on the user's volume, in its units
};

struct Precision {
  std::map<gpu::Api, std::vector<FormatPrecision>> backends;
  Run costs;  // the hardware's rate and that of exact reads
  std::string input_name;
  std::string input_unit;
};

// `input` may be null.
Precision measure_precision(const BenchOptions& options, const Volume* input, Edges edges, const Progress& progress);

nlohmann::ordered_json to_json(const Precision& precision);
std::string precision_text(const Precision& precision);

}  // namespace splinecast::lab
