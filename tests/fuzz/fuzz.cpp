// libFuzzer's entry for every parser; $FUZZ_TARGET names one. Inputs become files in the working directory.
// An Error with a printable message is a right answer. Any other exception is a finding.
#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "api/option_text.h"
#include "base/error.h"
#include "base/text.h"
#include "data/bonds.h"
#include "document/defaults.h"
#include "document/text_file.h"
#include "io/tables/point_reader.h"
#include "io/volumes/open_volume.h"
#include "io/volumes/probe.h"
#include "lab/results.h"
#include "scene/scene_json.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

constexpr const char* main_file = "input/main";

// Empties the folder, and divides an input into the contents of its files.
std::vector<std::string_view> begin_files(std::string_view input) {
  constexpr std::string_view separator = "\n--next file--\n";
  std::filesystem::remove_all("input");
  std::filesystem::create_directory("input");
  std::vector<std::string_view> contents;
  while (contents.size() < 8) {
    const size_t end = input.find(separator);
    contents.push_back(input.substr(0, end));
    if (end == input.npos) break;
    input.remove_prefix(end + separator.size());
  }
  return contents;
}

// As input/main, input/1, input/2 and so on.
void write_files(std::string_view input) {
  const auto contents = begin_files(input);
  for (size_t i = 0; i < contents.size(); ++i)
    std::ofstream(i == 0 ? main_file : fmt::format("input/{}", i), std::ios::binary) << contents[i];
}

void require(bool holds) {
  if (!holds) std::abort();
}

void require_text(std::string text) {
  std::erase(text, '\n');
  require(printable(text) == text);
}

// A corner of the last frame must be the same whether it is read by itself or with the rest.
void read_frames(const std::string& path, const ReadOptions& options) {
  try {
    const auto source = open_volume(path, options);
    const GridInfo& info = source->info;
    load_frame(*source, 0);
    find_bonds(info.atoms, {info.cell.value_or(Cell()).edges, glm::bvec3(info.periodic)});
    const Region corner{info.dims / 2, info.dims};
    const Block part = source->read(info.frames() - 1, corner, {});
    const Block whole = source->read(info.frames() - 1, {.high = info.dims}, {});
    require(whole.dims == info.dims && whole.type == info.type && whole.cropped(corner).bytes == part.bytes);
    for (int level = 1; const Level& coarse : info.coarse_levels)
      require(source->read_coarse(level++, 0, {.high = coarse.dims}, {}).dims == coarse.dims);
    require_text(info.name + info.unit + info.value_unit + info.quantity_reason);
    for (const std::string& text : info.warnings) require_text(text);
    for (const FrameAxis& axis : info.axes) std::ranges::for_each(axis.names, require_text);
  } catch (const Error& error) {
    require_text(error.what());
  }
}

// Each file's first line names it, since names are parsed too, and files name each other. Returns the first one's path.
std::string write_named_files(std::string_view input) {
  std::string first;
  for (std::string_view content : begin_files(input)) {
    std::string name(content.substr(0, std::min<size_t>(content.find('\n'), 100)));
    content.remove_prefix(std::min(content.size(), name.size() + 1));
    std::erase_if(name, [](char letter) { return letter == '/' || letter == '\0'; });
    std::ofstream("input/_" + name, std::ios::binary) << content;
    if (first.empty()) first = "input/_" + name;
  }
  return first;
}

// Each file's first line is its path in the store.
void read_store(std::string_view input) {
  for (std::string_view content : begin_files(input)) {
    const std::string name(content.substr(0, std::min<size_t>(content.find('\n'), 100)));
    content.remove_prefix(std::min(content.size(), name.size() + 1));
    if (name.find("..") != name.npos || name.find('\0') != name.npos) continue;
    const std::filesystem::path path = "input/" + name;
    std::error_code ignored;
    create_directories(path.parent_path(), ignored);
    std::ofstream(path, std::ios::binary) << content;
  }
  read_frames("input", {.format = "zarr", .series = input.size() % 4 == 0 ? "2" : ""});
  const auto source = open_volume("input", {.format = "zarr"});
  for (int level = 1; const Level& coarse : source->info.coarse_levels)
    require(source->read_coarse(level++, 0, {.high = coarse.dims}, {}).dims == coarse.dims);
}

void use_settings(const Settings& settings) {
  static const Volume volume({}, block_from({2, 2, 2}, [](glm::ivec3 at) { return at.x + 2 * at.y + 4 * at.z; }));
  static const Survey survey(volume);
  const Scene scene = make_scene(settings, std::vector(settings.layers.size(), &survey), 1.5);
  validate(scene);
  as_command({scene}, {64, 64});
}

void run_target(const std::string& target, std::string_view input) {
  if (target == "scene") return use_settings(parse_scene(input, "input"));
  if (target == "options") return use_settings(settings_from(api::parse_options(std::string(input).c_str())));
  if (target == "zarr") return read_store(input);
  if (target == "named" || target == "folder") {
    const std::string first = write_named_files(input);
    read_frames(target == "folder" ? "input" : first, {});
    if (target == "named") guess_raw(first);
    return;
  }
  write_files(input);
  if (target == "points") {
    const auto kind = input.size() % 2 == 0 ? io::TableKind::points : io::TableKind::particles;
    io::read_point_table(main_file, kind, {.unit = "mm", .space = Space::ras}, [&](const io::PointBatch& batch) {
      require(batch.numbers.size() == batch.places.size() * io::row_width(kind));
    });
  } else if (target == "transfer") {
    check_knots(read_transfer(main_file).knots);
  } else if (target == "compressed") {  // its inputs are slow, and would starve a format's own target
    read_frames(main_file, {});
  } else if (target == "bench") {
    lab::to_csv(lab::read_run(main_file));
  } else {
    require(std::ranges::count(format_names(), target) == 1);
    read_frames(target == "dicom" ? "input" : main_file, {.format = target});
  }
}

}  // namespace
}  // namespace splinecast

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const target = std::getenv("FUZZ_TARGET");
  splinecast::require(target != nullptr);
  try {
    splinecast::run_target(target, {reinterpret_cast<const char*>(data), size});
  } catch (const splinecast::Error&) {
    return 0;
  }
  return 0;
}
