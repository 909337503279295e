#include "document/text_file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/text.h"
#include "base/words.h"
#include "platform/file_guard.h"
#include "platform/native_file.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

// DOS ended its text files with Ctrl+Z.
bool is_control_byte(char byte) { return static_cast<unsigned char>(byte) < ' ' && !is_blank(byte) && byte != '\x1a'; }

// Most pairs of bytes are a zero and a character. A byte-order mark would not tell: a colour table may begin 255, 254.
bool looks_like_utf16(std::string_view bytes) {
  size_t characters = 0;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    if ((bytes[i] == 0 || bytes[i + 1] == 0) && !is_control_byte(static_cast<char>(bytes[i] | bytes[i + 1])))
      ++characters;
  }
  return 4 * characters > bytes.size();
}

}  // namespace

std::string read_small_file(const std::filesystem::path& path, std::string_view binary_hint) {
  constexpr size_t most_bytes = size_t{4} << 20;
  declare_input(path);
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(open_as_stream(path));
  if (!file) fail("cannot read: {}", std::strerror(errno));
  std::string text(most_bytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get())) fail("cannot read: {}", std::strerror(errno));
  if (text.size() > most_bytes) fail("larger than the limit of {} MB", most_bytes >> 20);
  if (looks_like_utf16(text)) fail("the text is UTF-16; save it again as UTF-8");
  if (std::ranges::any_of(text, is_control_byte)) fail("this is a binary file, not text{}", binary_hint);
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

Transfer read_transfer(const std::filesystem::path& path) {
  const auto read = [&] {
    const std::string text =
        read_small_file(path,
                        ". A binary colour table, such as a .lut of ImageJ or MRIcron, has no values or opacities, and "
                        "is not read; give a table with rows of value,r,g,b,a");
    const bool is_json = trim(text).starts_with('{') || lowercase(path.string()).ends_with(".json");
    return is_json ? parse_transfer_json(text) : parse_transfer_table(text);
  };
  return about(path.string(), read, Error::Kind::failure);
}

}  // namespace splinecast
