#include "io/volumes/samples.h"

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "platform/parallel.h"

namespace splinecast::io {
namespace {

constexpr size_t block_values = 1 << 15;  // stays in a core's cache

// Most of the time goes to the first touch of each page, which threads can share.
void decode_in_parallel(Stream& stream, const Encoding& encoding, float* samples, size_t count) {
  constexpr size_t values_per_report = 1 << 26;
  constexpr size_t values_per_task = 1 << 20;
  const size_t width = width_of(encoding.type);
  stream.require(count * width);
  for (size_t first = 0; first < count; first += values_per_report) {
    const size_t batch = std::min(values_per_report, count - first);
    parallel_for(batch, values_per_task, [&](size_t begin, size_t end) {
      std::vector<char> bytes(block_values * width);
      for (size_t at = begin; at < end; at += block_values) {
        const size_t block = std::min(block_values, end - at);
        stream.file()->read_at(stream.position() + at * width, bytes.data(), block * width);
        decode(encoding, bytes.data(), block, samples + first + at);
      }
    });
    stream.skip(batch * width);
  }
}

// Reads the parts of the stored values that belong to one frame.
class FrameReader {
 public:
  FrameReader(const Layout& layout, int frame, const Values& values) : frames_(layout.frames), values_(values) {
    row_ = layout.last_axis_fastest ? layout.dims.z : layout.dims.x;
    rows_ = layout.dims.y;
    const size_t planes = layout.last_axis_fastest ? layout.dims.x : layout.dims.z;
    const size_t sizes[] = {1, row_, rows_, planes};
    for (size_t level = 0; level < 4; ++level) {
      strides_[level] = level == 0 ? 1 : strides_[level - 1] * frames_[level - 1] * sizes[level];
      picks_[level] = frame % frames_[level];
      frame /= frames_[level];
    }
  }

  void skip_before(size_t level) const { skip(picks_[level] * strides_[level]); }
  void skip_after(size_t level) const { skip((frames_[level] - picks_[level] - 1) * strides_[level]); }

  void read_planes(float* samples, size_t planes) const {
    if (frames_[1] == 1 && frames_[2] == 1) return read_run(samples, planes * rows_ * row_);
    for (size_t plane = 0; plane < planes; ++plane) {
      skip_before(2);
      for (size_t row = 0; row < rows_; ++row, samples += row_) {
        skip_before(1);
        read_run(samples, row_);
        skip_after(1);
      }
      skip_after(2);
    }
  }

 private:
  void skip(size_t count) const {
    if (count > 0) values_(nullptr, count);
  }

  void read_run(float* samples, size_t count) const {
    const size_t interleaved = frames_[0];
    if (interleaved == 1) return values_(samples, count);
    const size_t voxels = std::min(count, block_values / interleaved + 1);
    std::vector<float> all(voxels * interleaved);
    for (size_t first = 0; first < count; first += voxels) {
      const size_t block = std::min(voxels, count - first);
      values_(all.data(), block * interleaved);
      for (size_t i = 0; i < block; ++i) samples[first + i] = all[i * interleaved + picks_[0]];
    }
  }

  std::array<int64_t, 4> frames_;
  const Values& values_;
  size_t row_ = 0;
  size_t rows_ = 0;
  std::array<size_t, 4> strides_{};
  std::array<size_t, 4> picks_{};
};

// A few planes at a time, so that the writes fill cache lines and the grid is never held twice.
void read_transposed(FloatFrame& volume, const FrameReader& reader) {
  const glm::ivec3 dims = volume.dims;
  const int batch = std::clamp(dims.x / 4, 1, 32);
  const size_t plane = static_cast<size_t>(dims.y) * dims.z;
  LargeVector<float> planes(plane * batch);
  for (int first = 0; first < dims.x; first += batch) {
    const int count = std::min(batch, dims.x - first);
    reader.read_planes(planes.data(), count);
    parallel_for(dims.z, std::max<size_t>(16, block_values / dims.y), [&](size_t begin, size_t end) {
      for (int y = 0; y < dims.y; ++y) {
        for (size_t z = begin; z < end; ++z) {
          float* row = &volume.samples[volume.index(first, y, static_cast<int>(z))];
          const float* column = &planes[static_cast<size_t>(y) * dims.z + z];
          for (int x = 0; x < count; ++x) row[x] = column[x * plane];
        }
      }
    });
  }
}

uint64_t drain_surplus(Stream& stream) {
  const uint64_t surplus = stream.drain(max_surplus_bytes);
  if (!stream.file() && surplus > max_surplus_bytes) {
    fail("the data inflates to more than the limit of {} bytes past what the header describes", max_surplus_bytes);
  }
  return surplus;
}

// A reader that goes on by itself from where another is.
struct TextFork {
  explicit TextFork(const TextReader& other) : stream(other.stream()), text(other, stream) {}
  TextFork(const TextFork&) = delete;

