#include "scene/json_text.h"

#include <array>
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

// A list of plain values stays on one line.
std::string laid_out(const nlohmann::ordered_json& value, const std::string& indent) {
  if (value.is_object() || (value.is_array() && !value.empty() && value.front().is_structured())) {
    std::string text;
    for (const auto& item : value.items()) {
      text += fmt::format("{}\n{}  ", text.empty() ? "" : ",", indent);
      if (value.is_object()) text += fmt::format("\"{}\": ", item.key());
      text += laid_out(item.value(), indent + "  ");
    }
    return value.is_object() ? fmt::format("{{{}\n{}}}", text, indent) : fmt::format("[{}\n{}]", text, indent);
  }
  try {
    return value.dump();
  } catch (const nlohmann::ordered_json::type_error&) {
    fail("JSON cannot hold the name {}, which is not UTF-8; rename the file", excerpt(value.get<std::string>()));
  }
}

}  // namespace

nlohmann::ordered_json parse_versioned(std::string_view text, int& version) {
  using Document = nlohmann::ordered_json;
  constexpr int most_depth = 8;
  constexpr size_t most_keys = 4000;
  std::array<std::set<std::string>, most_depth + 2> keys_at;  // of the open object at each depth
  const auto check = [&](int depth, Document::parse_event_t event, const Document& parsed) {
    if (depth > most_depth) fail("nested deeper than the limit of {}", most_depth);
    if (event == Document::parse_event_t::object_start) keys_at[depth + 1].clear();
    if (event != Document::parse_event_t::key) return true;
    const std::string key = lowercase(parsed.get<std::string>());
    if (!keys_at[depth].insert(key).second) fail("the key {} is given twice", excerpt(key));
    if (keys_at[depth].size() > most_keys) fail("an object has more than the limit of {} keys", most_keys);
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
    const std::string given = item->is_string() ? item->get<std::string>() : item->dump();
    const double number = typed_number(given).value_or(0);
    if (number != 1 && number != scene_version) {
      fail("this is version {} of the format, and Splinecast {} reads versions 1 and {}", excerpt(given),
           SPLINECAST_VERSION, scene_version);
    }
    version = static_cast<int>(number);
    document.erase(item);
    break;
  }
  return document;
}

std::string versioned_text(const nlohmann::ordered_json& object, int version) {
  nlohmann::ordered_json document{{"version", version}};
  if (!object.is_null()) document.update(object);
  return laid_out(document, "") + "\n";
}

}  // namespace splinecast
