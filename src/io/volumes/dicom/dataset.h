// DCMTK's data sets, and their attributes as plain values.
#pragma once

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>

#include <filesystem>
#include <string>
#include <vector>

namespace splinecast::io {

// Large values stay on disk until they are asked for, unless the file is compressed as a whole. Returns the size of the
// file, after inflation. On failure `file` keeps what came before the fault.
uint64_t load_dicom(const std::filesystem::path& path, DcmFileFormat& file);

// With `deep`, the item's sequences are searched too. `item` may be null. Values stand between backslashes.
std::string dicom_text(DcmItem* item, const DcmTagKey& tag, bool deep = false);
// A name or description, as printable UTF-8.
std::string dicom_label(DcmDataset& data, const DcmTagKey& tag);
// These refuse text that is no number.
std::vector<double> dicom_numbers(DcmItem* item, const DcmTagKey& tag, bool deep = false);
double dicom_number(DcmItem* item, const DcmTagKey& tag, double absent);
// Of an attribute that points to others.
std::vector<DcmTagKey> dicom_pointers(DcmItem* item, const DcmTagKey& tag);
std::vector<DcmItem*> dicom_items(DcmItem* item, const DcmTagKey& sequence);

// The attributes of one frame: from its own functional groups, the shared ones, or the data set.
struct DicomFrame {
  DcmDataset& data;
  DcmItem* own = nullptr;
  DcmItem* shared = nullptr;

  std::string text(const DcmTagKey& tag) const;
  // Empty where there are none. Refuses fewer than `count`.
  std::vector<double> numbers(const DcmTagKey& tag, size_t count) const;
  double number(const DcmTagKey& tag, double absent) const;
  // For attributes that only order or name images, which anonymisers may have spoilt: empty unless all are numbers.
  std::vector<double> hints(const DcmTagKey& tag) const;
  // The first number of the first of `tags` that has any; else 0.
  double hint(std::initializer_list<DcmTagKey> tags) const;
  // The first item of a sequence; null if there is none.
  DcmItem* item(const DcmTagKey& sequence) const;
};

}  // namespace splinecast::io