  Stream stream;
  TextReader text;
};

}  // namespace

Values binary_values(Stream& stream, const Encoding& encoding, uint64_t count) {
  const size_t width = width_of(encoding.type);
  stream.require(count * width);
  return [&stream, encoding, width](float* samples, size_t wanted) {
    if (!samples) return stream.skip(wanted * width);
    if (stream.file() && wanted > block_values) return decode_in_parallel(stream, encoding, samples, wanted);
    while (wanted > 0) {
      const std::string_view bytes = stream.peek(width);
      const size_t block = std::min(wanted, bytes.size() / width);
      if (block == 0) stream.skip(wanted * width);  // fails, and says how short the data is
      decode(encoding, bytes.data(), block, samples);
      stream.consume(block * width);
      samples += block;
      wanted -= block;
    }
  };
}

Values text_values(TextReader& text, uint64_t count, double scale) {
  if (count > text.stream().most_left() / 2 + 1) {
    text.fail("the file is cut short: {} samples are due, and at most {} bytes are left", count,
              text.stream().most_left());
  }
  return [&text, scale](float* samples, size_t wanted) { text.samples(samples, wanted, scale); };
}

void rehearse_binary(const Stream& stream, Promise promise) {
  if (!stream.doubts(promise)) return;
  Stream fork = stream;
  fork.skip(promise.bytes);
  promise.exact ? drain_surplus(fork) : fork.drain(max_surplus_bytes);
}

void rehearse_text(const TextReader& text, uint64_t count) {
  if (!text.stream().doubts({2 * count, false})) return;
  TextFork fork(text);
  fork.text.samples(nullptr, count);
  fork.stream.drain(max_surplus_bytes);
}

uint64_t Layout::value_count() const {
  if (std::min({dims.x, dims.y, dims.z}) < 1) {
    fail("a grid of {} x {} x {} is empty: each axis needs at least one sample", dims.x, dims.y, dims.z);
  }
  if (std::max({dims.x, dims.y, dims.z}) > max_axis_samples) {
    fail("a grid of {} x {} x {} passes the limit of {} samples an axis", dims.x, dims.y, dims.z, max_axis_samples);
  }
  double frame_count = 1;
  for (const int64_t count : frames) frame_count *= static_cast<double>(std::max<int64_t>(count, 0));
  if (frame_count < 1 || frame_count > max_frames)
    fail("{} frames are outside the limits of 1 to {}", frame_count, max_frames);
  const double count = frame_count * static_cast<double>(dims.x * dims.y * dims.z);
  if (count > max_stored_values) {
    fail("{} x {} x {} samples in {} frames pass the limit of {} in all", dims.x, dims.y, dims.z, frame_count,
         max_stored_values);
  }
  return static_cast<uint64_t>(count);
}

bool Layout::is_large() const { return value_count() > max_unrehearsed_values; }

void Layout::add_frames(size_t level, int64_t count) {
  if (count < 1 || count > max_frames / frames[level]) {
    fail("an axis of {} frames is outside the limits of 1 to {} in all", count, max_frames);
  }
  frames[level] *= count;
}

void check_frame(int frame, int64_t frames) {
  if (frame < 0 || frame >= frames)
    fail("there is no frame {}: {}", frame,
         frames == 1 ? "the only frame is 0" : fmt::format("the frames are 0 to {}", frames - 1));
}

void allocate_frame(FloatFrame& volume, const Layout& layout, int frame) {
  const uint64_t count = layout.value_count();
  volume.dims = layout.dims;
  const size_t voxels = voxel_count(volume.dims);
  volume.frames = static_cast<int>(count / voxels);
  volume.frame = frame;
  check_frame(frame, volume.frames);
  if (voxels > physical_memory_bytes() / sizeof(float)) {
    throw Error(fmt::format("{} x {} x {} samples need {} MB, and this machine has {} MB", volume.dims.x, volume.dims.y,
                            volume.dims.z, voxels * sizeof(float) / 1'000'000, physical_memory_bytes() / 1'000'000),
                Error::Kind::out_of_memory);
  }
  volume.samples.resize(voxels);
}

void read_frame(FloatFrame& volume, const Layout& layout, int frame, const Values& values) {
  allocate_frame(volume, layout, frame);
  const FrameReader reader(layout, frame, values);
  reader.skip_before(3);
  if (layout.last_axis_fastest) {
    read_transposed(volume, reader);
  } else {
    reader.read_planes(volume.samples.data(), volume.dims.z);
  }
  reader.skip_after(3);
}

void read_frame(FloatFrame& volume, const Layout& layout, const Request& request, const Values& values) {
  const bool one_after_another = layout.frames[0] * layout.frames[1] * layout.frames[2] == 1;
  if (!request.later_frames || !one_after_another) return read_frame(volume, layout, request.options.frame, values);
  for (int frame = 0; frame < layout.frames[3]; ++frame) {
    read_frame(volume, {.dims = layout.dims, .last_axis_fastest = layout.last_axis_fastest}, 0, values);
    if (frame > 0) request.later_frames(volume.samples);
  }
}

void read_binary_frame(FloatFrame& volume, const Layout& layout, const Request& request, Stream& stream,
                       const Encoding& encoding, bool is_last) {
  const Values values = binary_values(stream, encoding, layout.value_count());
  if (layout.is_large()) rehearse_binary(stream, {layout.value_count() * width_of(encoding.type), is_last});
  read_frame(volume, layout, request, values);
}

void read_text_frame(FloatFrame& volume, const Layout& layout, const Request& request, TextReader& text) {
  const Values values = text_values(text, layout.value_count());
  if (layout.is_large()) rehearse_text(text, layout.value_count());
  read_frame(volume, layout, request, values);
  note_overflows(volume, text);
}

PendingFrame::PendingFrame(const Layout& layout, int frame, TextReader& text,
                           const std::function<Values(TextReader&)>& open) {
  const auto read = [=](TextReader& from) {
    FloatFrame volume;
    read_frame(volume, layout, frame, open(from));
    note_overflows(volume, from);
    return volume;
  };
  const uint64_t count = layout.value_count();
  if (layout.is_large() && text.stream().doubts({count, false})) {
    later_ = [read, fork = std::make_shared<TextFork>(text)] { return read(fork->text); };
    open(text)(nullptr, count);
  } else {
    read_ = read(text);
  }
}

void PendingFrame::move_to(FloatFrame& volume) {
  if (later_) read_ = later_();
  volume.dims = read_.dims;
  volume.frames = read_.frames;
  volume.frame = read_.frame;
  volume.samples = std::move(read_.samples);
  volume.warnings.insert(volume.warnings.end(), read_.warnings.begin(), read_.warnings.end());
}

void check_end(FloatFrame& volume, Stream& stream) {
  const bool only_line_end = stream.peek(3).size() < 3 && trim(stream.peek(3)).empty();
  const uint64_t surplus = drain_surplus(stream);
  if (!only_line_end) volume.warnings.push_back(fmt::format("{} bytes after the last sample are ignored", surplus));
}

void check_end(FloatFrame& volume, TextReader& text) {
  const std::string next = text.word();
  const auto pieces = split_words(next, ",");
  if (!pieces.empty() && parse_number(pieces[0])) text.fail("there are more samples than the header describes");
  if (!pieces.empty())
    volume.warnings.push_back(fmt::format("the text after the last sample, from {} on, is ignored", excerpt(next)));
  text.stream().drain(max_surplus_bytes);
}

void note_overflows(FloatFrame& volume, const TextReader& text) {
  if (text.overflows() > 0) volume.warnings.emplace_back("some samples are written as asterisks, and are read as NaN");
}

}  // namespace splinecast::io
