#include "io/volumes/array_source.h"

#include "platform/parallel.h"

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

// Copies `count` values that lie `step` values apart.
void gather_values(const char* from, size_t step, size_t count, size_t width, char* out) {
  if (step == 1) return static_cast<void>(std::memcpy(out, from, count * width));
  with_width(width, [&](auto bytes) {
    for (size_t i = 0; i < count; ++i) std::memcpy(out + i * bytes, from + i * step * bytes, bytes);
  });
}

// `planes` holds `count` planes of constant x, z fastest, which belong in the block from `first` on.
void transpose_planes(const char* planes, int first, int count, Block& block) {
  const glm::ivec3 dims = block.dims;
  const size_t plane = static_cast<size_t>(dims.y) * dims.z;
  char* const voxels = block.bytes.data();
  with_width(width_of(block.type), [&](auto bytes) {
    parallel_for(dims.z, std::max(16, (1 << 15) / dims.y), [&](size_t begin, size_t end) {
      for (int y = 0; y < dims.y; ++y) {
        for (size_t z = begin; z < end; ++z) {
          char* row = voxels + block.index(first, y, static_cast<int>(z)) * bytes;
          const char* column = planes + (static_cast<size_t>(y) * dims.z + z) * bytes;
          for (int x = 0; x < count; ++x) std::memcpy(row + x * bytes, column + x * plane * bytes, bytes);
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
    if (stored) reader_.emplace(std::move(*stored), count_, info);
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    Block block(region.count(), info.type, info.scale);
    if (reader_ && block.size() < count_ && is_worth_holding(*reader_)) {
      LargeVector<char> all(count_ * width_);
      reader_->read(0, count_, all.data(), progress);
      held_ = std::move(all);
      reader_.reset();
    }
    Box box = stored_box(frame, region);
    if (layout_.last_axis_fastest) {
      // A few planes at a time, so that the writes fill cache lines and the grid is never held twice.
      const int batch = std::clamp(block.dims.x / 4, 1, 32);
      LargeVector<char> planes(box.counts[0] * box.counts[1] * batch * width_);
      for (int x = 0; x < block.dims.x; x += batch, box.first += batch * box.strides[2]) {
        box.counts[2] = std::min(batch, block.dims.x - x);
        read_box(box, planes.data(), progress);
        transpose_planes(planes.data(), x, static_cast<int>(box.counts[2]), block);
      }
    } else {
      read_box(box, block.bytes.data(), progress);
    }
    if (reader_) reader_->validate_rest(progress);
    return block;
  }

 private:
  // In values, with the fastest stored axis first.
  struct Box {
    uint64_t first = 0;
    std::array<uint64_t, 3> counts{};
    std::array<uint64_t, 3> strides{};
  };

  // Bounds the work of reading all frames to a few passes over the data, in whatever order they are asked for.
  bool is_worth_holding(const ValueReader& reader) const {
    if (count_ * width_ > physical_memory_bytes() / 2) return false;
    if (reader.has_random_access()) return layout_.frames[0] > 1 && reader.work_done() >= 4 * count_;
    // One pass validates a series, and the next gives its frames in turn.
    const bool is_series = info.frames() > 1 && info.frames() == layout_.frames[Layout::by_grid];
    return reader.work_done() >= (is_series ? 2 : 1) * count_;
  }

  Box stored_box(int64_t frame, const Region& region) const {
    Box box;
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

  void read_box(Box box, char* out, const Progress& progress) {
    // Rows, and then planes, that follow one another make one run.
    for (size_t axis = 1; axis < 3 && box.strides[axis] == box.counts[0] * box.strides[0]; ++axis)
      box.counts[0] *= std::exchange(box.counts[axis], 1);
    for (uint64_t plane = 0; plane < box.counts[2]; ++plane) {
      for (uint64_t row = 0; row < box.counts[1]; ++row, out += box.counts[0] * width_)
        read_run(box.first + plane * box.strides[2] + row * box.strides[1], box.strides[0], box.counts[0], out,
                 progress);
    }
  }

  void read_run(uint64_t first, size_t step, size_t count, char* out, const Progress& progress) {
    if (!reader_) return gather_values(&held_[first * width_], step, count, width_, out);
    if (step == 1) return reader_->read(first, count, out, progress);
    const size_t batch = std::min(count, (1 << 20) / step + 1);
    LargeVector<char> interleaved(batch * step * width_);
    for (size_t done = 0; done < count; done += batch) {
      const size_t part = std::min(batch, count - done);
      reader_->read(first + done * step, (part - 1) * step + 1, interleaved.data(), progress);
      gather_values(interleaved.data(), step, part, width_, out + done * width_);
    }
  }

  Layout layout_;
  uint64_t count_;
  size_t width_ = width_of(info.type);
  std::optional<ValueReader> reader_;
  LargeVector<char> held_;  // all values, once there is no reader
};

}  // namespace

std::unique_ptr<VolumeSource> open_array(GridInfo info, const Layout& layout, StoredValues stored) {
  return std::make_unique<ArraySource>(std::move(info), layout, std::move(stored), LargeVector<char>());
}

std::unique_ptr<VolumeSource> open_array(GridInfo info, const Layout& layout, LargeVector<char> values) {
  return std::make_unique<ArraySource>(std::move(info), layout, std::nullopt, std::move(values));
}

}  // namespace splinecast::io
