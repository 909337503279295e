// The TIFF files of microscopes' own programs: MetaMorph, ScanImage, Zeiss LSM and FluoView.
#include <cmath>
#include <glm/common.hpp>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "io/streams/binary.h"
#include "io/volumes/pictures/tiff_layouts.h"

namespace splinecast::io {
namespace {

// Does nothing unless the pixels have a size.
void set_spacing(TiffStack& stack, glm::dvec3 spacing, std::string_view unit) {
  spacing = glm::abs(spacing);
  if (!std::isnormal(spacing.x) || !std::isnormal(spacing.y)) return;
  if (!std::isnormal(spacing.z)) {
    if (stack.slices() > 1) stack.info.warnings.emplace_back(unknown_slice_step);
    spacing.z = 1;
  }
  stack.info.world_from_voxel = affine(spacing);
  stack.info.unit = length_unit(unit);
}

double rational_at(std::string_view bytes, size_t offset) {
  const BinaryHeader numbers{bytes};
  return numbers.get<int32_t>(offset) / static_cast<double>(numbers.get<uint32_t>(offset + 4));
}

// The first tag has pairs of a key, and a value or its offset.
void calibrate_metamorph(TiffStack& stack, double slice_step) {
  constexpr uint32_t is_calibrated = 3, x_size = 4, y_size = 5, unit_name = 6;
  const std::string bytes = stack.file.private_tag(33628, 8);
  std::array<uint32_t, unit_name + 1> values{};
  for (size_t at = 0; at < bytes.size(); at += 8) {
    const BinaryHeader pair{bytes};
    if (pair.get<uint32_t>(at) < values.size()) values[pair.get<uint32_t>(at)] = pair.get<uint32_t>(at + 4);
  }
  if (!values[is_calibrated] || !values[x_size] || !values[y_size] || !values[unit_name]) return;
  const auto size = [&](uint32_t key) { return rational_at(stack.file.bytes_at(values[key], 8), 0); };
  const uint32_t length = BinaryHeader{stack.file.bytes_at(values[unit_name], 4)}.get<uint32_t>(0);
  const std::string unit = stack.file.bytes_at(values[unit_name] + uint64_t{4}, length);
  set_spacing(stack, {size(x_size), size(y_size), slice_step}, unit.c_str());
}

// The planes' wavelengths may alternate, or follow each other in runs.
StackAxis metamorph_channels(const TiffStack& stack, size_t planes, bool& alternate) {
  const std::string bytes = stack.file.private_tag(33630, 8);
  if (bytes.size() != 8 * planes) return {'C'};
  std::vector<std::string> waves;
  waves.reserve(planes);
  for (size_t i = 0; i < planes; ++i) waves.push_back(fmt::format("{:g}", rational_at(bytes, 8 * i)));
  const size_t count = std::set(waves.begin(), waves.end()).size(), run = planes / count;
  alternate = planes > 1 && waves[0] != waves[1];
  StackAxis axis{'C', static_cast<int64_t>(count)};
  for (size_t i = 0; i < count; ++i) axis.names.push_back(waves[alternate ? i : i * run]);
  for (size_t i = 0; i < planes; ++i) {
    if (planes % count != 0 || waves[i] != axis.names[alternate ? i % count : i / run])
      fail("the planes' wavelengths follow no regular order");
  }
  return axis;
}

// ScanImage's settings are lines of MATLAB, whose names have changed between versions.
class ScanImageSettings {
 public:
  explicit ScanImageSettings(const TiffTags& tags)
      : fields_(fields_of_lines(tags.description + "\n" + tags.software)) {}

