// The table of volume formats, and the choice among them.
#include <algorithm>

#include "base/text.h"
#include "io/compression.h"
#include "io/format.h"

namespace splinecast::io {

extern const Format nifti_format, nrrd_format;

std::span<const Format* const> all_formats() {
  static constexpr const Format* table[] = {&nifti_format, &nrrd_format};
  return table;
}

const Format& identify(const std::filesystem::path& path, const ReadOptions&) {
  Stream stream = open_stream(path);
  for (const Format* format : all_formats()) {
    if (format->has_signature(stream.peek(1024))) return *format;
  }
  fail("not a known kind of volume");
}

}  // namespace splinecast::io
