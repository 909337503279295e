#pragma once

#include "io/stream.h"

namespace splinecast::io {

bool is_bzip2(std::string_view head);
// What the rest of `source` holds, in one member or several. A file that is cut is refused at once.
Stream from_bzip2(Stream source);

}  // namespace splinecast::io
