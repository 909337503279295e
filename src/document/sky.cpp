#include "document/sky.h"

#include <map>
#include <mutex>

#include "io/images/radiance.h"
#include "platform/native_file.h"

namespace splinecast {

Sky load_sky(const std::string& file) {
  constexpr int most_width = 2048;
  static std::mutex mutex;
  static std::map<std::tuple<std::string, uint64_t, uint64_t>, std::weak_ptr<const FloatImage>> in_use;
  const std::scoped_lock lock(mutex);
  std::error_code reported_by_the_reader;
  const FileStatus status = status_of(file, reported_by_the_reader);
  std::weak_ptr<const FloatImage>& kept = in_use[{file, status.size, status.modified}];
  Sky sky{.file = file, .map = kept.lock()};
  if (!sky.map) kept = sky.map = std::make_shared<const FloatImage>(read_radiance(file, most_width));
  return sky;
}

}  // namespace splinecast
