// The images within one DICOM file, and where each lies in space, in time and among the components.
#pragma once

#include "io/volumes/dicom/dataset.h"
#include "io/volumes/dicom/file.h"

namespace splinecast::io {

// Gives the header an image for each of the file's frames. Returns the attributes of the first.
DicomFrame describe_dicom_frames(DcmDataset& data, int frames, DicomHeader& header);

// Where the header's one image is a Siemens mosaic or a UIH grid, replaces it by its tiles.
void split_dicom_mosaic(DcmDataset& data, DicomHeader& header);

// The mapping to real-world values, where it stands in for a rescale; else null.
DcmItem* real_world_mapping(const DicomFrame& frame);

}  // namespace splinecast::io
