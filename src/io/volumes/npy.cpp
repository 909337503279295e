// NumPy arrays: a[i, j, k] lies at x = i, y = j, z = k, and a fourth axis counts frames.
#include "io/npy.h"

#include "io/volumes/format.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

FloatFrame read_npy(const Request& request) {
  Stream stream = open_stream(request);
  const NpyHeader header = read_npy_header(stream);
  if (header.shape.empty() || header.shape.size() > 4)
    fail("the array has {} axes, and a volume has 1 to 4", header.shape.size());

  FloatFrame volume{.stored_type = std::string(name(header.encoding.type)), .unit = "voxel"};
  Layout layout{.frames = {header.complex ? 2 : 1, 1, 1, 1}, .last_axis_fastest = !header.fortran_order};
  for (int axis = 0; axis < std::min<int>(3, std::ssize(header.shape)); ++axis) layout.dims[axis] = header.shape[axis];
  if (header.shape.size() == 4) {
    layout.add_frames(header.fortran_order ? 3 : 0, header.shape[3]);
    volume.warnings.emplace_back("the array has four axes; the last is taken as frames");
  }
  if (header.complex) volume.warnings.emplace_back(complex_warning);
  read_binary_frame(volume, layout, request, stream, header.encoding);
  check_end(volume, stream);
  return volume;
}

}  // namespace

extern const Format npy_format{"npy", ".npy", has_npy_signature, read_npy};

}  // namespace splinecast::io
