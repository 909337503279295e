#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

namespace splinecast {

// RGBA, a byte each, alpha not multiplied in, top row first.
struct Image {
  glm::ivec2 size{0};
  std::vector<uint8_t> pixels;
};

}  // namespace splinecast
