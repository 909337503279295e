#include "io/compression.h"

#include <algorithm>

#include "base/error.h"
#include "base/platform.h"
#include "io/bzip2.h"
#include "io/gzip.h"
#include "io/input_limits.h"

namespace splinecast::io {

bool is_compressed(Stream& stream) { return is_gzip(stream.peek(3)) || is_bzip2(stream.peek(5)); }

Stream decompress(Stream source, SeekIndex* index) {
  return is_bzip2(source.peek(5)) ? from_bzip2(std::move(source)) : from_gzip(std::move(source), index);
}

Stream open_stream(const std::filesystem::path& path, const Progress& progress, SeekIndex* index) {
  Stream stream(path, progress);
  if (is_compressed(stream)) return decompress(std::move(stream), index);
  return stream;
}

std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress) {
  auto file = std::make_shared<const File>(path);
  Stream stream(file, progress);
  if (!is_compressed(stream)) return file;
  const uint64_t limit =
      std::min(std::max(max_whole_bytes, file->size() * max_whole_ratio), physical_memory_bytes() / 2);
  // Sized by a first pass, which keeps nothing.
  const uint64_t size = decompress(std::move(stream)).drain(limit);
  if (size > limit) fail("it inflates past the limit of {} bytes for this format; decompress it first", limit);
  return File::in_memory(decompress(Stream(file, progress.part(1, 1))).read(size));
}

}  // namespace splinecast::io
