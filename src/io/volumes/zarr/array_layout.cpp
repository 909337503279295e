#include "io/volumes/zarr/array_layout.h"

#include <charconv>
#include <glm/gtc/packing.hpp>
#include <numeric>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io::zarr {
namespace {

constexpr size_t most_axes = 8;
constexpr size_t most_codecs = 8;
constexpr int64_t longest_chunk_axis = INT32_MAX;

size_t product_within(const Index& counts, size_t each, size_t most, std::string_view what) {
  auto bytes = static_cast<double>(each);
  for (const int64_t count : counts) bytes *= static_cast<double>(count);
  if (bytes > static_cast<double>(most)) fail("{} of {} bytes passes the limit of {}", what, bytes, most);
  return static_cast<size_t>(bytes);
}

// `order` lists the axes from the slowest to the fastest.
Index strides_of(const Index& counts, const Index& order) {
  Index strides(counts.size());
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0;) strides[order[i]] = std::exchange(stride, stride * counts[order[i]]);
  return strides;
}

// Zarr 3 gives a name alone, or an object with a name and a configuration.
std::string name_in(const Json& item) { return item.is_string() ? item.get<std::string>() : text_in(item, "name"); }

// The low bytes of the result are the element.
uint64_t fill_bits(const Json& value, ScalarType type) {
  if (value.is_null()) return 0;
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  const std::string text = value.is_string() ? value.get<std::string>() : shown(value);
  if (uint64_t bits = 0; text.starts_with("0x") && *std::from_chars(&text[2], &text[text.size()], bits, 16).ptr == '\0')
    return bits;
  const std::optional<double> number = parse_number(text);
  if (number && type == ScalarType::float64) return std::bit_cast<uint64_t>(*number);
  if (number && type == ScalarType::float32) return std::bit_cast<uint32_t>(static_cast<float>(*number));
  if (number && type == ScalarType::float16) return glm::packHalf1x16(static_cast<float>(*number));
  const double count = std::exp2(8 * width_of(type));
  const double least = name(type)[0] == 'u' ? 0 : -count / 2;
  if (number && *number >= least && *number <= least + count - 1) {
    if (value.is_number_integer()) return value.get<uint64_t>();
    if (const auto whole = parse_integer(text)) return *whole;
  }
  fail("the fill value {} is no {}", excerpt(text), name(type));
}

ScalarType known_type(std::optional<ScalarType> type, const Json& spelling) {
  if (!type) fail("the data type {} is not read; integers, floats and booleans are", excerpt(shown(spelling)));
  return *type;
}

void read_version_2(const Json& json, ArrayLayout& layout, Index& order) {
  const Json& spelling = member(json, "dtype");
  const std::string type = spelling.is_string() ? spelling.get<std::string>() : "";  // such as <u2
  layout.encoding = {
      known_type(type.size() == 3 ? find_scalar_type(type[1] == 'b' ? 'u' : type[1], type[2] - '0') : std::nullopt,
                 spelling),
      type.starts_with('>') ? std::endian::big : std::endian::little};
  layout.chunk = integers_in(json, "chunks", order.size(), 1, longest_chunk_axis);
  const std::string letter = text_in(json, "order");
  if (letter != "C" && letter != "F") fail("the order {} is neither C nor F", excerpt(letter));
  if (letter == "F") std::ranges::reverse(order);
  for (const Json& filter : list_in(json, "filters")) layout.codecs.push_back(find_codec(text_in(filter, "id")));
  if (const Json& compressor = member(json, "compressor"); !compressor.is_null())
    layout.codecs.push_back(find_codec(text_in(compressor, "id")));
}

std::endian byte_order(const Json& codec) {
  const std::string word = text_in(member(codec, "configuration"), "endian");
  if (!word.empty() && word != "little" && word != "big") fail("the byte order {} is not known", excerpt(word));
  return word == "big" ? std::endian::big : std::endian::little;
}

// The layout's chunk is a shard before this, and one of the shard's chunks after it.
void read_sharding(const Json& settings, ArrayLayout& layout, const Index& order) {
  Sharding& shard = layout.sharding.emplace(Sharding{.chunks = layout.chunk});
  const Index inner = integers_in(settings, "chunk_shape", order.size(), 1, longest_chunk_axis);
  for (size_t i = 0; i < order.size(); ++i) {
    if (shard.chunks[order[i]] % inner[i] != 0) fail("a shard is no whole number of chunks");
    shard.chunks[order[i]] /= inner[i];
    layout.chunk[order[i]] = inner[i];
  }
  shard.entries = product_within(shard.chunks, 16, max_shard_table_bytes, "a shard's index") / 16;
  shard.strides = strides_of(shard.chunks, order);
  shard.table_is_first = text_in(settings, "index_location") == "start";
  for (const Json& codec : list_in(settings, "index_codecs")) {
    if (name_in(codec) == "bytes") {
      shard.order = byte_order(codec);
    } else if (name_in(codec) == "crc32c" && shard.checksums.empty()) {
      shard.checksums.push_back(find_codec("crc32c"));
    } else {
      fail("the codec {} is not read in a shard's index", excerpt(name_in(codec)));
    }
  }
}

