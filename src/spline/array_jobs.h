// The operations of kernels/arrays on the CPU, in doubles. `threads` is a limit; 0 for one per core.
#pragma once

#include "arrays/job.h"

namespace splinecast {

// Prefilters `array`, which is dense, in place along its middle axis.
void filter_lines(const ArrayJob& job, int threads);
void interpolate_points(const ArrayJob& job, int threads);
// Adds each of `results` to `array`, as the transpose of `interpolate_points`.
void splat_points(const ArrayJob& job);
// Interpolates a dense `array` along its middle axis alone, at the doubles in `positions`.
void resample_axis(const ArrayJob& job, int threads);

}  // namespace splinecast
