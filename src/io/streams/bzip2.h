#pragma once

#include "io/streams/stream.h"

namespace splinecast::io {

class SeekIndex;

bool is_bzip2(std::string_view head);
// What the rest of `source` holds, in one member or several. A file that is cut is refused at once. `index` may be
// null.
Stream from_bzip2(Stream source, SeekIndex* index);

}  // namespace splinecast::io
