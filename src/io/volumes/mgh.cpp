// FreeSurfer's MGH, and MGZ, which is the same in gzip.
#include "io/streams/binary.h"
#include "io/volumes/array_source.h"
#include "io/volumes/format.h"

namespace splinecast::io {
namespace {

constexpr size_t mgh_header_bytes = 284;

ScalarType mgh_type(int code) {
  using enum ScalarType;
  for (const auto& [known, type] : {std::pair(0, uint8), {1, int32}, {3, float32}, {4, int16}, {10, uint16}}) {
    if (known == code) return type;
  }
  fail("MGH type {} is not supported: only uchar, short, ushort, int and float are", code);
}

// The header gives the steps' lengths, their directions, and the place of the voxel at half of each size.
void place_mgh(const BinaryHeader& header, GridInfo& info) {
  const auto triple = [&](size_t i) {
    return glm::dvec3(header.get<float>(30, 3 * i), header.get<float>(30, 3 * i + 1), header.get<float>(30, 3 * i + 2));
  };
  glm::dmat3 steps(-1, 0, 0, 0, 0, -1, 0, 1, 0);
  glm::dvec3 centre(0);
  if (header.get<int16_t>(28) > 0) {
    for (int axis = 0; axis < 3; ++axis) steps[axis] = triple(axis + 1) * triple(0)[axis];
    centre = triple(4);
    info.reference = Reference::scanner;
  } else {
    info.warnings.emplace_back("the header gives no position; coronal slices of 1 mm are assumed");
  }
  info.world_from_voxel = affine(steps, centre - steps * (glm::dvec3(info.dims) / 2.0));
}

std::unique_ptr<VolumeSource> open_mgh(const Request& request) {
  const auto file = std::make_shared<const File>(request.path);
  const std::string bytes = open_stream(file).read(mgh_header_bytes);
  const BinaryHeader header{bytes, std::endian::big};
  const auto field = [&](size_t i) { return header.get<int32_t>(0, i); };
  // The version is the lowest byte of the first number, and newer files keep an intent above it.
  if ((field(0) & 0xff) != 1) fail("not an MGH header: it does not begin with the version 1");

  GridInfo info{.unit = "mm", .space = Space::ras, .type = mgh_type(field(5))};
  if (field(0) >> 8 == 1) {
    info.quantity = Quantity::labels;
    info.quantity_reason = "the MGH intent is labels";
  }
  Layout layout{.dims = {field(1), field(2), field(3)}};
  layout.add_axis(Layout::by_grid, FrameAxis::Kind::time, field(4));
  // The scan's parameters and history follow the samples.
  auto source = open_array(std::move(info), layout,
                           {.open = content_from(file, mgh_header_bytes),
                            .order = std::endian::big,
                            .check_rest = [](Stream& /*rest*/, std::vector<std::string>& /*warnings*/) {}});
  place_mgh(header, source->info);
  return source;
}

}  // namespace

extern const Format mgh_format{.name = "mgh", .extensions = ".mgh .mgz", .open = open_mgh};

}  // namespace splinecast::io
