// The kernel language in C++. Include this, then files of core/ or params/ inside a namespace that uses `language`.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/glm.hpp>

#define FUNCTION inline
#define STRUCT(name) struct name

namespace splinecast::language {

using glm::clamp, glm::dot, glm::floor, glm::max, glm::min, glm::mix;
using glm::ivec3, glm::ivec4, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
using std::exp2, std::log2;
using uint = uint32_t;

inline vec3 splat3(float v) { return vec3(v); }
inline vec4 splat4(float v) { return vec4(v); }
inline vec3 xyz(vec4 v) { return v; }
inline ivec3 xyz(ivec4 v) { return v; }
inline vec4 join(vec3 v, float w) { return {v, w}; }
inline vec3 to_vec3(ivec3 v) { return v; }
inline ivec3 to_ivec3(vec3 v) { return v; }

inline float absolute(float v) { return std::abs(v); }
inline float quotient(float a, float b) { return a / b; }
inline uint bits_of(float v) { return std::bit_cast<uint>(v); }
inline float from_bits(uint v) { return std::bit_cast<float>(v); }
inline bool is_nan(float v) { return std::isnan(v); }

inline vec4 load4(const float* floats, ptrdiff_t i) { return {floats[i], floats[i + 1], floats[i + 2], floats[i + 3]}; }

}  // namespace splinecast::language
