#pragma once

#include "io/streams/stream.h"

namespace splinecast::io {

class SeekIndex;

// Whether the next bytes begin a gzip or a bzip2 file.
bool is_compressed(Stream& stream);
// What the rest of `source` holds: gzip, zlib or bzip2 data, of one member or several.
Stream decompress(Stream source, SeekIndex* index = nullptr);
// The file's content, decompressed if it begins as gzip or bzip2 does.
Stream open_stream(const std::filesystem::path& path, const Progress& progress = {}, SeekIndex* index = nullptr);
// The same for a format that is not read from front to back.
std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress = {});

}  // namespace splinecast::io
