#pragma once

STRUCT(PaintParams) {
  ivec4 size;  // of the picture; z is the volume's depth
};
