// For readers that give one frame as floats, and have yet to become a VolumeSource.
#pragma once

#include "io/streams/binary.h"
#include "io/streams/text_reader.h"
#include "io/volumes/format.h"
#include "io/volumes/layout.h"

namespace splinecast::io {

void check_frame(int frame, int64_t frames);
// Sets the volume's dims, frames and frame, and makes room for the samples without touching it.
void allocate_frame(FloatFrame& volume, const Layout& layout, int frame);

}  // namespace splinecast::io
