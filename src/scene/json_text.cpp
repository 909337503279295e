#include "scene/json_text.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "base/words.h"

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

nlohmann::ordered_json parse_versioned(std::string_view text) {
  using Document = nlohmann::ordered_json;
  constexpr int most_depth = 8;
  constexpr size_t most_keys = 1000;
  std::set<std::string> top_keys;
  size_t keys = 0;
  const auto check = [&](int depth, Document::parse_event_t event, const Document& parsed) {
    if (depth > most_depth) fail("nested deeper than the limit of {}", most_depth);
    if (event != Document::parse_event_t::key) return true;
    const std::string key = lowercase(parsed.get<std::string>());
    if (depth == 1 && !top_keys.insert(key).second) fail("the key {} is given twice", excerpt(key));
    if (++keys > most_keys) fail("more than the limit of {} keys", most_keys);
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
