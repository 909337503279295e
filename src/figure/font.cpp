#include "figure/font.h"

#include "base/embedded.h"

namespace splinecast {

std::span<const EmbeddedFile> font_files();

std::string_view font_file() { return font_files().front().text; }

}  // namespace splinecast
