// What can be learnt about an input without reading its samples, for a file browser and the questions before opening.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "data/read_options.h"

namespace splinecast {

// The values of ReadOptions::format and ReadOptions::type.
std::vector<std::string_view> format_names();
std::vector<std::string_view> sample_type_names();

// By the name alone. Files with other names may still open, since content comes first.
bool has_volume_name(const std::filesystem::path& path);

struct RawGuess {
  ReadOptions options;    // those given, and what the name and the size add: dims, type, endian
  uint64_t bytes = 0;     // of the file, after inflation
  bool complete = false;  // dims and type are known and fit the size, so nothing has to be asked
};

// Empty unless the input would be read as raw samples, or is a file of no known format.
std::optional<RawGuess> guess_raw(const std::string& input, const ReadOptions& options = {});

struct Series {
  std::string key;  // for ReadOptions::series
  std::string description;
  glm::ivec3 dims{0};   // z counts all images
  std::string uid;      // as GridInfo::series; ReadOptions::series takes it too
  std::string patient;  // this and the rest are ready to show, and empty where the files have none
  std::string date;
  std::string number;
};

// The DICOM series among which an input leaves a choice: empty for other formats, and for one file of a series.
std::vector<Series> list_series(const std::string& input, const ReadOptions& options = {},
                                const Progress& progress = {});

}  // namespace splinecast
