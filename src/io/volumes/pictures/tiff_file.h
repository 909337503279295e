// The pages of one TIFF file, through libtiff.
#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "io/streams/binary.h"
#include "platform/file.h"

namespace splinecast::io {

bool has_tiff_signature(std::string_view head);

struct PageShape {
  int64_t width = 0;
  int64_t height = 0;
  int channels = 1;
  int bits = 8;
  int sample_format = 1;  // TIFF's code

  bool operator==(const PageShape&) const = default;
  // Refuses what cannot be read. Sizes such as 1 or 12 bits widen to the next type.
  ScalarType type() const;
  std::string text() const;
};

class TiffFile {
 public:
  struct Page {
    uint64_t directory = 0;  // offset
    PageShape shape;
    bool thumbnail = false;  // marked so by the file
  };

  // Reads all directories, and refuses a file that lacks any part of a page.
  TiffFile(const std::filesystem::path& path, const Progress& progress);
  TiffFile(const TiffFile&) = delete;
  ~TiffFile();

  const std::vector<Page>& pages() const { return pages_; }
  // These are the first page's.
  const std::string& description() const { return description_; }
  glm::dvec2 resolution() const { return resolution_; }  // pixels per unit; 0 where absent

  void read(const Page& page, int channel, float* samples);
  // A large stack may have one directory, and its other images after the first. This lists them as pages.
  void add_contiguous_pages(int64_t total);

 private:
  struct Handle;
  Page describe_page();
  void check(bool ok) const;
  void read_contiguous(const Page& page, int channel, float* samples) const;

  std::unique_ptr<Handle> handle_;
  std::vector<Page> pages_;
  std::string description_;
  glm::dvec2 resolution_{0};
  bool contiguous_ = false;  // then a page's `directory` is the offset of its samples
};

}  // namespace splinecast::io
