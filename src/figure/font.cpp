#include "figure/font.h"

#include <fribidi.h>
#include <stb_truetype.h>

#include <fstream>
#include <map>
#include <mutex>
#include <set>

#include "base/embedded.h"
#include "platform/desktop.h"

namespace splinecast {

std::span<const EmbeddedFile> font_files();

namespace {

bool has_glyph(std::string_view file, char32_t character) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const int start = file.size() < 16 ? -1 : stbtt_GetFontOffsetForIndex(bytes, 0);
  stbtt_fontinfo font{};
  return start >= 0 && stbtt_InitFont(&font, bytes, start) && stbtt_FindGlyphIndex(&font, static_cast<int>(character));
}

}  // namespace

std::string_view font_file() { return font_files().front().text; }

std::string_view font_with(char32_t character) {
  if (character < 0x80 || has_glyph(font_file(), character)) return font_file();
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::string> loaded;
  static std::set<char32_t> nowhere;
  const std::scoped_lock lock(mutex);
  for (const auto& [path, file] : loaded) {
    if (has_glyph(file, character)) return file;
  }
  if (nowhere.contains(character)) return font_file();
  for (const std::filesystem::path& path : fonts_to_try(character)) {
    if (loaded.contains(path)) continue;
    std::ifstream stream(path, std::ios::binary);
    const std::string& file = loaded[path].assign(std::istreambuf_iterator<char>(stream), {});
    if (has_glyph(file, character)) return file;
  }
  nowhere.insert(character);
  return font_file();
}

std::u32string in_drawing_order(std::string_view text) {
  std::vector<FriBidiChar> logical(text.size()), visual(text.size());
  const int count =
      fribidi_charset_to_unicode(FRIBIDI_CHAR_SET_UTF8, text.data(), static_cast<int>(text.size()), logical.data());
  FriBidiParType direction = FRIBIDI_PAR_LTR;
  fribidi_log2vis(logical.data(), count, &direction, visual.data(), nullptr, nullptr, nullptr);
  std::u32string characters(visual.begin(), visual.begin() + count);
  std::erase(characters, FRIBIDI_CHAR_FILL);  // what two letters leave when they become one
  return characters;
}

}  // namespace splinecast
