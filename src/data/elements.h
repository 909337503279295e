#pragma once

#include <string_view>

namespace splinecast {

// "X" for a number that is no element's.
std::string_view element_symbol(int number);
// From a number, or a symbol in any case with or without a suffix: `26`, `FE`, `Fe2` or `Fe_pv`. 0 if unknown.
int atomic_number(std::string_view label);

// In angstrom.
double covalent_radius(int number);
double van_der_waals_radius(int number);
bool is_metal(int number);

}  // namespace splinecast
