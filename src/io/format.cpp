#include "io/format.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "base/text.h"

namespace splinecast::io {

Progress part_of(const Progress& whole, size_t index, size_t count) {
  const double share = 1 / static_cast<double>(count);
  return whole.part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

std::filesystem::path find_companion(const std::filesystem::path& folder, std::string name) {
  std::filesystem::path as_written = folder / name;
  std::ranges::replace(name, '\\', '/');
  std::error_code ignored;
  for (const auto& path : {as_written, folder / name, folder / (name + ".gz"), folder / (name + ".bz2")}) {
    if (exists(path, ignored)) return path;
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
    const std::string found = lowercase(entry.path().filename().string());
    if (found == lowercase(name) || found == lowercase(name) + ".gz") return entry.path();
  }
  return as_written;
}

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

glm::dmat4 affine(const glm::dmat3& axes, glm::dvec3 origin) {
  glm::dmat4 matrix(axes);
  matrix[3] = glm::dvec4(origin, 1);
  return matrix;
}

glm::dmat4 affine(glm::dvec3 spacing, glm::dvec3 origin) {
  return affine(glm::dmat3(spacing.x, 0, 0, 0, spacing.y, 0, 0, 0, spacing.z), origin);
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
