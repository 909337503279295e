// One JPEG 2000 picture, through OpenJPEG.
#pragma once

#include <glm/vec2.hpp>
#include <string_view>

namespace splinecast::io {

// As a bare code stream does, or a JP2 file.
bool begins_as_jpeg2000(std::string_view bytes);
// Fills `pixels` with integers of `width` bytes, channels fastest. Refuses a picture of another size before decoding
// it.
void decode_jpeg2000(std::string_view bytes, glm::ivec2 size, int channels, size_t width, char* pixels);

}  // namespace splinecast::io
