#include "io/volumes/zarr/array.h"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <glm/glm.hpp>

#include "base/text.h"
#include "base/words.h"
#include "platform/parallel.h"

namespace splinecast::io::zarr {
namespace {

constexpr size_t kept_table_bytes = 16 << 20;
constexpr size_t bytes_per_thread = 4 << 20;  // less is not worth starting one
constexpr int requests_at_once = 16;

// Reads that run at the same time share the cores and the connections.
std::atomic<int> running_reads = 0;

// Calls `work(index, check)` for each index below `count`. Only this thread reports progress, and it does so even
// while all others wait for a server.
void for_each_chunk(size_t count, size_t threads, const Progress& progress,
                    const std::function<void(size_t, const Progress&)>& work) {
  std::atomic<size_t> done = 0;
  const auto report = [&] { progress(static_cast<double>(done) / static_cast<double>(count)); };
  if (threads <= 1) {
    const Progress check([&](double) { report(); });
    for (; done < count; ++done) {
      report();
      work(done, check);
    }
    return;
  }
  struct Stopped {};
  std::atomic<bool> stop = false;
  const Progress check([&](double) {
    if (stop) throw Stopped();
  });
  const auto step = [&](size_t index, size_t /*end*/) {
    try {
      check(0);
      work(index, check);
      ++done;
    } catch (const Stopped&) {
      return;
    } catch (...) {
      stop = true;
      throw;
    }
  };
  auto all = std::async(std::launch::async, [&] { parallel_for(count, 1, step, static_cast<int>(threads)); });
  try {
    do report();
    while (all.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready);
  } catch (...) {
    stop = true;
    throw;
  }
  all.get();
}

// `stride` is in elements.
void copy_row(const char* from, int64_t stride, size_t width, int count, char* to) {
  if (stride == 1) {
    std::memcpy(to, from, count * width);
  } else if (stride == 0 && width == 1) {
    std::memset(to, *from, count);
  } else {
    for (int x = 0; x < count; ++x) std::memcpy(to + x * width, from + x * stride * width, width);
  }
}

}  // namespace

Array::Array(const Store& store, ArrayLayout its_layout, glm::ivec3 space)
    : layout(std::move(its_layout)), store_(store), space_(space) {}

glm::ivec3 Array::in_space(const Index& counts) const {
  glm::ivec3 picked(1);
  for (int axis = 0; axis < 3; ++axis) picked[axis] = space_[axis] < 0 ? 1 : static_cast<int>(counts[space_[axis]]);
  return picked;
}

std::string Array::key_of(const Index& file) const {
  return fmt::format("{}{}", layout.key_prefix, fmt::join(file, std::string_view(&layout.separator, 1)));
}

std::optional<Part> Array::find_in_shard(const std::string& key, int64_t entry, const Progress& check) const {
  const Sharding& shard = *layout.sharding;
  const size_t table_bytes = shard.entries * 16;
  std::shared_ptr<ShardTable> table;
  {
    const std::scoped_lock lock(tables_mutex_);
    if (!tables_.contains(key) && tables_.size() > 8 + kept_table_bytes / (table_bytes + 256)) tables_.clear();
    table = tables_.try_emplace(key, std::make_shared<ShardTable>()).first->second;
  }
  const std::scoped_lock lock(table->mutex);
  if (!table->entries) {
    const Part part{shard.table_is_first ? Part::Kind::range : Part::Kind::tail,
                    table_bytes + 4 * shard.checksums.size()};
    std::vector<uint64_t> entries;
    if (const auto encoded = store_.get(key, part, check)) {
      LargeVector<char> room;
      const std::string_view bytes =
          about("the shard's index", [&] { return decode(shard.checksums, *encoded, table_bytes, room); });
      for (size_t at = 0; at < table_bytes; at += 8) entries.push_back(load<uint64_t>(&bytes[at], shard.order));
    }
    table->entries = std::move(entries);
  }
  if (table->entries->empty()) return std::nullopt;
  const Part part{Part::Kind::range, (*table->entries)[2 * entry + 1], (*table->entries)[2 * entry]};
  if (part.count == UINT64_MAX && part.offset == UINT64_MAX) return std::nullopt;
  if (part.count == 0 || part.count > most_encoded(layout.chunk_bytes) || part.offset > INT64_MAX)
    fail("the shard's index is damaged: it gives a chunk {} bytes at {}", part.count, part.offset);
  return part;
}

void Array::read_chunk(Index place, glm::ivec3 chunk, const Region& region, Block& block, const Progress& check) const {
  const glm::i64vec3 size = in_space(layout.chunk);
  const glm::i64vec3 corner = glm::i64vec3(chunk) * size;
  const Region shared{glm::max(glm::i64vec3(region.low), corner), glm::min(glm::i64vec3(region.high), corner + size)};
  for (int axis = 0; axis < 3; ++axis) {
    if (space_[axis] >= 0) place[space_[axis]] = shared.low[axis];
  }
  // From here on `place` counts files, and `first` is the first wanted element in the chunk.
  int64_t first = 0, entry = 0;
  for (size_t i = 0; i < place.size(); ++i) {
    first += place[i] % layout.chunk[i] * layout.strides[i];
    place[i] /= layout.chunk[i];
    if (!layout.sharding) continue;
    entry += place[i] % layout.sharding->chunks[i] * layout.sharding->strides[i];
    place[i] /= layout.sharding->chunks[i];
  }

  const std::string key = key_of(place);
  std::optional<std::string> encoded;
  LargeVector<char> room;
  const std::string_view decoded = about("chunk " + printable(key), [&] {
    const std::optional<Part> part =
        layout.sharding ? find_in_shard(key, entry, check) : Part{.count = most_encoded(layout.chunk_bytes)};
    if (part) encoded = store_.get(key, *part, check);
    if (part && !encoded && layout.sharding) fail("the shard is no longer there");
    return encoded ? decode(layout.codecs, *encoded, layout.chunk_bytes, room) : std::string_view();
  });

  const size_t width = width_of(block.type);
  glm::ivec3 count = shared.count();
  const glm::ivec3 to = shared.low - region.low;
  glm::i64vec3 strides = in_space(layout.strides);
  // Rows that follow one another on both sides are copied as one.
  if (count.x == block.dims.x && (!encoded || strides.y == count.x * strides.x))
    count = {count.x * count.y, 1, count.z};
  const char* from = nullptr;
  if (encoded) {
    from = &decoded[first * width];
  } else {
    room.resize(count.x * width);
    copy_row(layout.fill.data(), 0, width, count.x, room.data());
    from = room.data();
    strides = {1, 0, 0};
  }
  for (int z = 0; z < count.z; ++z) {
    for (int y = 0; y < count.y; ++y) {
      char* row = block.at(block.index(to.x, to.y + y, to.z + z));
      copy_row(from + (z * strides.z + y * strides.y) * width, strides.x, width, count.x, row);
      if (encoded && layout.encoding.order != std::endian::native)
        to_native_order(block.type, layout.encoding.order, row, count.x);
    }
  }
}

Block Array::read(const Index& place, const Region& region, const Progress& progress) const {
  Block block(region.count(), layout.encoding.type);
  if (block.size() == 0) return block;
  const glm::ivec3 size = in_space(layout.chunk);
  const glm::ivec3 first = region.low / size;
  const glm::ivec3 chunks = (region.high - 1) / size - first + 1;
  const size_t count = voxel_count(chunks);

  const int sharers = ++running_reads;
  const std::shared_ptr<void> running(nullptr, [](void*) { --running_reads; });
  constexpr size_t most_bytes_at_once = 256 << 20;
  const size_t wanted = store_.is_remote()
                            ? std::max(requests_at_once / sharers, 4)
                            : std::min<size_t>(usable_cores() / sharers, count * layout.chunk_bytes / bytes_per_thread);
  const size_t threads = std::min({wanted, count, most_bytes_at_once / layout.chunk_bytes});
  for_each_chunk(count, threads, progress, [&](size_t index, const Progress& check) {
    read_chunk(place, first + place_in(chunks, index), region, block, check);
  });
  return block;
}

}  // namespace splinecast::io::zarr
