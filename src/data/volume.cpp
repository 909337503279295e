#include "data/volume.h"

#include <cmath>
#include <numeric>

#include "data/meaning.h"
#include "data/pyramid.h"
#include "platform/host_memory.h"

namespace splinecast {
namespace {

void require_held(const Volume& volume) {
  if (!volume.is_streamed()) return;
  fail("{}: this needs the whole volume in memory, and it is so large that it is streamed. Choose a coarser --level",
       volume.name);
}

}  // namespace

Volume::Volume(GridInfo info, Block its_voxels, int its_frame)
    : GridInfo(std::move(info)), frame(its_frame), voxels(std::move(its_voxels)) {
  dims = voxels.dims;
  type = voxels.type;
  scale = voxels.scale;
  check_matrix(world_from_voxel);
  statistics = measure(view());
}

VoxelView Volume::view() const {
  require_held(*this);
  return view_of(voxels, missing);
}

Block Volume::read(const Region& region) const {
  return is_streamed() ? pyramid->read(0, region, Reduction::mean, {}) : voxels.cropped(region);
}

double Volume::value(size_t index) const {
  double one = 0;
  values(index, {&one, 1});
  return one;
}

void Volume::values(size_t first, std::span<double> out) const {
  require_held(*this);
  voxels.values(first, out);
  for (double& value : out) {
    if (is_missing(value, missing)) value = NAN;
  }
}

bool may_have_holes(const Volume& volume) {
  return volume.is_streamed() ? !is_integer(volume.type) || !volume.missing.empty() : volume.statistics.missing > 0;
}

std::vector<Exact> distinct_labels(const Volume& volume) {
  if (!volume.is_streamed()) return distinct_labels(volume.view());
  const size_t bits = 8 * width_of(volume.type);
  if (!is_integer(volume.type) || bits > 16) return volume.pyramid->labels();
  Block all({1 << bits, 1, 1}, volume.type, volume.scale);
  if (bits == 8) std::iota(all.as<uint8_t>().begin(), all.as<uint8_t>().end(), uint8_t{0});
  if (bits == 16) std::iota(all.as<uint16_t>().begin(), all.as<uint16_t>().end(), uint16_t{0});
  return distinct_labels(view_of(all, volume.missing));
}

Volume load_frame(VolumeSource& source, int frame, const Progress& progress) {
  const GridInfo& grid = source.info;
  if (const size_t bytes = voxel_count(grid.dims) * width_of(grid.type); bytes > host_memory_bytes()) {
    throw Error(
        fmt::format("{}: this needs all {} x {} x {} samples in memory. They take {:.1f} MiB, and --host-memory "
                    "allows {:.1f}: raise that, or choose a coarser --level",
                    grid.name, grid.dims.x, grid.dims.y, grid.dims.z, static_cast<double>(bytes) / 0x1p20,
                    static_cast<double>(host_memory_bytes()) / 0x1p20),
        Error::Kind::out_of_memory);
  }
  Block voxels = source.read_level(0, frame, {glm::ivec3(0), grid.dims}, progress);
  Volume volume(grid, std::move(voxels), frame);
  settle_meaning(source, volume);
  return volume;
}

}  // namespace splinecast
