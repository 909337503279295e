// What a volume file may ask for. docs/limits.md lists these.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace splinecast::io {

constexpr int64_t max_axis_samples = 1 << 20;
constexpr int64_t max_frames = 1 << 20;
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr uint64_t max_stored_values = 1 << 20;  // a few bytes of bzip2 can honestly hold gigabytes
constexpr size_t max_files = 1 << 10;
constexpr size_t max_chunk_bytes = 1 << 20;
constexpr uint64_t max_chunked_voxels = 1 << 20;
#else
constexpr size_t max_files = 1 << 20;
constexpr uint64_t max_stored_values = uint64_t{1} << 40;   // all frames together
constexpr size_t max_chunk_bytes = 1 << 30;                 // once it is decoded
constexpr uint64_t max_chunked_voxels = uint64_t{1} << 54;  // in a frame of a store, which may be sparse
#endif
constexpr int64_t max_atoms = 1 << 20;
constexpr int64_t max_species = 1 << 10;

constexpr int max_folder_depth = 6;
constexpr size_t max_zarr_nodes = 1 << 14;  // the groups and arrays that are looked at
constexpr size_t max_shard_table_bytes = 64 << 20;

constexpr size_t max_line_bytes = 1 << 20;
constexpr size_t max_header_bytes = 16 << 20;
constexpr size_t max_header_fields = 1 << 18;
constexpr size_t max_hdf5_objects = 1 << 14;  // that are looked at, where none is named
constexpr size_t max_xml_tags = 1 << 20;
constexpr size_t max_cif_values = 32 << 20;
constexpr size_t max_word_bytes = 256;

// The most that each method can shrink data by.
constexpr uint64_t max_deflate_ratio = 1032;
constexpr uint64_t max_bzip2_ratio = 2'000'000;
constexpr uint64_t max_image_ratio = 40'000;  // the codecs within TIFF and DICOM
constexpr uint64_t most_inflated(uint64_t bytes, uint64_t ratio) {
  return std::min(bytes, UINT64_MAX / 2 / ratio) * ratio;
}
// A compressed TIFF, DICOM or .vti file may inflate to this size, or by this ratio if that is more.
constexpr uint64_t max_whole_bytes = 128 << 20;
constexpr uint64_t max_whole_ratio = 100;
// More than this of a compressed file is unpacked to disk, where parts of it are read.
constexpr uint64_t max_held_bytes = 64 << 20;
// What a compressed stream may hold after the last sample.
constexpr uint64_t max_surplus_bytes = 16 << 20;

}  // namespace splinecast::io
