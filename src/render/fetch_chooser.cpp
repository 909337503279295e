#include "render/fetch_chooser.h"

#include <algorithm>

namespace splinecast {

FetchChoice FetchChooser::choose(Raymarcher& marcher, const Scene& scene, const DeviceSettings& settings,
                                 glm::ivec2 size) {
  gpu::Backend& backend = device_->backend(settings.backend);
  const Volume& volume = marcher.store().volume();
  const Fetch asked = settings.fetch;
  require_compatible(scene.filter, asked);
  if (scene.mode == Mode::iso) {
    return {is_textured(asked) ? Fetch::texture : Fetch::buffer, "Iso-surfaces need each cell's own coefficients."};
  }
  const bool holes = volume.statistics.missing > 0;
  if (asked == Fetch::packed16 && holes) return {Fetch::packed, "Fixed point cannot mark missing samples."};
  if (asked != Fetch::automatic) return {asked, "It was asked for."};
  if (scene.mode == Mode::slice) return {Fetch::buffer, "A slice takes too few samples to gain from another."};

  std::vector<FetchTrial>& trials = trials_[{backend.api(), scene.filter}];
  if (trials.empty()) trials = time_fetches_(*device_, backend, scene.filter);
  FetchDemand demand{volume.dims, marcher.store().room(scene, settings) / 2};
  if (holes) demand.fixed_point_psnr = 0;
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
