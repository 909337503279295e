// CIF text as columns of values. gemmi 0.5 has a parser too, but Clang does not compile it as C++20.
#pragma once

#include <map>

#include "io/streams/text_reader.h"

namespace splinecast::io {

struct CifBlock {
  std::string name;
  // By tag, in lower case and with `_` for `.`. Values have no quotes, and are empty where the file has `?` or `.`.
  std::map<std::string, std::vector<std::string>> columns;
};

// Keeps only the tags for which `is_wanted` holds.
std::vector<CifBlock> parse_cif(TextReader& text, bool (*is_wanted)(std::string_view tag));

}  // namespace splinecast::io
