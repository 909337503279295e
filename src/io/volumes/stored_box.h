// A box of values within a larger array, and how to fetch it in few reads.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace splinecast::io {

// In values, with the axis that is fastest in the result first.
struct StoredBox {
  uint64_t first = 0;
  std::array<uint64_t, 3> counts{1, 1, 1};
  std::array<uint64_t, 3> strides{1, 1, 1};

  uint64_t size() const { return counts[0] * counts[1] * counts[2]; }
};

// Packs the box into `out`, from an array in memory whose values take `width` bytes.
void gather_box(const char* array, const StoredBox& box, size_t width, char* out);

// Fetches `count` values of the array, from `first` on.
using ReadRun = std::function<void(uint64_t first, size_t count, char* out)>;

// The same from an array that is read in runs, which are asked for in rising order. The strides must rise. Short gaps
// are read too, since that is quicker than another call.
void read_box(const ReadRun& read, const StoredBox& box, size_t width, char* out);

}  // namespace splinecast::io
