// Names, numbers and units as they are written on a figure.
#pragma once

#include <string>

#include "data/grid_info.h"
#include "scene/layer.h"

namespace splinecast {

// With a true minus sign, and with no exponent from 1 up to a million.
std::string number_label(double value, int figures = 6);
// The largest of 1, 2 or 5 times a power of ten that is at most `limit`.
double round_number_within(double limit);

// The layer's name, but where that is just its file's, without the extensions.
std::string layer_title(const Layer& layer, const GridInfo& grid);

// The unit of length as it is written beside a number. Empty where the file gives none.
std::string length_symbol(const GridInfo& grid);
std::string length_label(double length, const GridInfo& grid);
// The same for the values' unit.
std::string value_symbol(const GridInfo& grid);
// With the digits that a run of `count` steps of `step` seconds needs throughout, so that the text stands still.
std::string time_label(int place, double step, int count);
// With a blank between, where there is a unit.
std::string with_unit(const std::string& text, const std::string& unit);

}  // namespace splinecast
