#include "render/fetch_chooser.h"

#include <algorithm>

namespace splinecast {

FetchChoice FetchChooser::choose(Raymarcher& marcher, const Scene& scene, const DeviceSettings& settings,
                                 glm::ivec2 size) {
  gpu::Backend& backend = device_->backend(settings.backend);
  const LayerVolumes& volumes = marcher.store().volumes();
  const std::vector<LayerUse> uses = layer_uses(scene, volumes);
  const Fetch asked = settings.fetch;
  std::vector<glm::ivec3> dims;
  bool holes = false;
  bool needs_floats = uses.size() > 1 || is_pooled(scene, uses);
  for (const auto& [index, role] : uses) {
    const Layer& layer = scene.layers[index];
    require_compatible(layer.filter, asked);
    if (role == LayerUse::Role::surfaces) {
      return {is_textured(asked) ? Fetch::texture : Fetch::buffer, "Iso-surfaces need each cell's own coefficients."};
    }
    dims.push_back(volumes[index]->dims);
    holes |= volumes[index]->statistics.missing > 0;
    needs_floats |= layer.filter == Filter::nearest && layer.smooth_labels;
  }
  if (asked == Fetch::packed16 && holes) return {Fetch::packed, "Fixed point cannot mark missing samples."};
  if (asked == Fetch::packed16 && needs_floats)
    return {Fetch::packed, "Fixed point serves neither several layers nor smooth labels."};
  if (asked != Fetch::automatic) return {asked, "It was asked for."};
  if (scene.mode == Mode::slice) return {Fetch::buffer, "A slice takes too few samples to gain from another."};
  if (uses.empty()) return {Fetch::buffer, "No volume is drawn."};

  // The widest filter takes the most time.
  const auto filter_of = [&](const LayerUse& use) { return scene.layers[use.layer].filter; };
  const Filter filter = filter_of(std::ranges::min(uses, {}, filter_of));
  std::vector<FetchTrial>& timed = trials_[{backend.api(), filter}];
  if (timed.empty()) timed = time_fetches_(*device_, backend, filter);
  const BrickLimits limits = marcher.store().limits(settings, is_pooled(scene, uses));
  const glm::ivec3 all = LayerPool::size_for(dims);
  std::vector<FetchTrial> trials = timed;
  std::erase_if(trials, [&](const FetchTrial& trial) {
    const auto serves = [&](const LayerUse& use) { return compatible(filter_of(use), trial.fetch); };
    // Only the first layer alone can be cut into bricks.
    const bool fits = (uses.size() == 1 && uses[0].layer == 0) || within_limits(limits.device, all, trial.fetch);
    return trial.fetch != Fetch::buffer && !(fits && std::ranges::all_of(uses, serves));
  });
  FetchDemand demand{all - 2 * grid_padding, limits.memory / 2};
  if (holes || needs_floats) demand.fixed_point_psnr = 0;
  if (FetchChoice choice = choose_fetch(trials, demand); choice.fetch != Fetch::packed16) return choice;

  std::optional<double>& psnr = kept_psnr(scene);
  if (!psnr) psnr = fixed_point_psnr(marcher, scene, settings, size);
  demand.fixed_point_psnr = psnr;
  return choose_fetch(trials, demand);
}

std::optional<double>& FetchChooser::kept_psnr(const Scene& scene) {
  constexpr size_t most_kept = 4;
  Scene key = resources_key(scene);
  const auto found = std::ranges::find_if(psnrs_, [&](const auto& kept) { return kept.first == key; });
  if (found != psnrs_.end()) return found->second;
  if (psnrs_.size() == most_kept) psnrs_.pop_front();
  return psnrs_.emplace_back(std::move(key), std::nullopt).second;
}

}  // namespace splinecast
