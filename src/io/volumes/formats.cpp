// The table of volume formats, and the choice among them.
#include <algorithm>

#include "base/text.h"
#include "base/words.h"
#include "io/streams/binary.h"
#include "io/volumes/dicom/series.h"
#include "io/volumes/format.h"
#include "io/volumes/hdf5/container.h"
#include "io/volumes/probe.h"
#include "io/volumes/raw.h"
#include "platform/locations.h"

namespace splinecast::io {

extern const Format chgcar_format, cif_format, cube_format, dicom_format, dx_format, elfcar_format, hdf5_format,
    imaris_format, locpot_format, metaimage_format, mgh_format, mrc_format, nifti_format, npy_format, nrrd_format,
    pdb_format, png_format, raw_format, tiff_format, vasp_format, vti_format, vtk_format, xsf_format, xyz_format,
    zarr_format;

namespace {

// Where two formats could claim a file, the earlier has it: a DICOM file may begin as a TIFF file does.
constexpr const Format* format_table[] = {
    &dicom_format,  &nifti_format,  &nrrd_format,      &npy_format,  &tiff_format, &png_format, &vtk_format,
    &vti_format,    &mrc_format,    &metaimage_format, &cube_format, &xsf_format,  &dx_format,  &chgcar_format,
    &locpot_format, &elfcar_format, &vasp_format,      &cif_format,  &pdb_format,  &xyz_format, &mgh_format,
    &hdf5_format,   &imaris_format, &zarr_format,      &raw_format};

const Format* first_format(const std::function<bool(const Format&)>& claims) {
  const auto* found = std::ranges::find_if(format_table, [&](const Format* format) { return claims(*format); });
  return found == std::end(format_table) ? nullptr : *found;
}

// By its name, or by one of its extensions.
const Format& named_format(const std::string& text) {
  std::string plain = lowercase(text);
  if (plain == "chg" || plain == "parchg") plain = "chgcar";
  const std::string extension = plain.starts_with('.') ? plain : "." + plain;
  const Format* format = first_format([&](const Format& known) {
    return known.name == plain || std::ranges::count(split_words(known.extensions), extension) > 0;
  });
  return format ? *format : *format_table[require_name(format_names(), text, "--format")];
}

const Format& folder_format(const std::filesystem::path& folder) {
  const auto paths = list_files(folder);
  const auto count = [&](const Format& format) {
    return std::ranges::count_if(paths, [&](const auto& path) { return has_extension(path, format.extensions); });
  };
  const Format& pictures = count(png_format) > count(tiff_format) ? png_format : tiff_format;
  return is_dicom_folder(folder, count(pictures)) ? dicom_format : pictures;
}

// Null for a file that nothing claims.
const Format* find_format(const std::filesystem::path& path, const ReadOptions& options) {
  if (!options.format.empty()) return &named_format(options.format);
  if (is_url(path.string()) || is_zarr_store(path)) return &zarr_format;
  std::error_code ignored;
  if (is_directory(path, ignored)) return has_extension(path, ".zarr") ? &zarr_format : &folder_format(path);
  if (File(path).size() == 0) fail("the file is empty");
  if (has_extension(path, raw_format.extensions)) return &raw_format;

  constexpr size_t head_bytes = 4096;
  Stream stream = open_stream(path);
  const std::string_view head = stream.peek(head_bytes).substr(0, head_bytes);
  const std::string name = plain_name(path);
  const Format* format =
      first_format([&](const Format& known) { return known.has_signature && known.has_signature(head); });
  if (format == &hdf5_format && hdf5::is_imaris(path)) format = &imaris_format;
  if (!format && options.dims && name.ends_with(".img")) format = &raw_format;
  if (!format) format = first_format([&](const Format& known) { return has_extension(path, known.extensions); });
  if (!format && options.dims) format = &raw_format;
  if (!format)
    format = first_format([&](const Format& known) { return known.resembles && known.resembles(name, head); });
  return format;
}

}  // namespace

const Format& identify(const std::filesystem::path& path, const ReadOptions& options) {
  if (const Format* format = find_format(path, options)) return *format;

  fail("not a known kind of volume; --format names one of {}, and raw samples need --dims and --type",
       joined(format_names(), ", "));
}

}  // namespace splinecast::io

namespace splinecast {

std::vector<std::string_view> format_names() {
  std::vector<std::string_view> names;
  for (const io::Format* format : io::format_table) names.push_back(format->name);
  return names;
}

std::vector<std::string_view> sample_type_names() {
  const Names names = names_of(ScalarType{});
  return {names.begin(), names.end()};
}

bool has_volume_name(const std::filesystem::path& path) {
  const std::string name = io::plain_name(path);
  return name == "dicomdir" || io::first_format([&](const io::Format& format) {
           return io::has_extension(path, format.extensions) || (format.resembles && format.resembles(name, ""));
         });
}

std::optional<RawGuess> guess_raw(const std::string& input, const ReadOptions& options) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(input, ignored)) return std::nullopt;
  return io::with_context(printable(input), [&]() -> std::optional<RawGuess> {
    const io::Format* format = io::find_format(input, options);
    return format && format != &io::raw_format ? std::nullopt : std::optional(io::guess_raw_layout(input, options));
  });
}

std::vector<Series> list_series(const std::string& input, const ReadOptions& options, const Progress& progress) {
  std::vector<Series> summaries;
  std::error_code ignored;
  if (!std::filesystem::exists(input, ignored)) return summaries;
  io::with_context(printable(input), [&] {
    if (!io::names_dicom_folder(input) || io::find_format(input, options) != &io::dicom_format) return;
    for (const io::DicomSeries& series : io::find_dicom_series({input, options, progress}))
      summaries.push_back(series.summary);
  });
  return summaries;
}

}  // namespace splinecast
