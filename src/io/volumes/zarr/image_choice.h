// Which of a store's images is read.
#pragma once

#include "io/volumes/zarr/metadata.h"

namespace splinecast::io::zarr {

// An array, or a group with one of its OME-Zarr `multiscales`.
struct Image {
  const Node* node = nullptr;
  const Json* multiscale = nullptr;
};

// `series` is a path in the store, a number from 1 or a name; empty for the first image. Adds a warning that names the
// others.
Image choose_image(Hierarchy& nodes, const std::string& series, std::vector<std::string>& warnings);

}  // namespace splinecast::io::zarr
