#pragma once

#include "io/streams/stream.h"

namespace splinecast::io {

class SeekIndex;

// What the compressed data from `start` on holds, as a file that can be read in any order. Only the parts that were
// read last stay in memory. `decode` is one of the functions that open such data. The data is decoded once here, to its
// end.
std::shared_ptr<const File> open_inflated(const std::shared_ptr<const File>& packed, uint64_t start,
                                          Stream (*decode)(Stream, SeekIndex*), const Progress& progress = {});

}  // namespace splinecast::io
