#pragma once

#include "io/stream.h"

namespace splinecast::io {

// Whether `head` begins a gzip or a bzip2 file.
bool is_compressed(std::string_view head);
// What the rest of `source` holds: gzip, zlib or bzip2 data, of one member or several.
Stream decompress(Stream source);
// The file's content, decompressed if it begins as gzip or bzip2 does.
Stream open_stream(const std::filesystem::path& path, const Progress& progress = {});
// The same for a format that is not read from front to back: a compressed file is inflated into memory.
std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress = {});

// The file's name in lower case, without a last `.gz` or `.bz2`.
std::string plain_name(const std::filesystem::path& path);

}  // namespace splinecast::io
