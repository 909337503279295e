// From the values of a file, in their stored order, to the samples of one frame.
#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "io/streams/binary.h"
#include "io/streams/text_reader.h"
#include "io/volumes/format.h"

namespace splinecast::io {

// Reads the next `count` stored values, or passes over them where the pointer is null.
using Values = std::function<void(float* samples, size_t count)>;

// Both refuse at once a stream that cannot hold `count` values. The stream must outlive the result.
Values binary_values(Stream& stream, const Encoding& encoding, uint64_t count);
Values text_values(TextReader& text, uint64_t count, double scale = 1);

// These refuse a stream that ends too soon, in a pass of their own that keeps nothing, where there is doubt.
void rehearse_binary(const Stream& stream, Promise promise);
void rehearse_text(const TextReader& text, uint64_t count);

struct Layout {
  glm::i64vec3 dims{1};
  // How many frames alternate at each level: within a voxel, then by row, by plane and by whole grid.
  std::array<int64_t, 4> frames{1, 1, 1, 1};
  bool last_axis_fastest = false;

  // Of all frames. Refuses sizes that are not positive or that pass a limit.
  uint64_t value_count() const;
  // Whether the file must be seen to be whole before the grid is filled.
  bool is_large() const;
  // Adds an axis of `count` frames at a level.
  void add_frames(size_t level, int64_t count);
};

void check_frame(int frame, int64_t frames);
// Sets the volume's dims, frames and frame, and makes room for the samples without touching it.
void allocate_frame(FloatFrame& volume, const Layout& layout, int frame);
// The same, and fills the samples. It passes over all other frames, so a cut file is always noticed.
void read_frame(FloatFrame& volume, const Layout& layout, int frame, const Values& values);

// The frame that `request` asks for, and the later ones if it has a receiver for them.
void read_frame(FloatFrame& volume, const Layout& layout, const Request& request, const Values& values);
// The same for values that lie in one run, which is rehearsed if it is large. Other data may follow unless `is_last`.
void read_binary_frame(FloatFrame& volume, const Layout& layout, const Request& request, Stream& stream,
                       const Encoding& encoding, bool is_last = true);
void read_text_frame(FloatFrame& volume, const Layout& layout, const Request& request, TextReader& text);

// One grid of a file that may hold more. A large one is passed over, and read only when the rest has proved whole.
class PendingFrame {
 public:
  // `open` gives the values at a reader's place. Leaves `text` after them.
  PendingFrame(const Layout& layout, int frame, TextReader& text, const std::function<Values(TextReader&)>& open);

  // Sets what `read_frame` does.
  void move_to(FloatFrame& volume);

 private:
  FloatFrame read_;
  std::function<FloatFrame()> later_;
};

// For a stream that should have ended with the samples.
void check_end(FloatFrame& volume, Stream& stream);
void check_end(FloatFrame& volume, TextReader& text);
void note_overflows(FloatFrame& volume, const TextReader& text);

}  // namespace splinecast::io
