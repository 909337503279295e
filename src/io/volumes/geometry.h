// From what a header says of lengths and axes to a unit and a matrix.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <string>

namespace splinecast::io {

// The one name of a unit of length, such as "um" for "microns". Others come back as printable text.
std::string length_unit(std::string_view spelling);
// How many of `unit` make one of the unit that is so spelt; 1 where either is no length.
double length_in(std::string_view unit, std::string_view spelling);
// 0 for a unit that is no time.
double seconds_per(std::string_view spelling);

glm::dmat4 affine(const glm::dmat3& axes, glm::dvec3 origin);
glm::dmat4 affine(glm::dvec3 spacing, glm::dvec3 origin = {0, 0, 0});
// The furthest that two matrices put a corner of a grid apart.
double grid_distance(const glm::dmat4& one, const glm::dmat4& other, glm::ivec3 dims);
// Gives a grid of one or two axes the rest: at right angles, and as long as its shortest step.
glm::dmat3 complete_axes(glm::dmat3 axes, size_t given);

}  // namespace splinecast::io
