// libFuzzer's entry for every parser; $FUZZ_TARGET names one. Inputs become files in the working directory.
// An Error with a printable message is a right answer. Any other exception is a finding.
#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "api/option_text.h"
#include "base/error.h"
#include "base/text.h"
#include "document/load.h"
#include "io/streams/compression.h"
#include "io/streams/deflate_probe.h"
#include "io/streams/gzip.h"
#include "io/streams/seek_index.h"
#include "io/streams/text_reader.h"
#include "io/tables/point_reader.h"
#include "io/volumes/open_volume.h"
#include "io/volumes/probe.h"
#include "lab/results.h"
#include "scene/scene_file.h"
#include "scene/transfer.h"

namespace splinecast {
namespace {

constexpr const char* main_file = "input/main";
constexpr const char* counted_file = "counted";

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

// Whatever can be parsed must be passed over to the same place, or a whole file could be taken for a cut one.
void compare_counting_with_parsing(std::string_view input) {
  std::ofstream(counted_file, std::ios::binary) << input;
  const auto end_after = [&](size_t count, float* samples) {
    io::Stream stream(counted_file);
    io::TextReader text(stream);
    if (input.size() % 2 == 0) text.allow_commas();
    try {
      text.samples(samples, count);
    } catch (const Error&) {
      return std::pair<uint64_t, size_t>();
    }
    return std::pair(stream.position(), text.next_line());
  };
  std::vector<float> samples(input.size());
  for (size_t count = input.size() / 2; count > 0; count = count * 3 / 4) {
    const auto end = end_after(count, samples.data());
    if (end.first > 0) return require(end == end_after(count, nullptr));
  }
}

// The probes look only at long files, so the input is repeated. What they prove must agree with decoding it all.
void compare_probing_with_inflating(std::string_view input) {
  if (!io::is_gzip(input)) return;
  std::string content;
  while (content.size() < 300'000) content += input;
  content.resize(content.size() - (input.size() % 2 == 0 ? 0 : input.size() / 3));
  write_files(content);
  const io::File file(main_file);
  const io::DeflateEnd end = io::find_deflate_end(file, 0, 8);
  io::has_later_gzip_member(file, 0);
  require(end.offset.value_or(0) + 8 <= std::max<uint64_t>(file.size(), 8));
  constexpr uint64_t most_bytes = 1 << 24;
  // Cut data makes this throw.
  if (end.cut) require(io::open_stream(main_file).drain(most_bytes) > most_bytes);
}

void use_settings(const Settings& settings) {
  static const Volume volume = [] {
    Volume made{.dims = {2, 2, 2}};
    made.samples.resize(8);
    for (size_t i = 0; i < 8; ++i) made.samples[i] = static_cast<float>(i);
    finish(made);
    return made;
  }();
  const Scene scene = make_scene(settings, volume, &volume, 1.5);
  validate(scene);
  as_command(scene, {64, 64});
}

void run_target(const std::string& target, std::string_view input) {
  if (target == "scene") return use_settings(parse_scene(input, "input"));
  if (target == "options") {
    const Settings settings = api::parse_options(std::string(input).c_str());
    check_settings(settings);
    return use_settings(settings);
  }
  if (target == "counting") return compare_counting_with_parsing(input);
  if (target == "probing") return compare_probing_with_inflating(input);
  if (target == "named" || target == "folder") {
    const std::string first = write_named_files(input);
    read_frames(target == "folder" ? "input" : first, {});
    if (target == "named") guess_raw(first);
    return;
  }
  write_files(input);
  if (target == "points") {
    const auto kind = input.size() % 2 == 0 ? io::TableKind::points : io::TableKind::particles;
    io::read_point_table(main_file, kind, [&](const io::PointBatch& batch) {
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