  // Of the first of `names` that is there, in lower case.
  std::string text(std::string_view names) const {
    for (const std::string_view name : split_words(names)) {
      for (const std::string_view prefix : {"SI.", "scanimage.SI.", "scanimage.SI5.", "scanimage.SI4.", "state.acq."}) {
        if (const std::string key = fmt::format("{}{}", prefix, name); fields_.has(key))
          return lowercase(fields_.text(key));
      }
    }
    return "";
  }
  // Such as `[1;2]` or `true`. Infinity is left out.
  std::vector<double> numbers(std::string_view names) const {
    const std::string value = text(names);
    std::vector<double> numbers;
    for (const std::string_view word : split_words(value, "[];,")) {
      const auto number = word == "true" ? 1 : word == "false" ? 0 : parse_number(word);
      if (number && std::isfinite(*number)) numbers.push_back(*number);
    }
    return numbers;
  }
  double number(std::string_view names, double absent) const {
    const auto found = numbers(names);
    return found.empty() ? absent : found[0];
  }
  int64_t count(std::string_view names, int64_t absent) const {
    return static_cast<int64_t>(std::clamp(number(names, static_cast<double>(absent)), 1.0, 1e9));
  }

 private:
  Fields fields_;
};

// Channels alternate from page to page. Then come the frames that were taken at each slice, the slices and the volumes.
void add_scanimage_axes(const ScanImageSettings& settings, TiffStack& stack) {
  const int64_t frames = std::ssize(stack.pages) / stack.picture_count();
  const int64_t averaged = settings.count("hScan2D.logAverageFactor acqNumAveragedFrames numAvgFramesSave", 1);
  const bool fast = settings.text("hStackManager.stackMode").find("fast") != std::string::npos ||
                    settings.number("hFastZ.enable fastZEnable", 0) != 0;
  constexpr std::string_view per_slice = "hStackManager.framesPerSlice acqNumFrames numberOfFrames";
  const bool endless = !fast && settings.text(per_slice) == "inf";
  int64_t repeats = fast ? 1 : std::clamp<int64_t>(settings.count(per_slice, 1) / averaged, 1, frames);
  int64_t slices = settings.count(
      "hStackManager.actualNumSlices hStackManager.numSlices stackNumSlices numberOfZSlices", frames / repeats);
  if (endless || settings.number("hStackManager.enable", 1) == 0) slices = 1;
  if (slices == 1) repeats = 1;
  slices = std::min(slices, frames / repeats);  // the stack was stopped early

  // A fast stack may have frames more, taken while the objective flew back.
  const int64_t flown = settings.count("hStackManager.numFramesPerVolumeWithFlyback hFastZ.numFramesPerVolume", slices);
  const int64_t per_volume = fast && slices > 1 ? std::clamp(flown, slices, frames) : slices * repeats;
  const int64_t volumes = frames / per_volume, channels = stack.picture_count();
  const double frame_time = settings.number("hRoiManager.scanFramePeriod", 0) * static_cast<double>(averaged);
  stack.add_axis({'T', repeats, {}, volumes == 1 ? frame_time : 0});
  stack.add_axis({'Z', slices});
  stack.add_axis({'T', volumes, {}, fast || slices == 1 ? frame_time * static_cast<double>(per_volume) : 0});
  if (volumes > 1) stack.axes.back().stride = channels * per_volume;
  if (const int64_t spare = std::ssize(stack.pages) - volumes * per_volume * channels; spare > 0)
    stack.info.warnings.push_back(fmt::format("the last {} pages make no whole volume, and are left out", spare));
}

}  // namespace

// An STK file has one directory. Its second tag holds, for each plane, a distance in z and a day and time of creation.
bool lay_out_metamorph(TiffStack& stack) {
  constexpr size_t plane_bytes = 24;
  const std::string bytes = stack.file.private_tag(33629, plane_bytes);
  const size_t planes = bytes.size() / plane_bytes;
  if (planes == 0 || (stack.pages.size() > 1 && stack.pages.size() != planes)) return false;
  bool alternate = false;
  const StackAxis channels = metamorph_channels(stack, planes, alternate);
  const size_t count = planes / channels.count, last = (count - 1) * (alternate ? channels.count : 1);
  const auto seconds = [&](size_t plane) {
    const BinaryHeader record{std::string_view(bytes).substr(plane * plane_bytes)};
    return record.get<uint32_t>(8) * 86400.0 + record.get<uint32_t>(12) / 1000.0;
  };
  const double distance = rational_at(bytes, last * plane_bytes), duration = seconds(last) - seconds(0);
  const bool is_film = !std::isnormal(distance) && duration > 0;

  if (alternate) stack.add_axis(channels);
  stack.add_axis(
      {is_film ? 'T' : 'Z', static_cast<int64_t>(count), {}, is_film ? duration / static_cast<double>(count - 1) : 0});
  if (!alternate) stack.add_axis(channels);
  stack.use_contiguous_pages();
  calibrate_metamorph(stack, distance);
  return true;
}

bool lay_out_scanimage(TiffStack& stack) {
  const ScanImageSettings settings(stack.tags);
  const auto saved = settings.numbers("hChannels.channelSave channelsSave");
  if (saved.empty() && settings.text("numberOfChannelsSave").empty()) return false;
  StackAxis channels{'C', saved.empty() ? settings.count("numberOfChannelsSave", 1) : std::ssize(saved)};
  for (const double number : saved) channels.names.push_back(fmt::format("Channel {}", number));
  if (channels.count > std::ssize(stack.pages)) return false;  // one page that was saved from such a file
  stack.add_axis(std::move(channels));
  add_scanimage_axes(settings, stack);
  for (const TiffPage& page : stack.pages) stack.pictures.push_back({0, page.directory});

  // The corners of the field of view, clockwise from the top left.
  if (const auto corners = settings.numbers("hRoiManager.imagingFovUm"); corners.size() == 8) {
    set_spacing(stack,
                {std::hypot(corners[2] - corners[0], corners[3] - corners[1]) / static_cast<double>(stack.shape.width),
                 std::hypot(corners[4] - corners[2], corners[5] - corners[3]) / static_cast<double>(stack.shape.height),
                 settings.number("hStackManager.actualStackZStepSize hStackManager.stackZStepSize", 0)},
                "um");
  }
  return true;
}

// The channels lie within each page. Slices come first, then times, then positions and tiles.
bool lay_out_lsm(TiffStack& stack) {
  const std::string bytes = stack.file.private_tag(34412, 1);
  if (bytes.size() < 120) return false;
  const BinaryHeader header{bytes};
  if (header.get<int32_t>(8) != stack.shape.width || header.get<int32_t>(12) != stack.shape.height)
    fail("this LSM file is a scan along a line or at a point, which is not supported");
  stack.add_axis({'Z', std::max(header.get<int32_t>(16), 1)});
  stack.add_axis({'T', std::max(header.get<int32_t>(24), 1), {}, header.get<double>(112)});
  stack.add_axis({'P', std::max<int64_t>(std::ssize(stack.pages) / stack.picture_count(), 1)});
  stack.use_pages();
  stack.tags.is_colour = false;  // it says so of any detectors
  set_spacing(stack, 1e6 * glm::dvec3(header.get<double>(40), header.get<double>(48), header.get<double>(56)), "um");
  return true;
}

// Andor's programs write this header too. Each of its axes has a name, a size, an origin, a step and a unit.
bool lay_out_fluoview(TiffStack& stack) {
  constexpr size_t first_axis = 284, axis_bytes = 100, most_axes = 10;
  const std::string bytes = stack.file.private_tag(34361, 1);
  if (bytes.size() < first_axis + most_axes * axis_bytes) return false;
  const BinaryHeader header{bytes};
  const auto text_at = [&](size_t at, size_t length) { return std::string(trim(bytes.substr(at, length).c_str())); };
  const auto step_of = [&](size_t axis) { return header.get<double>(first_axis + axis * axis_bytes + 28); };
  glm::dvec3 spacing(step_of(0), step_of(1), 0);
  for (size_t axis = 2; axis < most_axes; ++axis) {
    const size_t at = first_axis + axis * axis_bytes;
    const std::string name = lowercase(text_at(at, 16));
    const char letter = name == "z" && stack.slices() == 1     ? 'Z'
                        : name == "t" || name == "time"        ? 'T'
                        : name == "ch" || name == "wavelength" ? 'C'
                                                               : 'Q';
    if (letter == 'Z') spacing.z = step_of(axis);
    const double step = letter == 'T' ? step_of(axis) * seconds_per(text_at(at + 36, 64)) : 0;
    stack.add_axis({letter, std::max(header.get<int32_t>(at + 16), 1), {}, step});
  }
  stack.use_pages();
  set_spacing(stack, spacing, text_at(first_axis + 36, 64));
  return true;
}

}  // namespace splinecast::io
