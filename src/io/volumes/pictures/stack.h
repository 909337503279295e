// Volumes made of pictures: a TIFF file's pages, OME's sets of files, and folders of slices.
#pragma once

#include "io/volumes/format.h"

namespace splinecast::io {

struct PictureShape {
  int64_t width = 0;
  int64_t height = 0;
  int channels = 1;
  int bits = 8;
  ScalarType type = ScalarType::uint8;  // sizes such as 1 or 12 bits widen to the next type

  bool operator==(const PictureShape&) const = default;
  std::string text() const;
};

struct Picture {
  int file = -1;           // among the stack's `info.files`; -1 where the picture is missing
  uint64_t directory = 0;  // the offset of a TIFF page
  int64_t later = 0;       // counts the pictures that follow the page's own samples, with no directory of their own
  Scale scale;
};

// Decodes the pictures of one file.
class PictureDecoder {
 public:
  PictureDecoder() = default;
  PictureDecoder(const PictureDecoder&) = delete;
  PictureDecoder& operator=(const PictureDecoder&) = delete;
  virtual ~PictureDecoder() = default;

  // Fills `samples` with one channel of the region's rows and columns. Refuses a picture of another shape.
  virtual void read(const Picture& picture, const PictureShape& shape, int channel, const Region& region,
                    char* samples) = 0;
};

// One way in which pictures follow each other.
struct StackAxis {
  char letter = 'Z';  // Z for slices, T for times, C for channels; any other for components
  int64_t count = 1;
  std::vector<std::string> names;
  double step = 0;     // in seconds, between times
  int64_t stride = 0;  // in pictures
  std::vector<glm::dvec3> colours;
};

struct PictureStack {
  GridInfo info{.unit = "voxel"};  // but for the dims, axes, type and scale
  PictureShape shape;
  std::vector<std::string> channel_names;  // of those within each picture
  std::vector<StackAxis> axes;             // in the order of the frames, fastest first; at most one is Z
  std::vector<Picture> pictures;
  std::shared_ptr<const File> content;  // of the first file, if it has been opened with `open_whole`
  bool places_other_files = false;      // its metadata says how it fits together with them

  // Adds an axis along which the pictures change more slowly than along those before it. Refuses one past the limits.
  void add_axis(StackAxis axis);
  // The product of the axes' counts.
  int64_t picture_count() const;
  int64_t slices() const;
};

struct PictureFormat {
  std::string_view extensions;
  PictureStack (*describe)(const Request& request);
  std::unique_ptr<PictureDecoder> (*open_decoder)(std::shared_ptr<const File> content);
};

constexpr std::string_view unknown_slice_step =
    "the step between slices is not stated; 1 is used, and --spacing overrides it";

// Of a file or a folder.
std::unique_ptr<VolumeSource> open_pictures(const Request& request, const PictureFormat& format);
PictureStack describe_picture_folder(const Request& request, const PictureFormat& format);

}  // namespace splinecast::io
