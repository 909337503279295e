// The pixels of one DICOM file.
#pragma once

#include <dcmtk/dcmdata/dcfcache.h>
#include <dcmtk/dcmdata/dcpixseq.h>

#include "io/volumes/dicom/dataset.h"
#include "io/volumes/dicom/file.h"
#include "platform/large_vector.h"

namespace splinecast::io {

// How the pixels are stored.
struct DicomPixels {
  int columns = 0;
  int rows = 0;
  int frames = 1;
  int channels = 1;
  int bits = 0;  // allocated to each sample
  int bits_stored = 0;
  int high_bit = 0;
  ScalarType type = ScalarType::uint16;  // single bits widen to bytes
  DcmElement* element = nullptr;
  DcmPixelSequence* fragments = nullptr;  // null where the pixels are not compressed

  size_t count() const { return size_t{1} * columns * rows * channels; }  // of a frame's samples
};

// Refuses a compression that cannot be decoded, by its name. The data set may have failed to load because of it.
void check_dicom_compression(DcmFileFormat& file);
// Refuses a description that the pixel data, or a file of `file_bytes`, cannot fill.
DicomPixels describe_dicom_pixels(DcmDataset& data, uint64_t file_bytes);

// Decodes frames in any order. It keeps the file's attributes, but does not hold the file open.
class DicomDecoder {
 public:
  // Refuses a file that is no longer the one that `header` describes.
  DicomDecoder(const std::filesystem::path& path, const DicomHeader& header);

  int columns() const { return pixels_.columns; }
  // One channel of a frame, as stored numbers in this machine's byte order. `cache` holds the file open between calls.
  LargeVector<char> read(int frame, int channel, DcmFileCache& cache);

 private:
  void copy(int frame, char* bytes, DcmFileCache& cache) const;
  void decompress(int frame, LargeVector<char>& bytes, DcmFileCache& cache);
  std::string jpeg2000_data(int frame, Uint32& fragment, DcmFileCache& cache) const;

  DcmFileFormat file_;
  DicomPixels pixels_;
  DcmXfer syntax_;
  std::vector<Uint32> starts_;  // the first fragment of each frame; 0 where it is not yet known
};

}  // namespace splinecast::io
