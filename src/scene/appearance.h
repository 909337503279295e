// What each layer of a scene looks like, once its colour, range, threshold, opacity and hidden labels are applied.
// The renderer and the colour bars both ask here, so that a bar shows what is drawn.
#pragma once

#include "scene/scene.h"

namespace splinecast {

// The opacity of `transfer` with the colours of `colours`.
Transfer recoloured(const Transfer& transfer, const Transfer& colours);

// From `from` at 0 to `to` at 1. Knots move where there are as many in both, and otherwise one fades into the other.
Transfer transfer_between(const Transfer& from, const Transfer& to, double share);

// What a layer of atoms alone has for knots.
inline std::vector<Knot> no_voxel_knots() { return {Knot{}}; }

// The first layer has surfaces in the mode `iso`. Any other has them wherever it has levels, except in flat modes.
bool draws_surfaces(const Scene& scene, size_t layer);

// Whether the layer is the ground of a slice or a projection. Those above it that mix show their most opaque value.
bool covers_flat_picture(const Scene& scene, size_t layer);

// For compositing. Hidden labels are left to the renderer, since a knot cannot tell large ones apart.
Transfer medium_transfer(const Layer& layer);
// For slices and projections. A knot's alpha is how much of the pixel the layer covers, or adds to it.
Transfer flat_transfer(const Scene& scene, size_t layer);
// For colouring another layer's surfaces. Where alpha is 0, they keep their own colour.
Transfer paint_transfer(const Layer& layer);
// Each level with its colour, and the opacity of one crossing, in order of value.
std::vector<Knot> surface_levels(const Layer& layer);

}  // namespace splinecast
