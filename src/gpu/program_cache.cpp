#include "gpu/program_cache.h"

#include <fstream>

#include "base/error.h"
#include "platform/atomic_file.h"

namespace splinecast::gpu {

CachedProgram::CachedProgram(const std::filesystem::path& cache, const DeviceInfo& device, std::string_view source) {
  const std::string key = fmt::format("{}\n{}\n{}\n{}", device.vendor, device.name, device.driver, source);
  path_ = cache / "programs" / fmt::format("{:016x}", std::hash<std::string>()(key));
}

// An entry's first line: the format's version, the entry's name and a checksum.
std::string CachedProgram::first_line(std::string_view binary) const {
  return fmt::format("splinecast program 1 {} {:016x}\n", path_.filename().string(),
                     std::hash<std::string_view>()(binary));
}

std::optional<std::string> CachedProgram::load() const {
  constexpr uintmax_t max_bytes = uintmax_t{256} << 20;
  std::error_code error;
  const uintmax_t bytes = std::filesystem::file_size(path_, error);
  if (error || bytes > max_bytes) return std::nullopt;
  std::string entry(bytes, '\0');
  std::ifstream(path_, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(bytes));
  std::string binary = entry.substr(entry.find('\n') + 1);
  if (entry != first_line(binary) + binary) return std::nullopt;
  return binary;
}

void CachedProgram::store(std::string_view binary) const {
  std::error_code ignored;
  std::filesystem::create_directories(path_.parent_path(), ignored);
  try {
    write_file(path_, first_line(binary).append(binary));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the program is compiled again next time
  }
}

}  // namespace splinecast::gpu
