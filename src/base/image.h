#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

namespace splinecast {

// RGBA, a byte each, alpha not multiplied in, top row first.
struct Image {
  glm::ivec2 size{0};
  std::vector<uint8_t> pixels;
};

// Linear light, multiplied by its alpha, top row first.
struct FloatImage {
  glm::ivec2 size{0};
  std::vector<glm::vec4> pixels;
};

}  // namespace splinecast
