// What a volume format gives to the table in formats.cpp, and the help that all of them share.
#pragma once

#include <filesystem>

#include "base/error.h"
#include "base/progress.h"
#include "base/words.h"
#include "data/read_options.h"
#include "data/volume_source.h"
#include "io/streams/compression.h"
#include "io/volumes/geometry.h"
#include "io/volumes/paths.h"

namespace splinecast::io {

struct Request {
  std::filesystem::path path;
  const ReadOptions& options;
  Progress progress;
};

// Refuses a frame in chunks that is past the limit.
void check_chunked_size(glm::ivec3 dims);

inline Stream open_stream(const Request& request) { return open_stream(request.path, request.progress); }

struct Format {
  std::string_view name;
  std::string_view extensions;  // between blanks, in lower case
  // Whether the first bytes, after inflation, prove a file to be of this format. Null where nothing can.
  bool (*has_signature)(std::string_view head) = nullptr;
  // For files that no signature or extension claims: whether the plain name or the first bytes suggest this format.
  bool (*resembles)(std::string_view name, std::string_view head) = nullptr;
  // Reads the header, and no more of the voxels than the format forces it to. The source must not refer to `request`.
  // The overrides, the volume's name and the file's name in errors are left to `open_volume`.
  std::unique_ptr<VolumeSource> (*open)(const Request& request) = nullptr;
};

const Format& identify(const std::filesystem::path& path, const ReadOptions& options);

// As `about`, for work that may also meet the file system's exceptions, or run out of memory.
template <typename Work>
auto with_context(const std::string& context, const Work& work) {
  try {
    return about(context, work);
  } catch (const std::filesystem::filesystem_error& error) {
    fail("{}: cannot read: {}", context, error.code().message());
  } catch (const std::bad_alloc&) {
    throw Error(context + ": there is not enough memory to read it", Error::Kind::out_of_memory);
  }
}

// The progress of item `index` among `count` equal ones.
Progress part_of(const Progress& whole, size_t index, size_t count);

// Calls `work` with each index below `count`, on several threads, and reports progress on this one.
void parallel_steps(size_t count, const Progress& progress, const std::function<void(size_t)>& work);

}  // namespace splinecast::io
