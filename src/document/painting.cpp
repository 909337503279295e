#include "document/painting.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "scene/colour_map.h"

namespace splinecast {
namespace {

// The painter's values where the painted volume crosses its levels, sorted.
std::vector<double> values_on_surfaces(const Survey& painted, const Survey& painter,
                                       const std::vector<double>& levels) {
  const glm::dmat4 painter_from_voxel = voxel_from_other_voxel(painter.held, painted.held);
  const glm::dvec3 dims(painter.held.dims);
  std::vector<double> found;
  for (const glm::ivec3& voxel : scattered_voxels(painted.held, 1 << 16)) {
    for (int axis = 0; axis < 3; ++axis) {
      glm::ivec3 next = voxel;
      if (++next[axis] == painted.held.dims[axis]) continue;
      for (const double level : levels) {
        const double share = (level - painted.value_at(voxel)) / (painted.value_at(next) - painted.value_at(voxel));
        if (!(share >= 0 && share <= 1)) continue;
        glm::dvec3 there =
            glm::round(painter_from_voxel * glm::dvec4(glm::mix(glm::dvec3(voxel), glm::dvec3(next), share), 1));
        if (painter.volume.periodic) there = glm::mod(there, dims);
        if (there != glm::clamp(there, glm::dvec3(0), dims - 1.0)) continue;
        if (const double value = painter.value_at(there); std::isfinite(value)) found.push_back(value);
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

// A potential varies far less over a surface than through the volume, so the colours span what is on the surface.
std::vector<Knot> painting_knots(const Survey& painted, const std::vector<double>& levels, const Survey& painter,
                                 const Look& painters_look) {
  const Preset kind = painters_look.preset;
  if (kind == Preset::labels) return painters_look.ramp;
  const std::vector<double> found = values_on_surfaces(painted, painter, levels);
  double low = found.empty() ? 0 : found[found.size() / 50];
  double high = found.empty() ? 0 : found[found.size() - 1 - found.size() / 50];
  if (!(low < high)) std::tie(low, high) = std::pair(painter.values.low(), painter.values.high());
  if (kind != Preset::potential && kind != Preset::orbital) return colour_ramp("viridis", low, high);
  const double reach = std::max(-low, high);
  const bool about_zero = std::min(-low, high) > 0.2 * reach;
  return colour_ramp(kind == Preset::potential ? "red-blue" : "blue-red", about_zero ? -reach : low,
                     about_zero ? reach : high);
}

std::optional<double> molecular_surface(const Survey& density) {
  // A density with no unit is taken to be in atomic units.
  const std::string& unit = density.volume.value_unit;
  const bool per_volume = unit.starts_with("e/") && unit.ends_with("^3");
  const double bohr = *metres_per("bohr");
  const double length = per_volume ? metres_per(unit.substr(2, unit.size() - 4)).value_or(bohr) : bohr;
  const double level = rounded_to_figures(0.002 * std::pow(length / bohr, 3), 4);
  const bool is_there = density.values.share_below(level) > 0.02 && level < density.volume.statistics.max;
  return is_there ? std::optional(level) : std::nullopt;
}

Transfer with_distinct_levels(const Transfer& transfer, std::vector<double> levels, const Look& look) {
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  const bool is_signed = look.preset == Preset::orbital || look.preset == Preset::potential;
  std::vector<glm::dvec3> taken{glm::dvec3(0)};
  if (is_signed) taken.emplace_back(0.85);  // the grey between the signs
  bool distinct = true;
  for (const double level : levels) {
    const glm::dvec3 colour = transfer.at(level);
    const double apart = levels.size() > 1 || is_signed ? 0.5 : 0.3;
    distinct &= std::ranges::all_of(taken, [&](glm::dvec3 other) { return glm::distance(colour, other) > apart; });
    taken.push_back(colour);
  }
  if (distinct || look.preset == Preset::labels) return transfer;

  // From the outermost surface inwards.
  static constexpr glm::dvec3 warm[] = {{0.86, 0.2, 0.17}, {1, 0.8, 0.2}, {0.85, 0.35, 0.85}, {1, 0.95, 0.85}};
  static constexpr glm::dvec3 cool[] = {{0.18, 0.42, 0.88}, {0.25, 0.9, 0.85}, {0.3, 0.7, 0.2}, {0.7, 0.6, 1}};
  // Only a narrow band about each level changes, so that slices keep their colours.
  Transfer result = transfer;
  const double zero = is_signed ? look.medium[look.medium.size() / 2].value : -INFINITY;
  const auto below = static_cast<size_t>(std::ranges::lower_bound(levels, zero) - levels.begin());
  for (size_t i = 0; i < levels.size(); ++i) {
    const size_t rank = i < below ? below - 1 - i : i - below;
    // Chemists draw a negative potential red.
    const bool is_cool = is_signed ? (i < below) == (look.preset == Preset::orbital) : i % 2 == 0;
    const glm::dvec3 colour = (is_cool ? cool : warm)[(is_signed ? rank : rank / 2) % 4];
    double half = 1e-4 * window_level(transfer).window;
    for (const double other : levels)
      half = other == levels[i] ? half : std::min(half, std::abs(other - levels[i]) / 4);
    std::erase_if(result.knots, [&](const Knot& knot) { return std::abs(knot.value - levels[i]) <= half; });
    const auto band = {Knot{levels[i] - half, transfer.at(levels[i] - half)},
                       Knot{levels[i] - half, {colour, transfer.at(levels[i]).a}},
                       Knot{levels[i] + half, {colour, transfer.at(levels[i]).a}},
                       Knot{levels[i] + half, transfer.at(levels[i] + half)}};
    result.knots.insert(std::ranges::upper_bound(result.knots, levels[i], {}, &Knot::value), band);
  }
  return result;
}

std::vector<Knot> lobe_knots(double level) {
  const glm::dvec3 negative(0.2, 0.8, 0.35), positive(1, 0.8, 0.15);
  return {
      {-level, {negative, 0.9}}, {-0.9 * level, {negative, 0}}, {0.9 * level, {positive, 0}}, {level, {positive, 0.9}}};
}

}  // namespace splinecast
