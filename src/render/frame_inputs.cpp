#include "render/frame_inputs.h"

namespace splinecast {

void FrameInputs::map_distances(const PassChoices& choices, const DrawnLayer& layer,
                                const language::FrameParams& params, const gpu::Buffer& distances) const {
  ResidentVolume& resident = volumes.resident(layer.use.layer);
  const ResidentVolume::Bounds& bounds = resident.bounds(*backend);
  const auto mark = [&](const gpu::Buffer& marks) {
    backend->run(backend->build(occupancy_kernel(choices, layer.choices)), resident.blocks(), params,
                 {&marks, &distances, &bounds.blocks, &bounds.cells, &resources->extras, &resources->table});
  };
  resident.map_distances(*backend, mark, distances, params.layer.grid.blocks.w);
}

std::vector<language::LayerParams> FrameInputs::paged_rows(Mode mode, std::span<const DrawnLayer> layers,
                                                           const std::vector<int>& levels,
                                                           std::vector<GroupRequest>& grids) const {
  std::vector<language::LayerParams> rows;
  for (const DrawnLayer& layer : layers) {
    const auto paged = std::dynamic_pointer_cast<const PagedVolume>(volumes.layers[layer.use.layer]);
    const PagedGrid& grid = paged->grid(std::min(levels[layer.use.layer], paged->last_level()), mode);
    language::LayerParams& row = rows.emplace_back(layer.params_for(grid.level, layer.box));
    row.grid.pool = volumes.pages->layout();
    row.grid.blocks = {grid.groups, grid.first_entry};
    grids.push_back(
        {.volume = paged, .grid = &grid, .shows = layer.shown_test(resources->knots), .guesses = mode != Mode::slice});
  }
  return rows;
}

}  // namespace splinecast
