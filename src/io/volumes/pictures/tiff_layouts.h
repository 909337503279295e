// How the programs that write TIFF stacks say what the pages are.
#pragma once

#include "io/volumes/fields.h"
#include "io/volumes/pictures/tiff_file.h"

namespace splinecast::io {

// An open file, and the stack that is being made of it.
struct TiffStack : PictureStack {
  TiffFile& file;
  TiffTags tags;
  std::vector<TiffPage> pages;

  // Makes the pages the pictures, and refuses a count that the axes contradict.
  void use_pages();
  // The same for a file that may have one directory, and its other pictures after the first.
  void use_contiguous_pages();
};

// Each returns false, and changes nothing, for a file that is not its program's. Otherwise it sets the stack's axes,
// pictures and matrix. All but the first take the pages without thumbnails.
bool lay_out_ome(TiffStack& stack, const Request& request);
bool lay_out_imagej(TiffStack& stack);
bool lay_out_metamorph(TiffStack& stack);
bool lay_out_scanimage(TiffStack& stack);
bool lay_out_lsm(TiffStack& stack);
bool lay_out_fluoview(TiffStack& stack);

// From lines of `key = value`.
Fields fields_of_lines(std::string_view text);

}  // namespace splinecast::io
