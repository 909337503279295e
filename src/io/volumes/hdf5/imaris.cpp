// Imaris 5.5 and later: an HDF5 file with a data set for each level, time and channel.
#include <chrono>
#include <glm/glm.hpp>

#include "base/numbers.h"
#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/hdf5/dataset.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace hdf5 {
namespace {

constexpr glm::ivec3 imaris_space(2, 1, 0);

// The attributes `stem` + each of `endings`, if each is one number.
std::optional<glm::dvec3> triple_of(const Id& object, const std::string& stem, std::string_view endings) {
  glm::dvec3 triple(0);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> numbers = numbers_of(object, stem + endings[axis]);
    if (numbers.size() != 1) return std::nullopt;
    triple[axis] = numbers[0];
  }
  return triple;
}

// From "2020-01-31 23:59:59.500", since 1970. NaN for anything else.
double seconds_of(const std::string& date) {
  const auto words = split_words(date, "-:");
  std::array<double, 6> parts{};
  if (words.size() != parts.size()) return NAN;
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = parse_number(words[i]).value_or(NAN);
    if (!(parts[i] < 10'000)) return NAN;
  }
  const std::chrono::sys_days day =
      std::chrono::year(static_cast<int>(parts[0])) / static_cast<int>(parts[1]) / static_cast<int>(parts[2]);
  return ((static_cast<double>(day.time_since_epoch().count()) * 24 + parts[3]) * 60 + parts[4]) * 60 + parts[5];
}

// Imaris averages pairs of samples, and an odd one at the end changes no step. Any other size spans the same extent.
Level level_after(const Level& finer, glm::ivec3 dims) {
  Level level{dims};
  for (int axis = 0; axis < 3; ++axis) {
    const int before = finer.dims[axis], after = dims[axis];
    if (after > before) fail("it is larger than the one before it");
    const bool halves = after < before && std::abs(before - 2 * after) <= 1;
    level.scale[axis] = finer.scale[axis] * (halves ? 2 : static_cast<double>(before) / after);
  }
  level.offset = (level.scale - 1.0) / 2.0;
  return level;
}

class ImarisSource : public VolumeSource {
 public:
  explicit ImarisSource(const Request& request) : VolumeSource({}), container_(request.path) {
    choose_image(request.options.series);
    about(group_of(0, 0, 0), [&] {
      const Dataset data(container_, group_of(0, 0, 0) + "/Data");
      info.dims = size_of(0, data);
      info.type = data.encoding.type;
      info.chunk = data.piece(imaris_space, info.dims);
    });
    check_chunked_size(info.dims);
    place_grid();
    describe_frames(request.progress);
    describe_levels();
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    return read_coarse(0, frame, region, progress);
  }
  Block read_coarse(int level, int frame, const Region& region, const Progress& progress) override {
    const std::string group = group_of(level, frame / channels_, frame % channels_);
    return about(group, [&] {
      const Dataset data(container_, group + "/Data");
      require_fit(data, level == 0 ? info.dims : info.coarse_levels.at(level - 1).dims);
      return data.read(imaris_space, Index(3), region, progress);
    });
  }
  bool is_concurrent() const override { return true; }

 private:
  std::string group_of(int level, int time) const {
    return fmt::format("DataSet{}/ResolutionLevel {}/TimePoint {}", suffix_, level, time);
  }
  std::string group_of(int level, int time, int channel) const {
    return fmt::format("{}/Channel {}", group_of(level, time), channel);
  }
  Id section(const std::string& name) const { return container_.find(fmt::format("DataSetInfo{}/{}", suffix_, name)); }

  // Further images lie in DataSet1, DataSet2 and so on.
  void choose_image(const std::string& series) {
    if (!container_.has_link("DataSet")) fail("it has no group DataSet; --format hdf5 reads any other HDF5 file");
    size_t count = 1;
    while (count < max_hdf5_objects && container_.has_link(fmt::format("DataSet{}", count))) ++count;
    const long long number = series.empty() ? 1 : parse_integer(series).value_or(0);
    if (number < 1 || std::cmp_greater(number, count))
      fail("--series is {}, and the images are 1 to {}", excerpt(series), count);
    if (number > 1) suffix_ = std::to_string(number - 1);
    if (series.empty() && count > 1)
      info.warnings.push_back(fmt::format("the first of {} images is read; --series N picks another", count));
  }

  void require_fit(const Dataset& data, glm::ivec3 dims) const {
    if (data.encoding.type != info.type || data.shape.size() != 3 ||
        glm::any(glm::lessThan(in_space(data.shape, imaris_space), dims)))
      fail("its type or size does not fit the image");
  }

  // The data set is padded to whole chunks.
  glm::ivec3 size_of(int level, const Dataset& data) const {
    if (data.shape.size() != 3) fail("its data has {} axes, and should have 3", data.shape.size());
    const glm::dvec3 stored = in_space(data.shape, imaris_space);
    auto size = triple_of(container_.open(group_of(level, 0, 0)), "ImageSize", "XYZ");
    if (!size && level == 0) size = triple_of(section("Image"), "", "XYZ").value_or(stored);
    if (!size) fail("it does not give its size");
    if (!glm::all(glm::greaterThanEqual(*size, glm::dvec3(1)) && glm::lessThanEqual(*size, stored)))
      fail("a size of {} x {} x {} does not fit its data", size->x, size->y, size->z);
    return *size;
  }

  // The extent is that of the voxels' outer faces.
  void place_grid() {
    const Id image = section("Image");
    const auto low = triple_of(image, "ExtMin", "012"), high = triple_of(image, "ExtMax", "012");
    if (!low || !high) {
      info.unit = "voxel";
      info.warnings.emplace_back("the file gives no extent; --spacing supplies the voxels' size");
      return;
    }
    const std::string unit = text_of(image, "Unit");
    info.unit = unit.empty() ? "um" : length_unit(unit);
    const glm::dvec3 spacing = (*high - *low) / glm::dvec3(info.dims);
    const glm::dmat3 axes = complete_axes(affine(spacing), spacing.z == 0 && info.dims.z == 1 ? 2 : 3);
    info.world_from_voxel = affine(axes, *low + spacing / 2.0);
  }

  void describe_frames(const Progress& progress) {
    int times = 1;
    for (; times <= max_frames && container_.has_link(group_of(0, times)); ++times) progress(0);
    for (; channels_ <= max_frames && container_.has_link(group_of(0, 0, channels_)); ++channels_) progress(0);
    std::vector<std::string> names;
    std::vector<glm::dvec3> colours;
    for (int i = 0; i < channels_; ++i) {
      const Id channel = section(fmt::format("Channel {}", i));
      const std::string name = printable(trim(text_of(channel, "Name")));
      names.push_back(name.empty() || name == "(name not specified)" ? std::to_string(i) : name);
      const std::vector<double> colour = numbers_of(channel, "Color");
      if (colour.size() == 3 && std::isfinite(colour[0] + colour[1] + colour[2]))
        colours.push_back(glm::clamp(glm::dvec3(colour[0], colour[1], colour[2]), 0.0, 1.0));
    }
    const Id dates = section("TimeInfo");
    const double span =
        seconds_of(text_of(dates, fmt::format("TimePoint{}", times))) - seconds_of(text_of(dates, "TimePoint1"));
    Layout frames;
    frames.add_axis(Layout::by_grid, FrameAxis::Kind::channel, channels_, names, 0, colours);
    frames.add_axis(Layout::by_grid, FrameAxis::Kind::time, times, {}, span / std::max(times - 1, 1));
    info.axes = frames.axes;
  }

  void describe_levels() {
    constexpr int most_levels = 32;
    Level last{info.dims};
    for (int level = 1; level < most_levels && container_.has_link(group_of(level, 0, 0)); ++level) {
      try {
        const Dataset data(container_, group_of(level, 0, 0) + "/Data");
        last = level_after(last, size_of(level, data));
        require_fit(data, last.dims);
        info.coarse_levels.push_back(last);
      } catch (const Error& error) {
        info.warnings.push_back(fmt::format("the levels from {} on are left out: {}", level, error.what()));
        return;
      }
    }
  }

  Container container_;
  std::string suffix_;  // of the image's two groups
  int channels_ = 1;
};

std::unique_ptr<VolumeSource> open_imaris(const Request& request) {
  rehearse([&] { const ImarisSource tried({request.path, request.options, {}}); }, request.progress);
  return std::make_unique<ImarisSource>(request);
}

}  // namespace
}  // namespace hdf5

extern const Format imaris_format{.name = "imaris", .extensions = ".ims", .open = hdf5::open_imaris};

}  // namespace splinecast::io
