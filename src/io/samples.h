// From the values of a file, in their stored order, to the samples of one frame.
#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "io/format.h"
#include "io/scalar_type.h"
#include "io/text_reader.h"

namespace splinecast::io {

// Reads the next `count` stored values, or passes over them where the pointer is null.
using Values = std::function<void(float* samples, size_t count)>;

// Both refuse at once a stream that cannot hold `count` values. The stream must outlive the result.
Values binary_values(Stream& stream, const Encoding& encoding, uint64_t count);
Values text_values(TextReader& text, uint64_t count, double scale = 1);

struct Layout {
  glm::i64vec3 dims{1};
  // How many frames alternate at each level: within a voxel, then by row, by plane and by whole grid.
  std::array<int64_t, 4> frames{1, 1, 1, 1};
  bool last_axis_fastest = false;

  // Of all frames. Refuses sizes that are not positive or that pass a limit.
  uint64_t value_count() const;
  // Adds an axis of `count` frames at a level.
  void add_frames(size_t level, int64_t count);
};

void check_frame(int frame, int64_t frames);
// Sets the volume's dims, frames and frame, and makes room for the samples without touching it.
void allocate_frame(Volume& volume, const Layout& layout, int frame);
// The same, and fills the samples. It passes over all other frames, so a cut file is always noticed.
void read_frame(Volume& volume, const Layout& layout, int frame, const Values& values);

// The frame that `request` asks for, and the later ones if it has a receiver for them.
void read_frame(Volume& volume, const Layout& layout, const Request& request, const Values& values);

// For a stream that should have ended with the samples.
void check_end(Volume& volume, Stream& stream);
void check_end(Volume& volume, TextReader& text);
void note_overflows(Volume& volume, const TextReader& text);

}  // namespace splinecast::io
