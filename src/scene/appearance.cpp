#include "scene/appearance.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "scene/colour_map.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

constexpr glm::dvec4 black{0, 0, 0, 1};

glm::dvec4 just_below(const Transfer& transfer, double value) {
  const auto first = std::ranges::lower_bound(transfer.knots, value, {}, &Knot::value);
  return first != transfer.knots.end() && first->value == value ? first->rgba : transfer.at(value);
}

// `join` of the two functions, at the knots of both. Their steps stay steps.
template <typename Join>
Transfer joined_transfers(Transfer one, const Transfer& other, const Join& join) {
  std::vector<double> values;
  values.reserve(one.knots.size() + other.knots.size());
  for (const Knot& knot : one.knots) values.push_back(knot.value);
  for (const Knot& knot : other.knots) values.push_back(knot.value);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  std::vector<Knot> knots;
  for (const double value : values) {
    knots.push_back({value, join(just_below(one, value), just_below(other, value))});
    const Knot above{value, join(one.at(value), other.at(value))};
    if (above != knots.back()) knots.push_back(above);
  }
  one.knots = std::move(knots);
  return one;
}

glm::dvec2 ends_of(const Transfer& transfer) { return {transfer.knots.front().value, transfer.knots.back().value}; }

double densest(const Transfer& transfer) {
  return std::max(std::ranges::max(transfer.knots, {}, [](const Knot& knot) { return knot.rgba.a; }).rgba.a, 1e-30);
}

// Clear at zero, and seen on both sides of it.
bool is_two_sided(const Transfer& transfer) {
  const Knot& first = transfer.knots.front();
  const Knot& last = transfer.knots.back();
  return first.value < 0 && last.value > 0 && first.rgba.a > 0 && last.rgba.a > 0 && transfer.at(0).a == 0;
}

// Every value has the colour of its nearest label.
bool has_label_knots(const Layer& layer) {
  const auto slopes = [](const Knot& low, const Knot& high) { return low.value < high.value && low.rgba != high.rgba; };
  const std::vector<Knot>& knots = layer.transfer.knots;
  return knots.size() > 2 && std::ranges::adjacent_find(knots, slopes) == knots.end();
}

// The map `warm` for positive values and cool colours for negative ones, each spread over the sizes in the range.
Transfer colours_by_sign(const Layer& layer, std::string_view warm) {
  const glm::dvec2 range = layer.range.value_or(ends_of(layer.transfer));
  const glm::dvec2 sizes = glm::abs(range);
  const bool straddles = range.x < 0 && range.y > 0;
  const glm::dvec2 far = straddles ? sizes : glm::dvec2(std::max(sizes.x, sizes.y));
  const double least = straddles ? 0 : std::min(sizes.x, sizes.y);
  const double near = std::min(layer.range && !straddles ? least : std::max(least, layer.threshold), 0.999 * far.y);
  Transfer colours{colour_ramp("blue-cyan", -std::min(near, far.x), -far.x)};
  colours.knots.push_back({0, colours.knots.back().rgba});
  const std::vector<Knot> positive = colour_ramp(warm, near, far.y);
  colours.knots.push_back({0, positive.front().rgba});
  colours.knots.insert(colours.knots.end(), positive.begin(), positive.end());
  return colours;
}

Transfer stretched(const Transfer& transfer, glm::dvec2 range) {
  Transfer moved = with_window_level(transfer, {range.y - range.x, (range.x + range.y) / 2});
  if (range.x > range.y) std::ranges::reverse(moved.knots);
  return moved;
}

// The layer's knots with its colour, colour map and range. Only light that is added fades with its range.
Transfer coloured(const Layer& layer) {
  const bool moves_whole = layer.range && layer.blend == Blend::add;
  Transfer transfer = moves_whole ? stretched(layer.transfer, *layer.range) : layer.transfer;
  const glm::dvec2 range = layer.range.value_or(ends_of(transfer));
  const bool mirrors = layer.range && range.x >= 0 && range.y > range.x && is_two_sided(transfer);
  if (layer.colour || !layer.colour_map.empty()) transfer.label_colours = false;

  if (layer.colour_map == signed_colour_map) return recoloured(transfer, colours_by_sign(layer, "red-yellow"));
  if (!layer.colour_map.empty()) {
    return recoloured(transfer, mirrors && !is_diverging(layer.colour_map)
                                    ? colours_by_sign(layer, layer.colour_map)
                                    : Transfer{colour_ramp(layer.colour_map, range.x, range.y)});
  }
  if (layer.colour) return recoloured(transfer, {{{range.x, {*layer.colour, 1}}}});
  if (!layer.range || moves_whole) return transfer;
  return recoloured(transfer, mirrors ? colours_by_sign(layer, "red-yellow") : stretched(transfer, range));
}

Transfer above_threshold(const Transfer& transfer, double threshold) {
  if (!(threshold > 0)) return transfer;
  // A value that equals the threshold is shown, even after it has been rounded to a float.
  const double edge = threshold * (1 - 1e-6);
  const glm::dvec4 kept(1), hidden(1, 1, 1, 0);
  return joined_transfers(transfer, {{{-edge, kept}, {-edge, hidden}, {edge, hidden}, {edge, kept}}},
                          std::multiplies());
}

