#include "io/streams/compression.h"

#include "io/streams/bzip2.h"
#include "io/streams/gzip.h"
#include "io/streams/inflated_file.h"

namespace splinecast::io {

bool is_compressed(Stream& stream) { return is_gzip(stream.peek(3)) || is_bzip2(stream.peek(5)); }

Stream decompress(Stream source, SeekIndex* index) {
  return is_bzip2(source.peek(5)) ? from_bzip2(std::move(source), index) : from_gzip(std::move(source), index);
}

Stream open_stream(const std::filesystem::path& path, const Progress& progress, SeekIndex* index) {
  Stream stream(path, progress);
  if (is_compressed(stream)) return decompress(std::move(stream), index);
  return stream;
}

std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress) {
  auto file = std::make_shared<const File>(path);
  Stream stream(file);
  return is_compressed(stream) ? open_inflated(file, 0, decompress, progress) : file;
}

}  // namespace splinecast::io
