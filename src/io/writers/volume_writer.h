#pragma once

#include <memory>
#include <span>

#include "base/progress.h"
#include "data/volume.h"
#include "io/streams/binary.h"
#include "io/streams/output_file.h"

namespace splinecast::io {

enum class OutputFormat { nrrd, nifti, npy, cube };

// By the name's extension, which `.gz` may follow. Fails as wrong usage.
OutputFormat output_format(const std::filesystem::path& path);

// Writes frames that share one grid. The file appears whole, at `commit`, or not at all.
class VolumeWriter {
 public:
  // `first` gives the grid and the first frame. A cube holds one frame.
  VolumeWriter(const std::filesystem::path& path, const Volume& first, int frames, const Progress& progress = {});

  void add_frame(std::span<const float> samples, const Progress& progress = {});
  void commit() { file_.commit(); }

  ScalarType type() const { return type_; }
  // What the format cannot hold.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  OutputFormat format_;
  OutputFile file_;
  ScalarType type_;
  std::vector<std::string> warnings_;
};

// Each format's own part, in formats/NAME_output.cpp.
struct WrittenHeader {
  std::string bytes;
  std::vector<std::string> warnings;
};
WrittenHeader nrrd_header_for(const Volume& volume, ScalarType type, int frames);
WrittenHeader nifti_header_for(const Volume& volume, ScalarType type, int frames);
WrittenHeader npy_header_for(const Volume& volume, ScalarType type, int frames);
WrittenHeader cube_header_for(const Volume& volume);
void write_cube_samples(const Volume& volume, OutputFile& file, const Progress& progress);

}  // namespace splinecast::io
