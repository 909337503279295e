#include "scene/json_file.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "base/words.h"
#include "platform/file_guard.h"

namespace splinecast {
namespace {

// People leave a comma after a list's last item. It becomes a blank, so that errors keep their line and column.
std::string without_trailing_commas(std::string_view json) {
  std::string text(json);
  size_t comma = text.npos;
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_blank(text[i])) continue;
    if (json.substr(i, 2) == "//" || json.substr(i, 2) == "/*") {
      i = text[i + 1] == '/' ? std::min(text.find('\n', i), text.size())
                             : std::min(text.find("*/", i + 2), text.size()) + 1;
      continue;
    }
    if ((text[i] == ']' || text[i] == '}') && comma != text.npos) text[comma] = ' ';
    comma = text[i] == ',' ? i : text.npos;
    if (text[i] != '"') continue;
    for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
  }
  return text;
}

}  // namespace

std::string read_small_file(const std::filesystem::path& path) {
  constexpr size_t most_bytes = size_t{4} << 20;
  declare_input(path);
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("cannot read: {}", std::strerror(errno));
  std::string text(most_bytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get())) fail("cannot read: {}", std::strerror(errno));
  if (text.size() > most_bytes) fail("larger than the limit of {} MB", most_bytes >> 20);
  if (text.find('\0') != text.npos) fail("not text in UTF-8; if it is UTF-16, save it again as UTF-8");
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

nlohmann::ordered_json parse_versioned(std::string_view text) {
  using Document = nlohmann::ordered_json;
  constexpr int most_depth = 8;
  constexpr size_t most_keys = 1000;
  std::set<std::string> keys;
  const auto check = [&](int depth, Document::parse_event_t event, const Document& parsed) {
    if (depth > most_depth) fail("nested deeper than the limit of {}", most_depth);
    if (event != Document::parse_event_t::key) return true;
    const std::string key = lowercase(parsed.get<std::string>());
    if (!keys.insert(key).second && depth == 1) fail("the key {} is given twice", excerpt(key));
    if (keys.size() > most_keys) fail("more than the limit of {} keys", most_keys);
    return true;
  };
  Document document;
  try {
    document = Document::parse(without_trailing_commas(text), check, true, true);
  } catch (const Document::exception& error) {
    const std::string_view cause = error.what();
    fail("not valid JSON: {}", cause.substr(cause.find("] ") + 2, 240));
  }
  if (!document.is_object()) fail("expected a JSON object, in braces");

  for (auto item = document.begin(); item != document.end(); ++item) {
    if (lowercase(item.key()) != "version") continue;
    const std::string version = item->is_string() ? item->get<std::string>() : item->dump();
    if (typed_number(version) != scene_version) {
      fail("this is version {} of the format, and Splinecast {} reads version {}", excerpt(version), SPLINECAST_VERSION,
           scene_version);
    }
    document.erase(item);
    break;
  }
  return document;
}

std::string versioned_text(const nlohmann::ordered_json& object) {
  std::string text = fmt::format("{{\n  \"version\": {}", scene_version);
  for (const auto& item : object.items()) {
    const auto& value = item.value();
    text += fmt::format(",\n  \"{}\": ", item.key());
    if (value.is_array() && value.front().is_array()) {
      for (const auto& row : value) text += (&row == &value.front() ? "[\n    " : ",\n    ") + row.dump();
      text += "\n  ]";
      continue;
    }
    try {
      text += value.dump();
    } catch (const nlohmann::ordered_json::type_error&) {
      fail("JSON cannot hold the name {}, which is not UTF-8; rename the file", excerpt(value.get<std::string>()));
    }
  }
  return text + "\n}\n";
}

}  // namespace splinecast
