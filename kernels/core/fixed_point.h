// A packed row in 16-bit fixed point: each number is a whole count of quanta, and two share a word.
#pragma once

// A word is read as it stands for its high number, so that one is rounded with the low one's bits in mind.
FUNCTION int fixed_pair(float high, float low) {
  int low_bits = int(floor(low + 0.5f)) & 0xffff;
  return int(floor(high - float(low_bits) * (1.0f / 65536.0f) + 0.5f)) * 65536 + low_bits;
}

FUNCTION ivec2 fixed_row(vec4 quanta) { return ivec2(fixed_pair(quanta.x, quanta.y), fixed_pair(quanta.z, quanta.w)); }

// In quanta, times 65,536.
FUNCTION vec4 float_row(ivec2 words) {
  return vec4(float(words.x), float(words.x << 16), float(words.y), float(words.y << 16));
}
