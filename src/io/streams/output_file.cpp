#include "io/streams/output_file.h"

#include <zlib.h>

#include <string>

#include "base/text.h"

namespace splinecast::io {

OutputFile::OutputFile(const std::filesystem::path& path) : file_(path) {
  if (lowercase(path.extension().string()) == ".gz") compress_from_here();
}

void OutputFile::compress_from_here() {
  gzip_ = std::make_unique<z_stream>();
  constexpr int with_gzip_header = MAX_WBITS + 16;
  if (deflateInit2(gzip_.get(), Z_BEST_SPEED, Z_DEFLATED, with_gzip_header, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
}

OutputFile::~OutputFile() {
  if (gzip_) deflateEnd(gzip_.get());
}

void OutputFile::write(std::string_view bytes) { gzip_ ? compress(bytes, false) : file_.write(bytes); }

void OutputFile::commit() {
  if (gzip_) compress("", true);
  file_.commit();
}

void OutputFile::compress(std::string_view bytes, bool last) {
  std::string block(1 << 16, '\0');
  gzip_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  gzip_->avail_in = bytes.size();
  do {
    gzip_->next_out = reinterpret_cast<Bytef*>(block.data());
    gzip_->avail_out = block.size();
    deflate(gzip_.get(), last ? Z_FINISH : Z_NO_FLUSH);
    file_.write({block.data(), block.size() - gzip_->avail_out});
  } while (gzip_->avail_out == 0);
}

}  // namespace splinecast::io