// Opacities that suit a deep volume would leave a map's small values unseen in one slice.
double visibility(double share_of_densest) { return std::pow(share_of_densest, 0.2); }

// As a picture of its own, with no opacity: one colour runs up from black, and what would be clear is black.
Transfer on_black(const Layer& layer, bool fades) {
  Transfer transfer = coloured(layer);
  const glm::dvec2 range = layer.range.value_or(ends_of(layer.transfer));
  const bool one_colour = layer.colour && layer.colour_map.empty();
  if (one_colour && range.x != range.y && (layer.range || !has_label_knots(layer)) && !is_two_sided(layer.transfer))
    return stretched({{{0, black}, {1, {*layer.colour, 1}}}}, range);
  fades = layer.colour_map.empty() ? fades || one_colour : layer.colour_map == signed_colour_map;
  const double most = densest(transfer);
  for (Knot& knot : transfer.knots) {
    const double share = knot.rgba.a / most;
    const double strength = !fades ? 1 : layer.blend == Blend::add ? share : visibility(share);
    knot.rgba = glm::mix(black, glm::dvec4(glm::dvec3(knot.rgba), 1), strength);
  }
  return transfer;
}

// Over another layer. Knots and labels let it show through; a map that has been given colours is solid enough to read.
Transfer laid_over(const Layer& layer) {
  Transfer transfer = above_threshold(coloured(layer), layer.threshold);
  const bool labels = has_label_knots(layer);
  const bool is_map = !labels && (layer.colour || !layer.colour_map.empty() || layer.range || layer.threshold > 0);
  const bool solid = is_map ? layer.threshold > 0 : layer.label_style == LabelStyle::outline;
  const double most = densest(transfer);
  for (Knot& knot : transfer.knots) {
    const double share = knot.rgba.a / most;
    knot.rgba.a = solid ? std::ceil(share) : is_map ? visibility(share) : 0.6 * share;
  }
  return transfer;
}

Transfer with_opacity(Transfer transfer, double opacity) {
  for (Knot& knot : transfer.knots) knot.rgba.a = std::min(knot.rgba.a * opacity, 1.0);
  return transfer;
}

}  // namespace

Transfer recoloured(const Transfer& transfer, const Transfer& colours) {
  return joined_transfers(transfer, colours,
                          [](glm::dvec4 own, glm::dvec4 colour) { return glm::dvec4(glm::dvec3(colour), own.a); });
}

Transfer transfer_between(const Transfer& from, const Transfer& to, double share) {
  if (from == to) return from;
  Transfer between = from;
  if (from.knots.size() == to.knots.size()) {
    for (size_t i = 0; i < from.knots.size(); ++i) {
      const Knot &a = from.knots[i], &b = to.knots[i];
      between.knots[i] = {glm::mix(a.value, b.value, share), glm::clamp(glm::mix(a.rgba, b.rgba, share), 0.0, 1.0)};
    }
  } else {
    between = joined_transfers(from, to,
                               [&](glm::dvec4 a, glm::dvec4 b) { return glm::clamp(glm::mix(a, b, share), 0.0, 1.0); });
  }
  between.opacity_length *= std::pow(to.opacity_length / from.opacity_length, share);
  between.label_colours = (share < 0.5 ? from : to).label_colours;
  return between;
}

bool draws_surfaces(const Scene& scene, size_t layer) {
  return layer == 0 ? scene.mode == Mode::iso : !projects(scene.mode) && !scene.layers[layer].iso.empty();
}

bool covers_flat_picture(const Scene& scene, size_t layer) {
  const auto shows = [](const Layer& below) { return below.visible && below.transfer.knots != no_voxel_knots(); };
  return std::ranges::none_of(std::span(scene.layers).first(layer), shows);
}

Transfer medium_transfer(const Layer& layer) {
  Transfer transfer = above_threshold(coloured(layer), layer.threshold);
  if (!(layer.opacity > 0)) return with_opacity(transfer, 0);
  transfer.opacity_length /= layer.opacity;
  return transfer;
}

Transfer flat_transfer(const Scene& scene, size_t layer) {
  const Layer& own = scene.layers[layer];
  const bool adds = own.blend == Blend::add;
  // The opacity of surfaces only serves to see into them.
  const double opacity = own.iso.empty() ? own.opacity : 1;
  if (!adds && !covers_flat_picture(scene, layer)) return with_opacity(laid_over(own), opacity);
  // The knots of a later layer were made to lie over another, so its clear parts may have any colour.
  return with_opacity(above_threshold(on_black(own, adds || layer > 0), own.threshold), opacity);
}

Transfer paint_transfer(const Layer& layer) {
  return with_opacity(above_threshold(coloured(layer), layer.threshold), layer.opacity);
}

std::vector<Knot> surface_levels(const Layer& layer) {
  const Transfer transfer = coloured(layer);
  std::vector<Knot> levels;
  levels.reserve(layer.iso.size());
  for (const double level : layer.iso)
    levels.push_back({level, {glm::dvec3(transfer.at(level)), std::min(layer.opacity, 1.0)}});
  std::ranges::sort(levels, {}, &Knot::value);
  return levels;
}

}  // namespace splinecast
