#pragma once

STRUCT(ProbeParams) {
  ivec4 size;  // of the padded grid; w is the number of points
};
