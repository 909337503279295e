// What SPM and others added to Analyze 7.5, whose own header gives only a spacing.
#pragma once

#include "data/grid_info.h"
#include "io/streams/binary.h"

namespace splinecast::io {

// `info` has its dims, and the spacing as its matrix. `mat_file` need not exist.
void place_analyze(const BinaryHeader& header, const std::filesystem::path& mat_file, GridInfo& info);
// For a header with no slope, SPM2 maps the range of the stored numbers to the calibrated range.
Scale analyze_calibration(const BinaryHeader& header);

}  // namespace splinecast::io
