// The data of a text header, as NRRD and MetaImage store it: after the header, or in one or many other files.
#pragma once

#include "io/volumes/array_source.h"
#include "io/volumes/format.h"

namespace splinecast::io {

struct DataFiles {
  enum class Packing { raw, text, hex, compressed };

  // Relative to the header. Each holds an equal share of the values. With none, the data follows the header.
  std::vector<std::string> names;
  uint64_t header_bytes = 0;
  size_t header_lines = 0;

  Packing packing = Packing::raw;
  std::endian order = std::endian::little;
  int64_t line_skip = 0;
  int64_t byte_skip = 0;  // -1: the data is the last bytes
  bool skip_after_inflation = true;
};

// One name a line, to the end of the header.
std::vector<std::string> listed_names(TextReader& text);
// `pattern` has one conversion such as `%03d`. It is never handed to printf.
std::vector<std::string> numbered_names(std::string_view pattern, int64_t first, int64_t last, int64_t step);

// As `open_array`. The data files are added to those of `info`.
std::unique_ptr<VolumeSource> open_data_files(const std::filesystem::path& header, const DataFiles& files,
                                              GridInfo info, const Layout& layout);

}  // namespace splinecast::io
