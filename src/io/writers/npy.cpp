#include "io/npy.h"

#include "io/writers/output_format.h"

namespace splinecast::io {
namespace {

std::string npy_output_header(Output& output) {
  GridInfo& grid = output.grid;
  std::vector<int64_t> shape = {grid.dims.x, grid.dims.y, grid.dims.z};
  if (grid.frames() > 1) shape.push_back(grid.frames());
  if (grid.world_from_voxel != glm::dmat4(1))
    grid.warnings.emplace_back("a .npy file holds no geometry; `splinecast info` gives the matrix");
  if (grid.periodic)
    grid.warnings.emplace_back("the format cannot say that the grid is periodic; read it with --edge periodic");
  return npy_header(grid.type, shape, true);
}

}  // namespace

const OutputFormat npy_output{
    .extensions = ".npy", .has_type = [](ScalarType) { return true; }, .header = npy_output_header};

}  // namespace splinecast::io
