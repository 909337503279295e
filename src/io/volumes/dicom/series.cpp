#include "io/volumes/dicom/series.h"

#include <map>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

[[noreturn]] void refuse_damaged(const DicomHeader& file) {
  fail("{}: {}", excerpt(file.path.filename().string()), file.damage);
}

std::vector<DicomHeader> scan_dicom_folder(const std::filesystem::path& folder, int depth, const Progress& progress) {
  const auto paths = list_files(folder, depth);
  std::vector<DicomHeader> files(paths.size());
  parallel_steps(paths.size(), progress, [&](size_t i) {
    if (plain_name(paths[i]) == "dicomdir") return;
    if (has_extension(paths[i], ".dcm .ima") || is_dicom_file(paths[i])) files[i] = read_dicom_header(paths[i]);
  });
  std::erase_if(files, [](const DicomHeader& file) { return file.images.empty() && file.damage.empty(); });
  return files;
}

std::vector<DicomSeries> group_dicom_files(std::vector<DicomHeader> files) {
  std::map<std::string, DicomSeries> by_uid;
  for (DicomHeader& file : files) {
    // It may belong to any series.
    if (!file.damage.empty() && file.series_uid.empty()) refuse_damaged(file);
    by_uid[file.series_uid].files.push_back(std::move(file));
  }
  std::vector<DicomSeries> all;
  std::set<long long> numbers;
  for (auto& [uid, series] : by_uid) {
    const DicomHeader& first = series.files[0];
    series.summary = {
        first.series_number, std::string(trim(first.modality + " " + first.description)), {first.size, 0}};
    for (const DicomHeader& file : series.files) series.summary.dims.z += static_cast<int>(file.images.size());
    if (const auto number = parse_integer(first.series_number)) numbers.insert(*number);
    all.push_back(std::move(series));
  }
  std::ranges::stable_sort(all, {}, [](const DicomSeries& series) { return parse_integer(series.summary.key); });
  // The scanner's own numbers serve as keys where they tell the series apart.
  for (size_t i = 0; numbers.size() < all.size() && i < all.size(); ++i) all[i].summary.key = std::to_string(i + 1);
  return all;
}

std::string dicom_listing(const std::vector<DicomSeries>& all) {
  constexpr size_t most_listed = 200;
  std::string listing;
  for (size_t i = 0; i < std::min(all.size(), most_listed); ++i) {
    const auto& key = all[i].summary.key;
    const auto& description = all[i].summary.description;
    const auto& dims = all[i].summary.dims;
    listing += fmt::format("\n  {:>4}  {:<16}  {}  ({})", key, fmt::format("{} x {} x {}", dims.x, dims.y, dims.z),
                           description, all[i].files[0].series_uid);
  }
  return listing;
}

}  // namespace

bool is_dicom_file(const std::filesystem::path& path) {
  try {
    Stream stream = open_stream(path);
    return has_dicom_signature(stream.peek(132)) || begins_as_dicom(stream.peek(132));
  } catch (const Error&) {
    return false;
  }
}

bool names_dicom_folder(const std::filesystem::path& path) {
  return is_directory(path) || plain_name(path) == "dicomdir";
}

std::vector<DicomSeries> find_dicom_series(const Request& request) {
  if (names_dicom_folder(request.path)) {
    return group_dicom_files(scan_dicom_folder(is_directory(request.path) ? request.path : request.path.parent_path(),
                                               max_folder_depth, request.progress));
  }
  if (!request.options.series.empty())
    return group_dicom_files(scan_dicom_folder(request.path.parent_path(), 0, request.progress));

  const DicomHeader given = read_dicom_header(request.path);
  if (!given.damage.empty()) fail("{}", given.damage);
  if (given.images.empty())
    fail("the DICOM file holds no image: it is cut short, or its modality, {}, has none", excerpt(given.modality));
  // A file of several frames is a volume by itself.
  if (given.images.back().frame > 0 || given.series_uid.empty()) return group_dicom_files({given});
  auto files = scan_dicom_folder(request.path.parent_path(), 0, request.progress);
  std::erase_if(files, [&](const DicomHeader& file) {
    return file.path.filename() == given.path.filename() ||
           (file.series_uid != given.series_uid && (file.damage.empty() || !file.series_uid.empty()));
  });
  files.push_back(given);
  return group_dicom_files(std::move(files));
}

DicomSeries choose_dicom_series(std::vector<DicomSeries> all, const std::string& wanted) {
  if (all.empty()) fail("the folder holds no DICOM images, and no TIFF or PNG slices");
  std::vector<DicomSeries*> matches;
  for (DicomSeries& series : all) {
    if (wanted.empty() || wanted == series.summary.key || wanted == series.files[0].series_uid)
      matches.push_back(&series);
  }
  for (const bool whole : {true, false}) {
    if (!matches.empty()) break;
    for (DicomSeries& series : all) {
      const std::string description = lowercase(whole ? series.files[0].description : series.summary.description);
      if (whole ? description == lowercase(wanted)
                : !parse_integer(wanted) && description.find(lowercase(wanted)) != description.npos)
        matches.push_back(&series);
    }
  }
  if (matches.size() != 1) {
    if (wanted.empty()) fail("there are {} series; pick one with --series:{}", all.size(), dicom_listing(all));
    fail("{} series match {}; pick one with --series:{}", matches.size(), excerpt(wanted), dicom_listing(all));
  }
  for (const DicomHeader& file : matches[0]->files) {
    if (!file.damage.empty()) refuse_damaged(file);
  }
  return std::move(*matches[0]);
}

}  // namespace splinecast::io
