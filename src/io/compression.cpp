#include "io/compression.h"

#include <bzlib.h>
#include <zlib.h>

#include <algorithm>

#include "base/error.h"
#include "base/platform.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/scalar_type.h"

namespace splinecast::io {
namespace {

bool is_bzip2(std::string_view head) {
  return head.starts_with("BZh") && head.size() >= 5 && is_digit(head[3]) && (head[4] == '1' || head[4] == '\x17');
}

struct DecoderStep {
  size_t taken = 0;
  size_t given = 0;
  bool ended = false;
};

struct Inflater : z_stream {
  Inflater() : z_stream{} {
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    if (inflateInit2(this, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  ~Inflater() { inflateEnd(this); }

  DecoderStep step(std::string_view input, char* output, size_t room) {
    next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    avail_in = input.size();
    next_out = reinterpret_cast<Bytef*>(output);
    avail_out = room;
    const int status = inflate(this, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail("the compressed data is damaged: {}", msg ? msg : zError(status));
    }
    return {input.size() - avail_in, room - avail_out, status == Z_STREAM_END};
  }
};

struct Bunzipper : bz_stream {
  Bunzipper() : bz_stream{} {
    if (BZ2_bzDecompressInit(this, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bunzipper(const Bunzipper&) = delete;
  ~Bunzipper() { BZ2_bzDecompressEnd(this); }

  DecoderStep step(std::string_view input, char* output, size_t room) {
    next_in = const_cast<char*>(input.data());
    avail_in = input.size();
    next_out = output;
    avail_out = room;
    const int status = BZ2_bzDecompress(this);
    if (status != BZ_OK && status != BZ_STREAM_END) fail("the compressed data is damaged: bzip2 error {}", status);
    return {input.size() - avail_in, room - avail_out, status == BZ_STREAM_END};
  }
};

// A gzip file ends in its content's length, modulo 2^32. Other methods give only their ratio to judge by.
bool looks_whole(Stream source, uint64_t length) {
  if (!source.peek(2).starts_with("\x1f\x8b")) return length / max_deflate_ratio <= source.most_left();
  char trailer[4] = {};
  source.file()->read_at(source.file()->size() - sizeof(trailer), trailer, sizeof(trailer));
  return load<uint32_t>(trailer, std::endian::little) == static_cast<uint32_t>(length);
}

template <typename Decoder>
Stream decoded_stream(Stream source, uint64_t ratio) {
  std::function<void(uint64_t)> rehearse;
  if (source.file()) {
    rehearse = [source](uint64_t length) {
      if (!looks_whole(source, length)) decompress(source).skip(length);
    };
  }
  const uint64_t most_bytes = std::min(source.most_left(), UINT64_MAX / 2 / ratio) * ratio;
  auto pull = [source = std::move(source), decoder = std::make_shared<Decoder>()](char* bytes, size_t count) mutable {
    constexpr size_t longest_step = 1 << 22;
    source.report();
    DecoderStep step;
    while (decoder && step.given == 0) {
      step = decoder->step(source.peek(1), bytes, std::min(count, longest_step));
      source.consume(step.taken);
      if (step.ended) {
        decoder = is_compressed(source.peek(5)) ? std::make_shared<Decoder>() : nullptr;
      } else if (step.taken == 0 && step.given == 0) {
        fail("the file is cut short: its compressed data stops before its end");
      }
    }
    return step.given;
  };
  return {std::move(pull), most_bytes, std::move(rehearse)};
}

}  // namespace

bool is_compressed(std::string_view head) { return head.starts_with("\x1f\x8b\x08") || is_bzip2(head); }

Stream decompress(Stream source) {
  if (is_bzip2(source.peek(5))) return decoded_stream<Bunzipper>(std::move(source), max_bzip2_ratio);
  return decoded_stream<Inflater>(std::move(source), max_deflate_ratio);
}

Stream open_stream(const std::filesystem::path& path, const Progress& progress) {
  Stream stream(path, progress);
  if (is_compressed(stream.peek(5))) return decompress(std::move(stream));
  return stream;
}

std::shared_ptr<const File> open_whole(const std::filesystem::path& path, const Progress& progress) {
  auto file = std::make_shared<const File>(path);
  Stream stream(file);
  if (!is_compressed(stream.peek(5))) return file;
  stream = decompress(Stream(file, progress));
  const uint64_t limit =
      std::min(std::max(max_whole_bytes, file->size() * max_whole_ratio), physical_memory_bytes() / 2);
  // Sized by a first pass, which keeps nothing.
  const uint64_t size = stream.drain(limit);
  if (size > limit) fail("it inflates past the limit of {} bytes for this format; decompress it first", limit);
  return File::in_memory(decompress(Stream(file, progress.part(1, 1))).read(size));
}

std::string plain_name(const std::filesystem::path& path) {
  std::string name = lowercase(path.filename().string());
  if (name.ends_with(".gz") || name.ends_with(".bz2")) name.erase(name.rfind('.'));
  return name;
}

}  // namespace splinecast::io
