// The images of a DICOM series, arranged in frames on one even grid.
#pragma once

#include "io/volumes/dicom/file.h"

namespace splinecast::io {

struct DicomSlice {
  const DicomHeader* file = nullptr;
  const DicomImage* image = nullptr;
  glm::dvec3 position{0};
  double height = 0;  // along the normal
  int plane = 0;      // counts the heights, and in a segmentation also those that were left out
  DicomKeys keys;     // the image's, less what tells no images apart
};

struct DicomStack {
  // The slices of each frame, colours apart, by rising plane. A segmentation's plane has any number of them.
  std::vector<std::vector<DicomSlice>> frames;
  // Where the gaps between the planes are uneven, their heights: the grid is resampled from them. Else empty.
  std::vector<double> uneven_heights;
};

// Sets the dims, matrix, space and axes of `info`, and adds to its warnings. The stack points into `files`.
DicomStack stack_dicom_images(const std::vector<DicomHeader>& files, GridInfo& info);

// The images at each position, from the lowest.
using DicomPositions = std::vector<std::vector<DicomSlice>>;

// Puts the images at each position in the order of the frames, and returns the axes of those, fastest first.
std::vector<FrameAxis> order_dicom_frames(DicomPositions& positions);

}  // namespace splinecast::io
