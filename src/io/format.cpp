#include "io/format.h"

#include <algorithm>
#include <glm/glm.hpp>
#include <thread>

#include "base/parallel.h"
#include "base/text.h"
#include "io/compression.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

// Each run of digits is led by its length, so that plain comparison orders numbers by value.
std::string natural_key(std::string_view name) {
  std::string key;
  for (auto at = name.begin(); at != name.end();) {
    const auto digits = std::find_if(at, name.end(), is_digit);
    key += lowercase({at, digits});
    at = std::find_if_not(digits, name.end(), is_digit);
    const auto first = std::find_if(digits, at, [](char digit) { return digit != '0'; });
    if (at != digits) key.append(fmt::format("{:03}", at - first)).append(first, at);
  }
  return key;
}

}  // namespace

Progress part_of(const Progress& whole, size_t index, size_t count) {
  const double share = 1 / static_cast<double>(count);
  return whole.part(static_cast<double>(index) * share, static_cast<double>(index + 1) * share);
}

void parallel_steps(size_t count, const Progress& progress, const std::function<void(size_t)>& work) {
  const auto caller = std::this_thread::get_id();
  parallel_for(count, 1, [&](size_t index, size_t /*end*/) {
    if (std::this_thread::get_id() == caller) progress(static_cast<double>(index) / static_cast<double>(count));
    work(index);
  });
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

std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder, int depth) {
  std::vector<std::pair<std::string, std::filesystem::path>> sorted;
  size_t seen = 0;
  std::filesystem::recursive_directory_iterator entry(folder.empty() ? "." : folder,
                                                      std::filesystem::directory_options::skip_permission_denied);
  for (; entry != end(entry); ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= depth) entry.disable_recursion_pending();
    if (++seen > max_files) fail("the folder holds more than the limit of {} files", max_files);
    std::error_code ignored;
    if (!hidden && entry->is_regular_file(ignored))
      sorted.emplace_back(natural_key(entry->path().string()), entry->path());
  }
  std::ranges::sort(sorted);
  std::vector<std::filesystem::path> paths;
  paths.reserve(sorted.size());
  for (auto& [key, path] : sorted) paths.push_back(std::move(path));
  return paths;
}

bool has_extension(const std::filesystem::path& path, std::string_view extensions) {
  const std::string name = plain_name(path);
  return std::ranges::any_of(split_words(extensions), [&](std::string_view known) { return name.ends_with(known); });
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
