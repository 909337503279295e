#include "io/volumes/samples.h"

namespace splinecast::io {

void check_frame(int frame, int64_t frames) {
  if (frame < 0 || frame >= frames)
    fail("there is no frame {}: {}", frame,
         frames == 1 ? "the only frame is 0" : fmt::format("the frames are 0 to {}", frames - 1));
}

void allocate_frame(FloatFrame& volume, const Layout& layout, int frame) {
  const uint64_t count = layout.value_count();
  volume.dims = layout.dims;
  const size_t voxels = voxel_count(volume.dims);
  volume.frames = static_cast<int>(count / voxels);
  volume.frame = frame;
  check_frame(frame, volume.frames);
  if (voxels > physical_memory_bytes() / sizeof(float)) {
    throw Error(fmt::format("{} x {} x {} samples need {} MB, and this machine has {} MB", volume.dims.x, volume.dims.y,
                            volume.dims.z, voxels * sizeof(float) / 1'000'000, physical_memory_bytes() / 1'000'000),
                Error::Kind::out_of_memory);
  }
  volume.samples.resize(voxels);
}

}  // namespace splinecast::io
