#include "io/volumes/geometry.h"

#include <glm/glm.hpp>

#include "base/text.h"
#include "data/grid_info.h"

namespace splinecast::io {

std::string length_unit(std::string_view spelling) {
  constexpr std::string_view units[] = {
      "m meter metre",
      "cm centimeter centimetre",
      "mm millimeter millimetre",
      "um micron micrometer micrometre \u00b5m \u03bcm \xb5m \\u00b5m",
      "nm nanometer nanometre",
      "angstrom a ang \u00c5 \u212b \\u00c5 \u00e5ngstr\u00f6m \u00c5ngstr\u00f6m",
      "pm picometer picometre",
      "bohr",
      "voxel pixel px",
  };
  const std::string plain = lowercase(trim(spelling));
  for (const std::string_view unit : units) {
    const auto spellings = split_words(unit);
    for (const std::string_view known : spellings) {
      if (plain == known || (known.size() > 3 && plain == std::string(known) + "s")) return std::string(spellings[0]);
    }
  }
  constexpr size_t longest = 32;
  return plain.empty() ? "unspecified" : printable(trim(spelling).substr(0, longest));
}

double length_in(std::string_view unit, std::string_view spelling) {
  const auto from = metres_per(length_unit(spelling)), to = metres_per(unit);
  return from && to ? *from / *to : 1;
}

double seconds_per(std::string_view spelling) {
  constexpr std::pair<std::string_view, double> units[] = {{"s sec secs second seconds", 1},
                                                           {"ms msec millisecond milliseconds", 1e-3},
                                                           {"us usec \u00b5s \u03bcs microsecond microseconds", 1e-6},
                                                           {"ns nanosecond nanoseconds", 1e-9},
                                                           {"min minute minutes", 60},
                                                           {"h hr hour hours", 3600}};
  for (const auto& [spellings, seconds] : units) {
    if (std::ranges::count(split_words(spellings), lowercase(trim(spelling))) > 0) return seconds;
  }
  return 0;
}

glm::dmat4 affine(const glm::dmat3& axes, glm::dvec3 origin) {
  glm::dmat4 matrix(axes);
  matrix[3] = glm::dvec4(origin, 1);
  return matrix;
}

glm::dmat4 affine(glm::dvec3 spacing, glm::dvec3 origin) {
  return affine(glm::dmat3(spacing.x, 0, 0, 0, spacing.y, 0, 0, 0, spacing.z), origin);
}

double grid_distance(const glm::dmat4& one, const glm::dmat4& other, glm::ivec3 dims) {
  double furthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 voxel = (dims - 1) * glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
    furthest = std::max(furthest, glm::length((one - other) * glm::dvec4(voxel, 1)));
  }
  return furthest;
}

glm::dmat3 complete_axes(glm::dmat3 axes, size_t given) {
  if (given < 2) {
    const glm::dvec3 across =
        axes[0].x == 0 && axes[0].y == 0 ? glm::dvec3(1, 0, 0) : glm::dvec3(-axes[0].y, axes[0].x, 0);
    axes[1] = glm::normalize(across) * glm::length(axes[0]);
  }
  if (given < 3) {
    const glm::dvec3 normal = glm::cross(axes[0], axes[1]);
    axes[2] = normal == glm::dvec3(0) ? normal
                                      : glm::normalize(normal) * std::min(glm::length(axes[0]), glm::length(axes[1]));
  }
  return axes;
}

}  // namespace splinecast::io
