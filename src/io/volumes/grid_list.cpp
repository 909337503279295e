#include "io/volumes/grid_list.h"

#include "io/volumes/geometry.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

class GridList : public VolumeSource {
 public:
  GridList(GridInfo its_info, std::vector<ListedGrid> grids)
      : VolumeSource(std::move(its_info)), grids_(std::move(grids)) {}

  Block read(int frame, const Region& region, const Progress& /*progress*/) override {
    const ListedGrid& grid = grids_[frame];
    if (grid.voxels.dims != info.dims ||
        grid_distance(grid.world_from_voxel, info.world_from_voxel, info.dims) > 1e-4 * info.finest_spacing())
      fail("frame {0} has a grid of another size or place; open it by itself, with --frame {0}", frame);
    Block block = grid.voxels.cropped(region);
    block.scale = info.scale;
    return block;
  }

 private:
  std::vector<ListedGrid> grids_;
};

}  // namespace

Block read_text_grid(TextReader& text, glm::i64vec3 dims) {
  text.require_samples(Layout{.dims = dims}.value_count());
  Block block(dims, ScalarType::float64);
  text.samples(block.type, block.bytes.data(), block.size());
  return block;
}

std::unique_ptr<VolumeSource> open_grid_list(GridInfo info, std::vector<ListedGrid> grids, int chosen) {
  info.dims = grids[chosen].voxels.dims;
  info.world_from_voxel = grids[chosen].world_from_voxel;
  info.type = ScalarType::float64;
  info.stored_type = "text";
  info.frames_differ = grids.size() > 1;
  return std::make_unique<GridList>(std::move(info), std::move(grids));
}

}  // namespace splinecast::io
