// Reading, writing and editing transfer functions.
#pragma once

#include <string>
#include <string_view>

#include "base/names.h"
#include "scene/scene.h"

namespace splinecast {

enum class Preset { automatic, ct, ct_bone, ct_lung, bone, mri, density, cloud, potential, orbital, labels, grey };
SPLINECAST_NAMES(Preset, "auto", "ct", "ct-bone", "ct-lung", "bone", "mri", "density", "cloud", "potential", "orbital",
                 "labels", "grey")
inline Names preset_names() { return names_of(Preset{}); }

// The usual windows of CT, in Hounsfield units.
constexpr std::string_view window_names[] = {"brain", "soft-tissue", "lung", "bone"};
constexpr WindowLevel named_windows[] = {{80, 40}, {400, 40}, {1500, -600}, {1800, 400}};

// Of a knot or an iso-level.
constexpr double largest_value = 1e300;

// "value:r,g,b,a;..." as people type it. Fails as wrong usage, naming the knot.
std::vector<Knot> parse_knots(std::string_view text);
// Fails as wrong usage where knots are missing, unsorted or outside 0 to 1.
void check_knots(const std::vector<Knot>& knots);

// What the text after --transfer is. Fails as wrong usage where it is none of them.
enum class TransferForm { preset, knots, file };
TransferForm transfer_form(std::string_view text);

// A table with a knot on each row.
Transfer parse_transfer_table(std::string_view text);
// JSON as transfer_json makes it, or a whole scene.
Transfer parse_transfer_json(std::string_view text);
std::string transfer_json(const Transfer& transfer);

// The span from the first knot to the last.
WindowLevel window_level(const Transfer& transfer);
// Moves and stretches the knots. `to.window` must be positive.
Transfer with_window_level(Transfer transfer, WindowLevel to);

// Keeps the opacity, and spreads a colour map of scene/colour_map.h from the first knot to the last.
Transfer with_colour_map(const Transfer& transfer, std::string_view map);

}  // namespace splinecast
