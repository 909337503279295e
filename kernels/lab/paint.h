// The least that a frame does: it reads a volume and a buffer, and writes a picture. Red is the volume's texel at
// (x, y, x + y), wrapped; green is the buffer's first number.
FUNCTION void run(RESOURCES, ivec3 id) {
  if (id.x >= params.size.x || id.y >= params.size.y) return;
  int side = params.size.z;
  float red = texel_3d(volume, ivec3(id.x % side, id.y % side, (id.x + id.y) % side)).x;
  store_pixel(picture, id.x, id.y, vec4(red, numbers[0], 0.0f, 1.0f));
}
