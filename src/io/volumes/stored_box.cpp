#include "io/volumes/stored_box.h"

#include <algorithm>
#include <cstring>

#include "platform/large_vector.h"

namespace splinecast::io {
namespace {

constexpr size_t longest_gap_bytes = 4096;  // copying these costs about as much as a system call
constexpr size_t span_bytes = 256 << 10;    // stays in a core's cache

template <size_t width>
void gather_row(const char* from, size_t step, size_t count, char* out) {
  if (step == 1) return static_cast<void>(std::memcpy(out, from, count * width));
  for (size_t i = 0; i < count; ++i) std::memcpy(out + i * width, from + i * step * width, width);
}

void read_spans(const ReadRun& read, const StoredBox& box, size_t width, char* out, LargeVector<char>& buffer) {
  uint64_t span = 1;  // from the first value to the last
  bool is_dense = true;
  size_t slowest = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (box.counts[axis] == 1) continue;
    is_dense &= (box.strides[axis] - span) * width <= longest_gap_bytes;
    span += (box.counts[axis] - 1) * box.strides[axis];
    slowest = axis;
  }
  if (span == box.size()) return read(box.first, span, out);
  if (is_dense && span * width <= span_bytes) {
    buffer.resize(std::max<size_t>(buffer.size(), span * width));
    read(box.first, span, buffer.data());
    return gather_box(buffer.data(), {0, box.counts, box.strides}, width, out);
  }
  const uint64_t batch = is_dense ? std::max<uint64_t>(span_bytes / width / box.strides[slowest], 1) : 1;
  StoredBox part = box;
  for (uint64_t done = 0; done < box.counts[slowest]; done += batch, part.first += batch * box.strides[slowest]) {
    part.counts[slowest] = std::min(batch, box.counts[slowest] - done);
    read_spans(read, part, width, out, buffer);
    out += part.size() * width;
  }
}

}  // namespace

void gather_box(const char* array, const StoredBox& box, size_t width, char* out) {
  const auto gather = width == 1   ? gather_row<1>
                      : width == 2 ? gather_row<2>
                      : width == 4 ? gather_row<4>
                                   : gather_row<8>;
  for (uint64_t plane = 0; plane < box.counts[2]; ++plane) {
    for (uint64_t row = 0; row < box.counts[1]; ++row, out += box.counts[0] * width)
      gather(array + (box.first + plane * box.strides[2] + row * box.strides[1]) * width, box.strides[0], box.counts[0],
             out);
  }
}

void read_box(const ReadRun& read, const StoredBox& box, size_t width, char* out) {
  LargeVector<char> buffer;
  read_spans(read, box, width, out, buffer);
}

}  // namespace splinecast::io
