// Volumes made of pictures: a TIFF file's pages, OME's sets of files, and folders of slices.
#pragma once

#include "io/volumes/format.h"
#include "io/volumes/pictures/tiff_file.h"

namespace splinecast::io {

constexpr std::string_view tiff_extensions = ".tif .tiff .btf .tf2 .tf8";

struct SliceFormat {
  std::string_view extensions;
  FloatFrame (*read)(const Request&);
};

FloatFrame read_slice_folder(const Request& request, const SliceFormat& format);

bool is_ome(const TiffFile& file);
bool ome_spans_files(const std::filesystem::path& path, const TiffFile& file);
FloatFrame read_ome(const Request& request, TiffFile& file);

}  // namespace splinecast::io
