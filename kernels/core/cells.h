// The cells of a block, numbered with x fastest. Each has a byte that says by how many sixteenths its range falls short
// of the block's at the low end, and at the high end.
#pragma once

#define BLOCK_CELLS (BLOCK * BLOCK * BLOCK)
// Of four such bytes each.
#define BLOCK_WORDS (BLOCK_CELLS / 4)

FUNCTION ivec3 cell_in_block(int number) {
  return ivec3(number % BLOCK, number / BLOCK % BLOCK, number / BLOCK / BLOCK);
}

// Block 0 starts at cell -1.
FUNCTION int number_in_block(ivec3 cell) {
  ivec3 within = (cell + 1) & (BLOCK - 1);
  return (within.z * BLOCK + within.y) * BLOCK + within.x;
}

FUNCTION float sixteenth_of(vec2 range) { return range.y * 0.0625f - range.x * 0.0625f; }

FUNCTION uint cell_byte(vec2 block, vec2 cell) {
  float part = max(sixteenth_of(block), 1e-37f);
  return uint(clamp((cell.x - block.x) / part - 1e-3f, 0.0f, 15.0f)) +
         16u * uint(clamp((block.y - cell.y) / part - 1e-3f, 0.0f, 15.0f));
}

// `word` is the one that holds the cell's byte.
FUNCTION vec2 cell_range(vec2 block, uint word, int number) {
  uint bits = word >> uint(8 * (number & 3));
  return block + vec2(float(bits & 15u), -float((bits >> 4) & 15u)) * sixteenth_of(block);
}
