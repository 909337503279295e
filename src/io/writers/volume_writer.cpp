#include "io/writers/volume_writer.h"

#include <cmath>

#include "base/text.h"
#include "io/volumes/format.h"

namespace splinecast::io {
namespace {

// The type that the values came in, if it is narrower than a float and still holds them exactly.
ScalarType written_type(const Volume& volume, int frames) {
  constexpr std::tuple<ScalarType, float, float> narrow[] = {
      {ScalarType::uint8, 0, 255}, {ScalarType::int16, -32768, 32767}, {ScalarType::uint16, 0, 65535}};
  for (const auto& [type, low, high] : narrow) {
    if (frames > 1 || name(type) != volume.stored_type_name() || volume.statistics.min < low ||
        volume.statistics.max > high)
      continue;
    if (volume.statistics.non_finite > 0) continue;
    if (std::ranges::all_of(volume.floats(),
                            [](float sample) { return sample == static_cast<float>(static_cast<int>(sample)); }))
      return type;
  }
  return ScalarType::float32;
}

template <typename T>
void write_samples_as(std::span<const float> samples, OutputFile& file) {
  const std::vector<T> values(samples.begin(), samples.end());
  file.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

}  // namespace

OutputFormat output_format(const std::filesystem::path& path) {
  constexpr std::string_view extensions[] = {".nrrd", ".nii", ".npy", ".cube .cub"};
  for (size_t i = 0; i < std::size(extensions); ++i) {
    if (has_extension(path, extensions[i]) && lowercase(path.extension().string()) != ".bz2")
      return static_cast<OutputFormat>(i);
  }
  fail_usage("{}: the name must end in .nrrd, .nii, .npy or .cube, which .gz may follow", printable(path.string()));
}

VolumeWriter::VolumeWriter(const std::filesystem::path& path, const Volume& first, int frames, const Progress& progress)
    : format_(output_format(path)), file_(path), type_(written_type(first, frames)) {
  const WrittenHeader header = format_ == OutputFormat::nrrd    ? nrrd_header_for(first, type_, frames)
                               : format_ == OutputFormat::nifti ? nifti_header_for(first, type_, frames)
                               : format_ == OutputFormat::npy   ? npy_header_for(first, type_, frames)
                                                                : cube_header_for(first);
  warnings_ = header.warnings;
  if (first.periodic && format_ != OutputFormat::nrrd)
    warnings_.emplace_back("the format cannot say that the grid is periodic; read it with --edge periodic");
  file_.write(header.bytes);
  format_ == OutputFormat::cube ? write_cube_samples(first, file_, progress) : add_frame(first.floats(), progress);
}

void VolumeWriter::add_frame(std::span<const float> samples, const Progress& progress) {
  constexpr size_t block = 1 << 18;
  const auto write = type_ == ScalarType::uint8    ? write_samples_as<uint8_t>
                     : type_ == ScalarType::int16  ? write_samples_as<int16_t>
                     : type_ == ScalarType::uint16 ? write_samples_as<uint16_t>
                                                   : write_samples_as<float>;
  for (size_t first = 0; first < samples.size(); first += block) {
    progress(static_cast<double>(first) / static_cast<double>(samples.size()));
    write(samples.subspan(first, std::min(block, samples.size() - first)), file_);
  }
}

}  // namespace splinecast::io
