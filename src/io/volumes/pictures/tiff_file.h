// One TIFF file, through libtiff.
#pragma once

#include <glm/ext/vector_int2_sized.hpp>
#include <glm/vec2.hpp>

#include "io/volumes/pictures/stack.h"
#include "platform/file.h"

namespace splinecast::io {

bool has_tiff_signature(std::string_view head);

struct TiffPage {
  uint64_t directory = 0;  // offset
  PictureShape shape;
  bool thumbnail = false;  // marked so by the file
};

// What the first page says of the whole file.
struct TiffTags {
  std::string description;
  std::string software;
  std::string no_data;       // GDAL's
  glm::dvec2 resolution{0};  // pixels per unit; 0 where absent
  int orientation = 1;       // TIFF's code
  bool is_colour = false;
  bool white_is_zero = false;
  std::vector<glm::dvec3> channel_colours;  // ImageJ's
};

class TiffFile : public PictureDecoder {
 public:
  // Reads no directory yet.
  explicit TiffFile(std::shared_ptr<const File> content);
  ~TiffFile() override;

  TiffTags read_tags();
  // Reads all directories, and refuses a file that lacks any part of a page.
  std::vector<TiffPage> read_pages(const Progress& progress = {});
  // Refuses a file in which `count` uncompressed pictures do not lie one after another from the page's samples on.
  void require_contiguous(const TiffPage& page, int64_t count);
  // What is decoded as one in a page: a tile, a strip, or a row if it is not compressed.
  glm::ivec2 chunk(uint64_t directory);

  // The bytes of a maker's tag of the first page, each of whose values takes `width` bytes, whatever type it claims.
  // Empty where there is none. Only classic little-endian files are known to have such tags.
  std::string private_tag(uint16_t tag, size_t width) const;
  // Refuses bytes past the end.
  std::string bytes_at(uint64_t offset, uint64_t count) const;

  void read(const Picture& picture, const PictureShape& shape, int channel, const Region& region,
            char* samples) override;

 private:
  struct Handle;
  void check(bool ok) const;
  void go_to(uint64_t directory);
  PictureShape page_shape() const;
  void require_samples(const PictureShape& shape, size_t number) const;
  bool is_plain() const;
  glm::i64vec2 tile_size() const;
  void read_plain(int64_t later, const PictureShape& shape, int channel, const Region& region, char* samples);

  std::unique_ptr<Handle> handle_;
  uint64_t first_directory_ = 0;
};

}  // namespace splinecast::io
