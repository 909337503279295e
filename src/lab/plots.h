// SVG for the report. Colours come from the page's classes `gl`, `cl` and `fragment`.
#pragma once

#include "lab/tables.h"

namespace splinecast::lab {

// As text in HTML or SVG, whatever it holds.
std::string escaped(std::string_view text);
std::string_view series_class(std::string_view series);

// A bar for each result, and a mark for its earlier value if `before` has one.
std::string bar_plot(const Section& section, const Run* before);
// Rate against error, both logarithmic.
std::string speed_error_plot(const Section& section);

}  // namespace splinecast::lab
