// One axis of the Chebyshev distance transform.
FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 n = params.items;
  if (id.x >= n.x || id.y >= n.y || id.z >= n.z) return;
  int index = (id.z * n.y + id.y) * n.x + id.x;
  int stride = params.axis == 0 ? 1 : params.axis == 1 ? n.x : n.x * n.y;
  int before = params.axis == 0 ? id.x : params.axis == 1 ? id.y : id.z;
  int after = (params.axis == 0 ? n.x : params.axis == 1 ? n.y : n.z) - 1 - before;
  int best = from[index];
  for (int k = 1; k < best; ++k) {
    best = min(best, max(k, min(from[index - min(k, before) * stride], from[index + min(k, after) * stride])));
  }
  to[params.first_block + index] = best;
}
