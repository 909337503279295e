#include "io/streams/compression.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>

#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "platform/scratch_file.h"

namespace splinecast::io {
namespace {

// What one call of a decoder did.
struct DecodingStep {
  size_t taken = 0;
  size_t given = 0;
  bool ends_member = false;
};

class DeflateCodec {
 public:
  static constexpr uint64_t most_ratio = max_deflate_ratio;
  static bool begins(Stream& source) { return source.peek(3).starts_with("\x1f\x8b\x08"); }

  explicit DeflateCodec(Stream& source) {
    // ISA-L forgets a header's flags between calls, so it must see the header whole.
    constexpr size_t longest_header = 1 << 17;
    source.peek(longest_header);
    isal_inflate_init(&state_);
    state_.crc_flag = begins(source) ? ISAL_GZIP : ISAL_ZLIB;
  }

  DecodingStep decode(std::string_view input, char* bytes, uint32_t room) {
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
    state_.avail_in = input.size();
    state_.next_out = reinterpret_cast<uint8_t*>(bytes);
    state_.avail_out = room;
    if (const int status = isal_inflate(&state_); status != ISAL_DECOMP_OK) {
      fail("the compressed data is damaged: {}",
           status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it is not valid gzip or zlib");
    }
    return {input.size() - state_.avail_in, room - state_.avail_out, state_.block_state == ISAL_BLOCK_FINISH};
  }

 private:
  inflate_state state_{};
};

class Bzip2Codec {
 public:
  static constexpr uint64_t most_ratio = max_bzip2_ratio;
  static bool begins(Stream& source) {
    const std::string_view head = source.peek(5);
    return head.starts_with("BZh") && head.size() >= 5 && is_digit(head[3]) && (head[4] == '1' || head[4] == '\x17');
  }

  explicit Bzip2Codec(Stream& /*source*/) {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bzip2Codec(const Bzip2Codec&) = delete;
  ~Bzip2Codec() { BZ2_bzDecompressEnd(&state_); }

  DecodingStep decode(std::string_view input, char* bytes, uint32_t room) {
    state_.next_in = const_cast<char*>(input.data());
    state_.avail_in = input.size();
    state_.next_out = bytes;
    state_.avail_out = room;
    const int status = BZ2_bzDecompress(&state_);
    if (status != BZ_OK && status != BZ_STREAM_END) fail("the compressed data is damaged: it is not valid bzip2");
    return {input.size() - state_.avail_in, room - state_.avail_out, status == BZ_STREAM_END};
  }

 private:
  bz_stream state_{};
};

// Members may follow one another. Other bytes after one, such as padding, end the data.
template <typename Codec>
class Members {
 public:
  explicit Members(Stream source) : source_(std::move(source)), member_(std::in_place, source_) {}

  size_t pull(char* bytes, size_t count) {
    constexpr size_t bytes_per_report = 4 << 20;
    source_.report();
    DecodingStep step;
    while (step.given == 0 && member_) {
      step = member_->decode(source_.peek(1), bytes, std::min(count, bytes_per_report));
      if (step.taken == 0 && step.given == 0 && !step.ends_member)
        fail("the file is cut short: its compressed data stops before its end");
      source_.consume(step.taken);
      if (step.ends_member) member_.reset();
      if (step.ends_member && Codec::begins(source_)) member_.emplace(source_);
    }
    return step.given;
  }

 private:
  Stream source_;
  std::optional<Codec> member_;
};

template <typename Codec>
Stream decompress_with(Stream source) {
  const uint64_t most_bytes = most_inflated(source.most_left(), Codec::most_ratio);
  return Stream(
      {std::bind_front(&Members<Codec>::pull, std::make_shared<Members<Codec>>(std::move(source))), most_bytes});
}

}  // namespace

bool is_compressed(Stream& stream) { return DeflateCodec::begins(stream) || Bzip2Codec::begins(stream); }

Stream decompress(Stream source) {
  if (Bzip2Codec::begins(source)) return decompress_with<Bzip2Codec>(std::move(source));
  return decompress_with<DeflateCodec>(std::move(source));
}

Stream open_stream(std::shared_ptr<const File> file, const Progress& progress) {
  Stream stream(std::move(file), progress);
  if (is_compressed(stream)) return decompress(std::move(stream));
  return stream;
}

Stream open_stream(const std::filesystem::path& path, const Progress& progress) {
  return open_stream(std::make_shared<const File>(path), progress);
}

std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress) {
  auto file = std::make_shared<const File>(path);
  Stream stream = open_stream(file, progress);
  if (stream.file()) return file;

  // In pages, since the size is not known, and one growing buffer would be copied.
  static constexpr size_t page_bytes = 1 << 18;
  const uint64_t limit = std::max(max_whole_bytes, most_inflated(file->size(), max_whole_ratio));
  const auto pages = std::make_shared<std::vector<LargeVector<char>>>();
  std::shared_ptr<ScratchFile> scratch;
  for (size_t got = page_bytes; got == page_bytes;) {
    got = stream.read_up_to(pages->emplace_back(page_bytes).data(), page_bytes);
    if (stream.position() > limit) fail("the file inflates to more than the limit of {} bytes; unpack it first", limit);
    if (stream.position() <= max_held_bytes) continue;
    if (!scratch) scratch = std::make_shared<ScratchFile>(std::max(stream.position(), file->size()));
    for (const auto& page : std::exchange(*pages, {}))
      scratch->append(page.data(), std::min(page_bytes, stream.position() - scratch->size()));
  }
  if (scratch) return std::make_shared<const File>(scratch->size(), std::bind_front(&ScratchFile::read_at, scratch));
  return std::make_shared<const File>(stream.position(), [pages](uint64_t offset, char* bytes, size_t count) {
    for (size_t part = 0; count > 0; offset += part, bytes += part, count -= part) {
      part = std::min(count, page_bytes - offset % page_bytes);
      std::copy_n(&(*pages)[offset / page_bytes][offset % page_bytes], part, bytes);
    }
  });
}

}  // namespace splinecast::io
