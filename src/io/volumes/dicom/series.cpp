#include "io/volumes/dicom/series.h"

#include <map>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"

namespace splinecast::io {
namespace {

[[noreturn]] void refuse_damaged(const DicomHeader& file) { fail("{}: {}", file.name(), file.damage); }

// Empty for a file that cannot be read.
std::string first_bytes(const std::filesystem::path& path) {
  constexpr size_t count = 132;
  try {
    return std::string(open_stream(path).peek(count).substr(0, count));
  } catch (const Error&) {
    return "";
  }
}

bool is_dicom_file(const std::filesystem::path& path) {
  const std::string head = first_bytes(path);
  return has_dicom_signature(head) || begins_as_dicom(head);
}

// The images, whole or damaged.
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

// Without a UID, this is a hash (FNV-1a) of what else tells series apart, so that no name is saved with a scene.
std::string series_identity(const DicomHeader& file) {
  if (!file.series_uid.empty()) return file.series_uid;
  const std::string folder = absolute(file.path).lexically_normal().parent_path().filename().string();
  uint64_t hash = 0xCBF29CE484222325;
  for (const std::string& text :
       {folder, file.patient, file.date, file.series_number, file.modality, file.description}) {
    for (const char letter : text + '\n') hash = (hash ^ static_cast<uint8_t>(letter)) * 0x100000001B3;
  }
  return fmt::format("no-uid-{:016x}", hash);
}

// A damaged file that does not name its series may be a slice of any in its folder, if it is a DICOM file at all.
void assign_stray_file(const DicomHeader& stray, std::vector<DicomSeries>& all) {
  const bool may_be_slice = has_dicom_signature(first_bytes(stray.path)) || !stray.instance_uid.empty();
  for (DicomSeries& series : all) {
    const auto is_neighbour = [&](const DicomHeader& file) {
      return file.path.parent_path() == stray.path.parent_path();
    };
    if (std::ranges::none_of(series.files, is_neighbour)) continue;
    if (may_be_slice) {
      series.files.push_back(stray);
    } else {
      series.warnings.push_back(fmt::format("{} is empty or no DICOM file, and is left out", stray.name()));
    }
  }
}

std::vector<DicomSeries> group_dicom_files(std::vector<DicomHeader> files) {
  std::map<std::string, std::vector<DicomHeader>> by_identity;
  std::vector<DicomHeader> strays;
  for (DicomHeader& file : files) {
    const bool is_stray = !file.damage.empty() && file.series_uid.empty();
    (is_stray ? strays : by_identity[series_identity(file)]).push_back(std::move(file));
  }
  if (by_identity.empty() && !strays.empty()) refuse_damaged(strays[0]);

  std::vector<DicomSeries> all;
  std::set<long long> numbers;
  for (auto& [identity, members] : by_identity) {
    const DicomHeader& first = members[0];
    Series summary{.key = first.series_number,
                   .description = std::string(trim(first.modality + " " + first.description)),
                   .dims = {first.size, 0},
                   .uid = identity,
                   .patient = first.patient,
                   .date = first.date,
                   .number = first.series_number};
    for (const DicomHeader& file : members) summary.dims.z += static_cast<int>(file.images.size());
    if (const auto number = parse_integer(first.series_number)) numbers.insert(*number);
    all.push_back({std::move(summary), std::move(members)});
  }
  for (const DicomHeader& stray : strays) assign_stray_file(stray, all);
  std::ranges::stable_sort(all, {}, [](const DicomSeries& series) { return parse_integer(series.summary.key); });
  // The scanner's own numbers serve as keys where they tell the series apart.
  for (size_t i = 0; numbers.size() < all.size() && i < all.size(); ++i) all[i].summary.key = std::to_string(i + 1);
  return all;
}

std::string dicom_listing(const std::vector<DicomSeries>& all) {
  constexpr size_t most_listed = 200;
  std::string listing;
  for (size_t i = 0; i < std::min(all.size(), most_listed); ++i) {
    const Series& series = all[i].summary;
    std::string text;
    for (const std::string& part :
         {series.patient, series.date, series.number.empty() ? "" : "series " + series.number, series.description}) {
      if (!part.empty()) text += (text.empty() ? "" : ", ") + part;
    }
    listing += fmt::format("\n  {:>4}  {:<16}  {}  ({})", series.key,
                           fmt::format("{} x {} x {}", series.dims.x, series.dims.y, series.dims.z), text, series.uid);
  }
  return listing;
}

}  // namespace

bool names_dicom_folder(const std::filesystem::path& path) {
  return is_directory(path) || plain_name(path) == "dicomdir";
}

bool is_dicom_folder(const std::filesystem::path& folder, size_t pictures) {
  if (pictures == 0) return true;
  constexpr size_t most_previews = 3;  // such as the logos at the top of a disc
  size_t images = 0;
  for (const auto& path : list_files(folder, pictures <= most_previews ? max_folder_depth : 0)) {
    if (is_dicom_file(path)) {
      const DicomHeader file = read_dicom_header(path);
      images += file.damage.empty() ? file.images.size() : 1;
    }
    if (images > 1 || images == pictures) return true;
  }
  return false;
}

std::vector<DicomSeries> find_dicom_series(const Request& request) {
  const std::filesystem::path folder = is_directory(request.path) ? request.path : request.path.parent_path();
  if (names_dicom_folder(request.path))
    return group_dicom_files(scan_dicom_folder(folder, max_folder_depth, request.progress));

  const DicomHeader given = read_dicom_header(request.path);
  if (!request.options.series.empty() && request.options.series != series_identity(given))
    return group_dicom_files(scan_dicom_folder(folder, 0, request.progress));
  if (!given.damage.empty()) fail("{}", given.damage);
  if (given.images.empty())
    fail("the DICOM file holds no image: it is cut short, or its modality, {}, has none", excerpt(given.modality));
  // A file of several frames is a volume by itself.
  if (given.has_several_frames() || given.series_uid.empty()) return group_dicom_files({given});
  auto files = scan_dicom_folder(folder, 0, request.progress);
  std::erase_if(files, [&](const DicomHeader& file) {
    return file.series_uid != given.series_uid && (file.damage.empty() || !file.series_uid.empty());
  });
  const auto is_given = [&](const DicomHeader& file) { return file.path.filename() == given.path.filename(); };
  if (std::ranges::none_of(files, is_given)) files.push_back(given);  // it is hidden, or has an odd name
  return group_dicom_files(std::move(files));
}

DicomSeries choose_dicom_series(std::vector<DicomSeries> all, const std::string& wanted) {
  if (all.empty()) fail("the folder holds no DICOM images, and no TIFF or PNG slices");
  std::vector<DicomSeries*> matches;
  for (DicomSeries& series : all) {
    if (wanted.empty() || wanted == series.summary.key || wanted == series.summary.uid) matches.push_back(&series);
  }
  for (const bool whole : {true, false}) {
    if (!matches.empty()) break;
    for (DicomSeries& series : all) {
      const DicomHeader& first = series.files[0];
      const std::string description = lowercase(whole ? first.description : first.modality + " " + first.description);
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
