// The loop of every benchmark. The file that includes this has defined `take`, which samples at one point.
#pragma once

FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.size.w || id.y >= params.rows) return;
  int y = params.first_row + id.y;
  vec4 sum = splat4(0.0f);
  for (int k = params.first_step; k < params.first_step + params.steps; ++k) {
    vec4 result = take(PASS, RANDOM != 0 ? random_point(params, id.x, y, k) : ray_point(params, id.x, y, k), k);
    sum += GRADIENT != 0 ? result : vec4(0.0f, 0.0f, 0.0f, result.w);
  }
  sums[id.y * params.size.w + id.x] = sum;
}
