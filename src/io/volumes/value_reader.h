// The values of an array in their stored order, whether they are plain, compressed or text, in one file or many.
#pragma once

#include <atomic>

#include "data/grid_info.h"
#include "io/streams/text_reader.h"
#include "io/volumes/stored_box.h"

namespace splinecast::io {

// Where the values lie, and how they are written.
struct StoredValues {
  // A stream at the first value of a part. It may be asked for again, and by several threads if there are several
  // parts.
  std::function<Stream(size_t part)> open;
  // For errors. Each part holds an equal share of the values. With no names there is one part.
  std::vector<std::string> part_names;
  std::endian order = std::endian::little;
  std::optional<size_t> first_line;  // set where the values are text
  bool commas = false;               // they separate numbers as blanks do
  // Judges what follows a part's last value, and may add warnings. Without it, anything there gives one.
  std::function<void(Stream&, std::vector<std::string>&)> check_rest;
};

// For StoredValues::open: the file's content, decompressed, from `offset` on.
std::function<Stream(size_t)> content_from(std::shared_ptr<const File> file, uint64_t offset);

class ValueReader {
 public:
  // Refuses at once data that is too short for `count` values of `info.type`. Warnings go to `info`, now and later.
  ValueReader(StoredValues stored, uint64_t count, GridInfo& info);

  // Whether any value can be read without those before it. Threads may then read at once.
  bool has_random_access() const { return random_access_; }
  // How many values have been read, or decoded on the way to others.
  uint64_t work_done() const { return work_done_; }
  // In this machine's byte order. Without random access, going back starts the decoding again.
  void read(const StoredBox& box, char* out, const Progress& progress);
  // Decodes to the end unless that has been done, so that a cut or a wrong checksum is noticed.
  void validate_rest(const Progress& progress);

 private:
  struct Part {
    Stream stream;
    std::optional<TextReader> text;
  };

  // Of a part with random access.
  struct Place {
    uint64_t offset = 0;
    FileVersion version;
  };

  template <typename Work>
  void in_part(size_t index, const Work& work) const;
  void open_part(size_t index);
  void check_end();
  void count_work(uint64_t count, uint64_t end, const Progress& progress);
  void read_in_place(const StoredBox& box, char* out, const Progress& progress);
  void decode(uint64_t first, size_t count, char* out, const Progress& progress);
  void decode_from_part(size_t count, char* out);
  void advance(uint64_t count, char* out, const Progress& progress);

  StoredValues stored_;
  GridInfo& info_;
  uint64_t count_;
  uint64_t share_;  // values in each part
  size_t width_;
  bool random_access_ = true;
  bool validated_ = false;
  std::unique_ptr<Part> part_;  // the one that `position_` lies in, or null
  uint64_t position_ = 0;       // of the next value
  std::atomic<uint64_t> work_done_ = 0;
  std::vector<Place> places_;
  std::shared_ptr<const File> only_file_;  // with random access to one part; many files are not all kept open
};

}  // namespace splinecast::io
