// Blurs the studio's coarse grid by 1, 2, 1 along each axis, so that its cells do not show in the light. The border
// stays empty.
FUNCTION float along_row(RESOURCES, int i) { return rough[i - 1] + 2.0f * rough[i] + rough[i + 1]; }

FUNCTION float across_plane(RESOURCES, int i, int row) {
  return along_row(PASS, i - row) + 2.0f * along_row(PASS, i) + along_row(PASS, i + row);
}

FUNCTION void run(RESOURCES, ivec3 id) {
  ivec4 n = params.coarse_size;
  if (id.x >= n.x || id.y >= n.y || id.z >= n.z) return;
  int plane = n.x * n.y;
  int i = id.z * plane + id.y * n.x + id.x;
  float sum = 0.0f;
  if (min(id.x, min(id.y, id.z)) > 0 && id.x < n.x - 1 && id.y < n.y - 1 && id.z < n.z - 1) {
    sum = across_plane(PASS, i - plane, n.x) + 2.0f * across_plane(PASS, i, n.x) + across_plane(PASS, i + plane, n.x);
  }
  coarse[i] = sum * (1.0f / 64.0f);
}
