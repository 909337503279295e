// Prefilters and pads every line along one axis. The lower axes are already padded, so their padding is included.
#include "core/prefilter.h"

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.items.x || id.y >= params.items.y) return;
  ivec4 size = params.size;
  int axis = params.axis;
  ivec3 first = axis == 0   ? ivec3(PADDING, id.x + PADDING, id.y + PADDING)
                : axis == 1 ? ivec3(id.x, PADDING, id.y + PADDING)
                            : ivec3(id.x, id.y, PADDING);
  Line line;
  line.start = (first.z * size.y + first.y) * size.x + first.x;
  line.stride = axis == 0 ? 1 : axis == 1 ? size.x : size.x * size.y;
  line.count = (axis == 0 ? size.x : axis == 1 ? size.y : size.z) - 2 * PADDING;
  line.edge = params.edge;
  if (PREFILTER != 0) prefilter(PASS, FILTER_CUBIC, line);
  pad(PASS, line, PADDING);
}
