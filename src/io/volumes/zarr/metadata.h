// The JSON that describes a store's groups and arrays.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "io/volumes/zarr/store.h"

namespace splinecast::io::zarr {

using Json = nlohmann::json;

// A group or an array, of Zarr 2 or 3.
struct Node {
  std::string key;
  Json array;  // null for a group
  Json attributes;

  // An attribute of OME-Zarr 0.4 or 0.5; null if it is absent.
  const Json& ome(const char* name) const;
};

// Reads each node once.
class Hierarchy {
 public:
  // Fails where the store has no group or array at its top.
  Hierarchy(const Store& store, Progress check);

  // Null where there is none.
  const Node* find(const std::string& key);
  const Node& at(const std::string& key);
  // The keys that may be nodes directly within a group.
  std::vector<std::string> children(const std::string& key) const;

 private:
  Json read_json(const std::string& key, const char* file);
  std::optional<Node> read_node(const std::string& key);

  const Store& store_;
  Progress check_;
  int version_ = 0;      // of Zarr; 0 until the top is read
  std::string refusal_;  // the server's last
  std::map<std::string, std::optional<Node>> nodes_;
};

// Null where `object` is none, or lacks it.
const Json& member(const Json& object, const char* name);
// These give nothing for a member that is absent or null, and fail for one of another type.
std::string text_in(const Json& object, const char* name);
const Json::array_t& list_in(const Json& object, const char* name);
// These also fail unless there are `count`.
std::vector<double> numbers_in(const Json& object, const char* name, size_t count);
std::vector<int64_t> integers_in(const Json& object, const char* name, size_t count, int64_t least, int64_t most);

// For a message.
inline std::string shown(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

}  // namespace splinecast::io::zarr
