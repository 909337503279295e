#include "render/fetch_chooser.h"

#include <algorithm>

namespace splinecast {

FetchChoice FetchChooser::choose(const VolumeStore& store, const Scene& scene, const DeviceSettings& settings) {
  const std::vector<LayerUse> uses = layer_uses(scene, store.volumes());
  const auto filter_of = [&](const LayerUse& use) { return scene.layers[use.layer].filter; };
  const Fetch asked = settings.fetch;
  const Fetch plain = is_textured(asked) ? Fetch::texture : Fetch::buffer;
  for (const LayerUse& use : uses) require_compatible(filter_of(use), asked);
  if (!store.fits(scene, settings, plain)) {
    if (asked == Fetch::automatic && store.needs_texture(settings))
      return {Fetch::texture, "The volume is in pages, and here a texture serves them better than a buffer."};
    return {plain, "The volume is in pages, which lie in a buffer or a texture."};
  }
  if (std::ranges::count(uses, LayerUse::Role::surfaces, &LayerUse::role) > 0)
    return {plain, "Iso-surfaces need each cell's own coefficients."};
  if (asked == Fetch::packed && !store.fits(scene, settings, asked))
    return {plain, "The device has no room for the packed form."};
  if (asked != Fetch::automatic) return {asked, "It was asked for."};
  if (scene.mode == Mode::slice) return {Fetch::buffer, "A slice takes too few samples to gain from another."};
  if (uses.empty()) return {Fetch::buffer, "No volume is drawn."};

  // The widest filter takes the most time.
  gpu::Backend& backend = device_->backend(settings.backend);
  const Filter filter = filter_of(std::ranges::min(uses, {}, filter_of));
  std::vector<FetchTrial>& timed = trials_[{backend.api(), filter}];
  if (timed.empty()) timed = fetch_trials(*device_, backend, filter);
  std::vector<FetchTrial> trials = timed;
  std::erase_if(trials, [&](const FetchTrial& trial) {
    return !std::ranges::all_of(uses, [&](const LayerUse& use) { return compatible(filter_of(use), trial.fetch); });
  });
  std::vector<glm::ivec3> dims;
  dims.reserve(uses.size());
  for (const LayerUse& use : uses) dims.push_back(store.volumes()[use.layer]->dims);
  const glm::ivec3 all = LayerPool::size_for(dims);
  return choose_fetch(trials, all - 2 * grid_padding, [&](Fetch fetch) {
    // The trial had four neighbours to a texel. With one, a GPU takes twice as long.
    const bool needs_rows = fetch == Fetch::texture && !backend.info().software;
    return store.fits_with_ease(scene, settings, needs_rows ? Fetch::row_texture : fetch);
  });
}

}  // namespace splinecast
