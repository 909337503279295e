#include "io/npy.h"
#include "io/writers/volume_writer.h"

namespace splinecast::io {

WrittenHeader npy_header_for(const Volume& volume, ScalarType type, int frames) {
  std::vector<int64_t> shape = {volume.dims.x, volume.dims.y, volume.dims.z};
  if (frames > 1) shape.push_back(frames);
  WrittenHeader header{npy_header(type, shape, true)};
  if (volume.world_from_voxel != glm::dmat4(1))
    header.warnings.emplace_back("a .npy file holds no geometry; `splinecast info` gives the matrix");
  return header;
}

}  // namespace splinecast::io
