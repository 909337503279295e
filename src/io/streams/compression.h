// gzip and zlib through ISA-L, and bzip2 through libbz2.
#pragma once

#include "io/streams/stream.h"

namespace splinecast::io {

// Whether the next bytes begin a gzip or a bzip2 file.
bool is_compressed(Stream& stream);
// What the rest of `source` holds: gzip, zlib or bzip2 data, of one member or several.
Stream decompress(Stream source);
// The file's content, decompressed if it begins as gzip or bzip2 does.
Stream open_stream(std::shared_ptr<const File> file, const Progress& progress = {});
Stream open_stream(const std::filesystem::path& path, const Progress& progress = {});
// The same for a format that is not read from front to back. A compressed file is inflated into memory, or if it is
// large, into a ScratchFile.
std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress = {});

}  // namespace splinecast::io
