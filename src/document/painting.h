// Colours for surfaces: from another layer's values, or one for each level.
#pragma once

#include "document/look.h"

namespace splinecast {

// For `painter`, where it colours the surfaces of `painted` at `levels`.
std::vector<Knot> painting_knots(const Survey& painted, const std::vector<double>& levels, const Survey& painter,
                                 const Look& painters_look);

// The customary outline of a molecule, 0.002 electrons per cubic bohr, in the volume's unit. Empty where the density
// has no such surface, as in most crystals.
std::optional<double> molecular_surface(const Survey& density);

// With colours at `levels` that can be seen and told apart, where `transfer` has none.
Transfer with_distinct_levels(const Transfer& transfer, std::vector<double> levels, const Look& look);

// For an orbital inside a surface that is painted red and blue: green and yellow lobes beyond a positive `level`.
std::vector<Knot> lobe_knots(double level);

}  // namespace splinecast
