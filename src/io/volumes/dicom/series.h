// Finding the DICOM series of a folder, and choosing one.
#pragma once

#include "io/volumes/dicom/file.h"
#include "io/volumes/format.h"
#include "io/volumes/probe.h"

namespace splinecast::io {

struct DicomSeries {
  Series summary;
  std::vector<DicomHeader> files;
  std::vector<std::string> warnings;
};

// Whether the path is a folder, or the DICOMDIR that stands for one.
bool names_dicom_folder(const std::filesystem::path& path);
// For a folder that also holds this many TIFF or PNG files: whether its DICOM files are the volume.
bool is_dicom_folder(const std::filesystem::path& folder, size_t pictures);

// Of a folder and those within it; or of a file's folder, where only its own series counts unless another is asked for.
std::vector<DicomSeries> find_dicom_series(const Request& request);
// Refuses, with a listing, to guess among several.
DicomSeries choose_dicom_series(std::vector<DicomSeries> all, const std::string& wanted);

}  // namespace splinecast::io
