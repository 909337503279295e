#include "io/volumes/array_source.h"

#include <mutex>

#include "io/input_limits.h"
#include "platform/host_memory.h"
#include "platform/parallel.h"
#include "platform/scratch_file.h"

namespace splinecast::io {
namespace {

// Calls `work` with the width as a constant, so that its copies become single moves.
template <typename Work>
void with_width(size_t width, const Work& work) {
  if (width == 1) return work(std::integral_constant<size_t, 1>());
  if (width == 2) return work(std::integral_constant<size_t, 2>());
  if (width == 4) return work(std::integral_constant<size_t, 4>());
  work(std::integral_constant<size_t, 8>());
}

constexpr int most_planes = 32;

// `planes` holds `count` planes of constant x, z fastest, which belong in the block from `first` on.
void transpose_planes(const char* planes, int first, int count, Block& block) {
  const glm::ivec3 dims = block.dims;
  const size_t plane = static_cast<size_t>(dims.y) * dims.z;
  char* const voxels = block.bytes.data();
  with_width(width_of(block.type), [&](auto bytes) {
    parallel_for(dims.y, 1 + (1 << 11) / dims.z, [&](size_t begin, size_t end) {
      // Each line of the cache is read once and written once, whatever the strides.
      constexpr int tile_depth = 64;
      for (size_t y = begin; y < end; ++y) {
        for (int top = 0; top < dims.z; top += tile_depth) {
          const int depth = std::min(tile_depth, dims.z - top);
          char tile[most_planes][tile_depth * bytes];
          for (int x = 0; x < count; ++x)
            std::memcpy(tile[x], planes + (x * plane + y * dims.z + top) * bytes, depth * bytes);
          for (int z = 0; z < depth; ++z) {
            char* row = voxels + block.index(first, static_cast<int>(y), top + z) * bytes;
            for (int x = 0; x < count; ++x) std::memcpy(row + x * bytes, &tile[x][z * bytes], bytes);
          }
        }
      }
    });
  });
}

class ArraySource : public VolumeSource {
 public:
  ArraySource(GridInfo its_info, const Layout& layout, std::optional<StoredValues> stored, LargeVector<char> values)
      : VolumeSource(std::move(its_info)), layout_(layout), count_(layout.value_count()), held_(std::move(values)) {
    info.dims = layout.dims;
    info.axes = layout.axes;
    info.chunk = glm::ivec3(1);
    const int fastest = layout.last_axis_fastest ? 2 : 0;
    info.chunk[fastest] = std::min(info.dims[fastest], 4096);
    if (stored) reader_.emplace(std::move(*stored), count_, info);
    is_held_ = !stored;
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    Block block(region.count(), info.type, info.scale);
    // Threads take turns at a decoder, and can be cancelled while they wait.
    std::unique_lock turn(decoding_, std::defer_lock);
    while (!turn.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(50))) progress(0);
    if (!is_held_ && block.size() < count_ && is_worth_holding(block)) hold(block, progress);
    const bool is_held = is_held_;
    if (is_held || reader_->has_random_access()) turn.unlock();
    const auto fetch = [&](const StoredBox& box, char* out) {
      is_held ? read_held(box, out) : reader_->read(box, out, progress);
    };

    StoredBox box = stored_box(frame, region);
    if (layout_.last_axis_fastest) {
      // A few planes at a time, so that the writes fill cache lines and the grid is never held twice.
      const int batch = std::clamp(block.dims.x / 4, 1, most_planes);
      LargeVector<char> planes(box.counts[0] * box.counts[1] * batch * width_);
      for (int x = 0; x < block.dims.x; x += batch, box.first += batch * box.strides[2]) {
        box.counts[2] = std::min(batch, block.dims.x - x);
        fetch(box, planes.data());
        transpose_planes(planes.data(), x, static_cast<int>(box.counts[2]), block);
      }
    } else {
      fetch(box, block.bytes.data());
    }
    if (turn) reader_->validate_rest(progress);
    return block;
  }

  // Warnings come only from the first pass to the end, and no read returns before that is over.
  bool is_concurrent() const override { return true; }

 private:
  // For memory. Whoever reads a frame in parts is short of it.
  bool is_large(const Block& wanted) const {
    const uint64_t memory = host_memory_bytes();
    return count_ * width_ > (wanted.dims == info.dims ? memory / 2 : std::min(memory / 8, max_held_bytes));
  }

  // Bounds the work of reading all frames to a few passes over the data, in whatever order they are asked for.
  bool is_worth_holding(const Block& wanted) const {
    if (reader_->has_random_access())
      return !is_large(wanted) && layout_.frames[0] > 1 && reader_->work_done() >= 4 * count_;
    if (scratch_ || (is_large(wanted) && wanted.dims != info.dims)) return true;
    // One pass validates a series, and the next gives its frames in turn.
    const bool is_series = info.frames() > 1 && info.frames() == layout_.frames[Layout::by_grid];
    return reader_->work_done() >= (is_series ? 2 : 1) * count_;
  }

  void hold(const Block& wanted, const Progress& progress) {
    if (!scratch_ && !is_large(wanted)) {
      LargeVector<char> all(count_ * width_);
      reader_->read({.counts = {count_, 1, 1}}, all.data(), progress);
      held_ = std::move(all);
    } else {
      // After a cancelled read, the next goes on from where that stopped.
      if (!scratch_) scratch_.emplace(count_ * width_);
      LargeVector<char> piece(1 << 20);
      for (uint64_t done = 0; (done = scratch_->size() / width_) < count_;) {
        progress(static_cast<double>(done) / static_cast<double>(count_));
        const uint64_t count = std::min<uint64_t>(piece.size() / width_, count_ - done);
        reader_->read({done, {count, 1, 1}}, piece.data(), {});
        scratch_->append(piece.data(), count * width_);
      }
    }
    is_held_ = true;
  }

  void read_held(const StoredBox& box, char* out) const {
    if (!scratch_) return gather_box(held_.data(), box, width_, out);
    const auto read_run = [&](uint64_t first, size_t count, char* run) {
      scratch_->read_at(first * width_, run, count * width_);
    };
    read_box(read_run, box, width_, out);
  }

  StoredBox stored_box(int64_t frame, const Region& region) const {
    StoredBox box;
    uint64_t stride = 1;
    for (int level = 0; level < 4; ++level) {
      box.first += frame % layout_.frames[level] * stride;
      frame /= layout_.frames[level];
      stride *= layout_.frames[level];
      if (level == 3) break;
      const int axis = layout_.last_axis_fastest ? 2 - level : level;
      box.first += region.low[axis] * stride;
      box.counts[level] = region.count()[axis];
      box.strides[level] = stride;
      stride *= layout_.dims[axis];
    }
    return box;
  }

  Layout layout_;
  uint64_t count_;
  size_t width_ = width_of(info.type);
  std::optional<ValueReader> reader_;
  std::timed_mutex decoding_;
  bool is_held_ = false;  // whether one of the next two has all values
  LargeVector<char> held_;
  std::optional<ScratchFile> scratch_;
};

}  // namespace

std::unique_ptr<VolumeSource> open_array(GridInfo info, const Layout& layout, StoredValues stored) {
  return std::make_unique<ArraySource>(std::move(info), layout, std::move(stored), LargeVector<char>());
}

std::unique_ptr<VolumeSource> open_array(GridInfo info, const Layout& layout, LargeVector<char> values) {
  return std::make_unique<ArraySource>(std::move(info), layout, std::nullopt, std::move(values));
}

}  // namespace splinecast::io
