// DCMTK's data sets, and their attributes as plain values.
#pragma once

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcpixseq.h>

#include <filesystem>
#include <string>
#include <vector>

#include "io/streams/binary.h"

namespace splinecast::io {

// Large values stay on disk until they are asked for. Returns the size of the file, after inflation.
// On failure `file` keeps what came before the fault.
uint64_t load_dicom(const std::filesystem::path& path, DcmFileFormat& file);

// With `deep`, the item's sequences are searched too. `item` may be null.
std::string dicom_text(DcmItem* item, const DcmTagKey& tag, bool deep = false);
std::vector<double> dicom_numbers(DcmItem* item, const DcmTagKey& tag, bool deep = false);
double dicom_number(DcmItem* item, const DcmTagKey& tag, double absent);
std::vector<DcmItem*> dicom_items(DcmItem* item, const DcmTagKey& sequence);

bool is_jpeg2000(const DcmXfer& syntax);
// Of a syntax with compressed pixels.
bool can_decode(const DcmXfer& syntax);

// How the pixels are stored.
struct DicomPixels {
  int columns = 0;
  int rows = 0;
  int frames = 1;
  int channels = 1;
  int bits_stored = 0;
  int high_bit = 0;
  ScalarType type = ScalarType::uint16;
  DcmElement* element = nullptr;
  DcmPixelSequence* fragments = nullptr;  // null where the pixels are not compressed

  size_t frame_bytes() const { return width_of(type) * columns * rows * channels; }
};

// Refuses a description that the pixel data, or a file of `file_bytes`, cannot fill.
DicomPixels describe_dicom_pixels(DcmDataset& data, uint64_t file_bytes);

}  // namespace splinecast::io
