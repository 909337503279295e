#include <algorithm>
#include <glm/glm.hpp>

#include "document/look.h"
#include "document/presets.h"

namespace splinecast {
namespace {

// The overlay's values where the volume crosses its levels, sorted.
std::vector<double> values_on_surfaces(const Survey& main, const Survey& second, const std::vector<double>& levels) {
  const glm::dmat4 overlay_from_voxel = glm::inverse(second.volume.world_from_voxel) *
                                        world_from_other_world(second.volume, main.volume) *
                                        main.volume.world_from_voxel;
  const glm::dvec3 dims(second.volume.dims);
  std::vector<double> found;
  for (const glm::ivec3& voxel : scattered_voxels(main.volume, 1 << 16)) {
    for (int axis = 0; axis < 3; ++axis) {
      glm::ivec3 next = voxel;
      if (++next[axis] == main.volume.dims[axis]) continue;
      for (const double level : levels) {
        const double share = (level - main.value_at(voxel)) / (main.value_at(next) - main.value_at(voxel));
        if (!(share >= 0 && share <= 1)) continue;
        glm::dvec3 there =
            glm::round(overlay_from_voxel * glm::dvec4(glm::mix(glm::dvec3(voxel), glm::dvec3(next), share), 1));
        if (second.volume.periodic) there = glm::mod(there, dims);
        if (there != glm::clamp(there, glm::dvec3(0), dims - 1.0)) continue;
        if (const double value = second.value_at(there); std::isfinite(value)) found.push_back(value);
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

// A potential varies far less over a surface than through the volume, so the colours span what is on the surface.
std::vector<Knot> painting_knots(const Survey& main, const Survey& second, const Look& look,
                                 const std::vector<double>& levels) {
  const std::vector<double> found = values_on_surfaces(main, second, levels);
  if (found.empty() || look.preset == Preset::labels) return look.ramp;
  const double low = found[found.size() / 50];
  const double high = found[found.size() - 1 - found.size() / 50];
  if (!(low < high)) return look.ramp;
  if (look.preset != Preset::potential && look.preset != Preset::orbital) return colour_ramp("meadow", low, high);
  const double reach = std::max(-low, high);
  const bool about_zero = std::min(-low, high) > 0.2 * reach;
  return colour_ramp(look.preset == Preset::potential ? "red-blue" : "blue-red", about_zero ? -reach : low,
                     about_zero ? reach : high);
}

}  // namespace

Overlay default_overlay(const Survey& main, const Survey& overlay) {
  const Look look = look_of(Preset::automatic, main);
  const Preset kind = preset_for(overlay);
  const bool is_signed = kind == Preset::potential || kind == Preset::orbital;
  const bool paints =
      look.preset == Preset::cloud ? is_signed : kind == Preset::potential && look.preset == Preset::density;
  const OverlayMode mode = paints ? OverlayMode::colour : OverlayMode::blend;
  return {.mode = mode,
          .filter = picture_filter(overlay.volume),
          .transfer = overlay_transfer(main, overlay, mode, look.levels)};
}

Transfer overlay_transfer(const Survey& main, const Survey& overlay, OverlayMode mode, const std::vector<double>& iso) {
  Look look = look_of(Preset::automatic, overlay);
  if (mode == OverlayMode::colour) {
    look.medium = painting_knots(main, overlay, look, iso);
  } else if (look.preset == Preset::mri || look.preset == Preset::density) {
    // Hot colours set it apart from the first volume.
    const double last = static_cast<double>(look.medium.size() - 1);
    for (size_t i = 0; i < look.medium.size(); ++i) {
      look.medium[i].rgba = {1, 0.95 * std::pow(static_cast<double>(i) / last, 2), 0.1, look.medium[i].rgba.a};
    }
  }
  return {look.medium, rounded_to_figures(main.size / 100, 3), look.label_colours};
}

Transfer see_through(Transfer transfer, const Survey& survey) {
  // Light that crosses half the box is dimmed by no more than this.
  constexpr double most_depth = 0.9;
  const auto& values = survey.values.values();
  double sum = 0;
  for (const double value : values) sum -= std::log1p(-std::min(transfer.at(value).a, 0.999));
  const double length = sum / static_cast<double>(values.size()) * survey.size / 2 / most_depth;
  if (length > transfer.opacity_length) transfer.opacity_length = rounded_to_figures(length, 3);
  return transfer;
}

}  // namespace splinecast
