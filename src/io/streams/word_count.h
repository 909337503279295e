// Passes over samples in text by counting them, about ten times as fast as they can be parsed.
#pragma once

#include "io/streams/stream.h"

namespace splinecast::io {

struct WordCount {
  uint64_t words = 0;
  uint64_t lines = 0;
};

// Moves past fewer than `most` numbers, and stops at the end of one. It stops early, and may pass none, near the last
// of them or near text that only the parser can count or explain. `separator` parts numbers as a blank does.
WordCount pass_plain_numbers(Stream& stream, uint64_t most, char separator);

}  // namespace splinecast::io
