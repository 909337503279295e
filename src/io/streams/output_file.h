#pragma once

#include <memory>

#include "platform/atomic_file.h"

struct z_stream_s;

namespace splinecast::io {

// An AtomicFile that is compressed if its name ends in `.gz`.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();

  void write(std::string_view bytes);
  // What is written from now on is one gzip stream.
  void compress_from_here();
  void commit();

 private:
  void compress(std::string_view bytes, bool last);

  AtomicFile file_;
  std::unique_ptr<z_stream_s> gzip_;
};

}  // namespace splinecast::io
