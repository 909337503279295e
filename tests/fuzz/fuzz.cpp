// libFuzzer's entry for every parser; $FUZZ_TARGET names one. Inputs become files in the working directory.
// An Error with a printable message is a right answer. Any other exception is a finding.
#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "io/point_reader.h"
#include "io/probe.h"
#include "io/read_volume.h"
#include "io/seek_index.h"
#include "lab/results.h"
#include "scene/load.h"
#include "scene/scene_file.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

// Divides an input into the files input/main, input/1, input/2 and so on.
constexpr std::string_view file_separator = "\n--next file--\n";
constexpr const char* main_file = "input/main";

void write_files(std::string_view input) {
  std::filesystem::remove_all("input");
  std::filesystem::create_directory("input");
  for (int index = 0; index < 8; ++index) {
    const size_t end = input.find(file_separator);
    std::ofstream(index == 0 ? main_file : fmt::format("input/{}", index), std::ios::binary) << input.substr(0, end);
    if (end == input.npos) break;
    input.remove_prefix(end + file_separator.size());
  }
}

void require(bool holds) {
  if (!holds) std::abort();
}

void require_text(std::string text) {
  std::erase(text, '\n');
  require(printable(text) == text);
}

void read_frames(const std::string& path, ReadOptions options) {
  try {
    io::SeekIndex index;
    for (int round = 0; round < 2; ++round) {
      const Volume volume = read_volume(path, options, {}, &index);
      require(volume.frame == options.frame && volume.frame < volume.frames);
      require_text(volume.name + volume.unit + volume.value_unit);
      for (const std::string& warning : volume.warnings) require_text(warning);
      if (volume.frames == 1) break;
      options.frame = volume.frames - 1;
    }
  } catch (const Error& error) {
    require_text(error.what());
  }
}

// The first line names the file, since names are parsed too.
void read_named_file(std::string_view input) {
  std::string name(input.substr(0, std::min<size_t>(input.find('\n'), 100)));
  write_files(input.substr(std::min(input.size(), name.size() + 1)));
  std::erase_if(name, [](char letter) { return letter == '/' || letter == '\0'; });
  const std::string path = "input/_" + name;
  std::filesystem::rename(main_file, path);
  read_frames(path, {});
  guess_raw(path);
}

void read_scene(std::string_view input) {
  static const Volume volume = [] {
    Volume made{.dims = {2, 2, 2}};
    made.samples.resize(8);
    for (size_t i = 0; i < 8; ++i) made.samples[i] = static_cast<float>(i);
    finish(made);
    return made;
  }();
  const Scene scene = make_scene(parse_scene(input, "input"), volume, &volume, 1.5);
  validate(scene);
  as_command(scene, {64, 64});
}

void run_target(const std::string& target, std::string_view input) {
  if (target == "named") return read_named_file(input);
  if (target == "scene") return read_scene(input);
  write_files(input);
  if (target == "points") {
    const auto kind = input.size() % 2 == 0 ? io::TableKind::points : io::TableKind::particles;
    io::read_point_table(main_file, kind, [&](const io::PointBatch& batch) {
      require(batch.numbers.size() == batch.places.size() * io::row_width(kind));
    });
  } else if (target == "transfer") {
    check_knots(read_transfer(main_file).knots);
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
