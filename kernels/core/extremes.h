#pragma once

FUNCTION float smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }
FUNCTION float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