void read_codecs(const Json::array_t& codecs, ArrayLayout& layout, Index& order) {
  bool has_bytes = false;
  for (const Json& codec : codecs) {
    const std::string kind = name_in(codec);
    const Json& settings = member(codec, "configuration");
    if (kind == "transpose" && !has_bytes) {
      Index next = integers_in(settings, "order", order.size(), 0, std::ssize(order) - 1);
      if (!std::ranges::is_permutation(next, order)) fail("a transpose names an axis twice");
      for (int64_t& axis : next) axis = order[axis];
      order = next;
    } else if (kind == "sharding_indexed") {
      if (has_bytes || layout.sharding || &codec != &codecs.back())
        fail("shards that are compressed whole, or lie within shards, are not read");
      read_sharding(settings, layout, order);
      return read_codecs(list_in(settings, "codecs"), layout, order);
    } else if (kind == "bytes" && !has_bytes && layout.codecs.empty()) {
      has_bytes = true;
      layout.encoding.order = byte_order(codec);
    } else {
      layout.codecs.push_back(find_codec(kind));
    }
  }
  if (!has_bytes) fail("the codecs lack \"bytes\"");
}

void read_version_3(const Json& json, ArrayLayout& layout, Index& order) {
  const Json& spelling = member(json, "data_type");
  const auto type = find_name(names_of(ScalarType{}), spelling == "bool" ? "uint8" : name_in(spelling));
  layout.encoding.type = known_type(type ? std::optional(static_cast<ScalarType>(*type)) : std::nullopt, spelling);
  const Json& grid = member(json, "chunk_grid");
  if (name_in(grid) != "regular") fail("the chunk grid {} is not read", excerpt(name_in(grid)));
  if (!list_in(json, "storage_transformers").empty()) fail("storage transformers are not read");
  layout.chunk = integers_in(member(grid, "configuration"), "chunk_shape", order.size(), 1, longest_chunk_axis);
  read_codecs(list_in(json, "codecs"), layout, order);
}

void read_key_encoding(const Node& node, bool is_version_2, ArrayLayout& layout) {
  const Json& encoding = member(node.array, "chunk_key_encoding");
  const std::string kind = is_version_2 ? "v2" : name_in(encoding);
  if (kind != "v2" && kind != "default") fail("the chunk key encoding {} is not read", excerpt(kind));
  std::string separator = is_version_2 ? text_in(node.array, "dimension_separator")
                                       : text_in(member(encoding, "configuration"), "separator");
  if (separator.empty()) separator = kind == "v2" ? "." : "/";
  if (separator != "." && separator != "/") fail("the separator {} is neither . nor /", excerpt(separator));
  layout.separator = separator[0];
  layout.key_prefix = (node.key.empty() ? "" : node.key + "/") + (kind == "v2" ? "" : "c" + separator);
}

}  // namespace

ArrayLayout array_layout(const Node& node) {
  const Json& json = node.array;
  if (json.is_null()) fail("it is a group, and should be an array");
  const Json& version = member(json, "zarr_format");
  if (version != 2 && version != 3) fail("Zarr format {} is not read; 2 and 3 are", excerpt(shown(version)));
  const size_t rank = list_in(json, "shape").size();
  if (rank < 1 || rank > most_axes) fail("an array of {} axes is outside the limits of 1 to {}", rank, most_axes);

  ArrayLayout layout{.shape = integers_in(json, "shape", rank, 1, max_axis_samples)};
  Index order(rank);
  std::iota(order.begin(), order.end(), 0);
  (version == 2 ? read_version_2 : read_version_3)(json, layout, order);
  if (layout.codecs.size() > most_codecs) fail("there are more than the limit of {} codecs", most_codecs);
  read_key_encoding(node, version == 2, layout);
  const ScalarType type = layout.encoding.type;
  layout.chunk_bytes = product_within(layout.chunk, width_of(type), max_chunk_bytes, "a chunk");
  layout.strides = strides_of(layout.chunk, order);
  const uint64_t fill = fill_bits(member(json, "fill_value"), type);
  for (size_t i = 0; i < layout.fill.size(); ++i) layout.fill[i] = static_cast<char>(fill >> 8 * i);
  to_native_order(type, std::endian::little, layout.fill.data(), 1);
  return layout;
}

}  // namespace splinecast::io::zarr
