// Finding the files of a volume, and what their names say.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace splinecast::io {

// The file that a header names. It may have been compressed since, or have been named on Windows.
std::filesystem::path find_companion(const std::filesystem::path& folder, std::string name);

// The regular files in a folder, and in those within it down to `depth`, in natural order: 2 before 10.
// Hidden files are left out.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& folder, int depth = 0);

// The file's name in lower case, without a last `.gz` or `.bz2`.
std::string plain_name(const std::filesystem::path& path);
// `extensions` stand between blanks.
bool has_extension(const std::filesystem::path& path, std::string_view extensions);

}  // namespace splinecast::io
