// NumPy arrays: a[i, j, k] lies at x = i, y = j, z = k, and a fourth axis counts frames.
#include "io/npy.h"

#include "io/volumes/array_source.h"
#include "io/volumes/format.h"

namespace splinecast::io {
namespace {

std::unique_ptr<VolumeSource> open_npy(const Request& request) {
  const auto file = std::make_shared<const File>(request.path);
  Stream stream = open_stream(file);
  const NpyHeader header = read_npy_header(stream);
  if (header.shape.empty() || header.shape.size() > 4)
    fail("the array has {} axes, and a volume has 1 to 4", header.shape.size());

  GridInfo info{.unit = "voxel", .type = header.encoding.type};
  Layout layout{.last_axis_fastest = !header.fortran_order};
  for (int axis = 0; axis < std::min<int>(3, std::ssize(header.shape)); ++axis) layout.dims[axis] = header.shape[axis];
  if (header.complex) layout.add_complex_or_colour(2, info);
  if (header.shape.size() == 4) {
    layout.add_axis(header.fortran_order ? Layout::by_grid : Layout::within_voxel, FrameAxis::Kind::component,
                    header.shape[3]);
    info.warnings.emplace_back("the array has four axes; the last is taken as frames");
  }
  return open_array(std::move(info), layout,
                    {.open = content_from(file, stream.position()), .order = header.encoding.order});
}

}  // namespace

extern const Format npy_format{
    .name = "npy", .extensions = ".npy", .has_signature = has_npy_signature, .open = open_npy};

}  // namespace splinecast::io
