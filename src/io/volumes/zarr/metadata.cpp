#include "io/volumes/zarr/metadata.h"

#include "base/text.h"
#include "base/words.h"
#include "io/input_limits.h"

namespace splinecast::io::zarr {
namespace {

// Python writes NaN and Infinity bare, which JSON does not allow, so they are put in quotes.
Json parse_metadata(std::string_view text) {
  constexpr int deepest = 64;
  std::string strict;
  bool in_string = false;
  for (int depth = 0; !text.empty();) {
    size_t length = in_string && text[0] == '\\' ? std::min<size_t>(2, text.size()) : 1;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!in_string && text.starts_with(word)) length = word.size();
    }
    const std::string_view quote = !in_string && length > 1 ? "\"" : "";
    strict.append(quote).append(text.substr(0, length)).append(quote);
    if (text[0] == '"') in_string = !in_string;
    if (!in_string && (text[0] == ']' || text[0] == '}')) --depth;
    if (!in_string && (text[0] == '[' || text[0] == '{') && ++depth > deepest)
      fail("the JSON is nested deeper than the limit of {}", deepest);
    text.remove_prefix(length);
  }
  Json json = Json::parse(strict, nullptr, false);
  if (!json.is_object()) fail("it is not a valid JSON object");
  return json;
}

[[noreturn]] void refuse_member(const Json& object, const char* name, std::string_view wanted) {
  fail("\"{}\" is {}, and should be {}", name, excerpt(shown(member(object, name))), wanted);
}

}  // namespace

const Json& Node::ome(const char* name) const {
  const Json& nested = member(member(attributes, "ome"), name);
  return nested.is_null() ? member(attributes, name) : nested;
}

Hierarchy::Hierarchy(const Store& store, Progress check) : store_(store), check_(std::move(check)) {
  if (find("")) return;
  if (!refusal_.empty()) fail("{}", refusal_);
  fail("not a Zarr store: it has no zarr.json, .zgroup or .zarray{}",
       store.is_remote() ? " (HTTP status 404). Other formats must be downloaded first" : "");
}

Json Hierarchy::read_json(const std::string& key, const char* file) {
  const std::string path = key_within(key, file);
  return about(printable(path), [&] {
    try {
      const auto text = store_.get(path, {.count = max_header_bytes}, check_);
      return text ? parse_metadata(*text) : Json();
    } catch (const Forbidden& error) {
      refusal_ = fmt::format("{}: {}", printable(path), error.what());
      return Json();
    }
  });
}

std::optional<Node> Hierarchy::read_node(const std::string& key) {
  store_.check_inside(key);
  if (Json json = version_ == 2 ? Json() : read_json(key, "zarr.json"); !json.is_null()) {
    version_ = 3;
    Json attributes = std::move(json["attributes"]);
    return Node{key, json["node_type"] == "array" ? std::move(json) : Json(), std::move(attributes)};
  }
  if (version_ == 3) return std::nullopt;
  Node node{key, read_json(key, ".zarray"), read_json(key, ".zattrs")};
  if (node.array.is_null() && node.attributes.is_null() && read_json(key, ".zgroup").is_null()) return std::nullopt;
  version_ = 2;
  return node;
}

const Node* Hierarchy::find(const std::string& key) {
  check_(0);
  if (nodes_.size() > max_zarr_nodes) fail("the store has more than the limit of {} groups and arrays", max_zarr_nodes);
  if (!nodes_.contains(key)) nodes_.emplace(key, read_node(key));
  const std::optional<Node>& node = nodes_.at(key);
  return node ? &*node : nullptr;
}

const Node& Hierarchy::at(const std::string& key) {
  refusal_.clear();
  if (const Node* node = find(key)) return *node;
  if (!refusal_.empty()) fail("{}", refusal_);
  fail("the metadata names {}, and the store has no such group or array", excerpt(key));
}

std::vector<std::string> Hierarchy::children(const std::string& key) const {
  std::vector<std::string> keys = store_.folders_in(key);
  for (std::string& name : keys) name = key_within(key, name);
  return keys;
}

const Json& member(const Json& object, const char* name) {
  static const Json nothing;
  const auto found = object.find(name);
  return found == object.end() ? nothing : *found;
}

std::string text_in(const Json& object, const char* name) {
  const Json& value = member(object, name);
  if (!value.is_null() && !value.is_string()) refuse_member(object, name, "text");
  return value.is_null() ? "" : value.get<std::string>();
}

const Json::array_t& list_in(const Json& object, const char* name) {
  static const Json::array_t nothing;
  const Json& value = member(object, name);
  if (!value.is_null() && !value.is_array()) refuse_member(object, name, "a list");
  return value.is_null() ? nothing : value.get_ref<const Json::array_t&>();
}

std::vector<double> numbers_in(const Json& object, const char* name, size_t count) {
  const Json::array_t& list = list_in(object, name);
  if (list.size() != count || !std::ranges::all_of(list, &Json::is_number))
    refuse_member(object, name, fmt::format("{} numbers", count));
  return member(object, name).is_null() ? std::vector<double>() : member(object, name).get<std::vector<double>>();
}

std::vector<int64_t> integers_in(const Json& object, const char* name, size_t count, int64_t least, int64_t most) {
  std::vector<int64_t> integers;
  for (const double number : numbers_in(object, name, count)) {
    if (number != std::floor(number) || number < static_cast<double>(least) || number > static_cast<double>(most))
      refuse_member(object, name, fmt::format("whole numbers from {} to {}", least, most));
    integers.push_back(static_cast<int64_t>(number));
  }
  return integers;
}

}  // namespace splinecast::io::zarr
