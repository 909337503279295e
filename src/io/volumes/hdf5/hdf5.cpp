// One data set of any HDF5 file, with the attributes that Fiji, ilastik, h5py and netCDF give it.
#include <fmt/format.h>

#include <glm/common.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/text.h"
#include "io/input_limits.h"
#include "io/volumes/format.h"
#include "io/volumes/hdf5/dataset.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace hdf5 {
namespace {

// Volumes come before flat arrays, then the larger first, then pictures before their labels.
std::tuple<bool, double, bool> merit_of(const std::string& path, const Index& shape) {
  const std::string name = lowercase(path);
  const auto is_named = [&](const char* word) { return name.find(word) != name.npos; };
  return {std::ranges::count_if(shape, [](hsize_t count) { return count > 1; }) >= 3,
          std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>()),
          std::ranges::none_of(std::array{"label", "mask", "seg"}, is_named)};
}

std::string choose_dataset(const Container& container, const Request& request, std::vector<std::string>& warnings) {
  const std::string& series = request.options.series;
  if (!series.empty() && container.has_link(series)) return series;

  std::vector<std::string> listed;
  std::string best, refusal;
  std::tuple<bool, double, bool> best_merit;
  for (const std::string& path : container.list()) {
    request.progress(0);
    if (attempt(H5Iget_type, container.find(path)) == H5I_GROUP) continue;
    try {
      const Index shape = about("data set " + excerpt(path), [&] { return Dataset(container, path).shape; });
      listed.push_back(fmt::format("{} ({})", printable(path), fmt::join(shape, " x ")));
      if (merit_of(path, shape) > best_merit) std::tie(best, best_merit) = std::pair(path, merit_of(path, shape));
    } catch (const Error& error) {
      if (refusal.empty()) refusal = error.what();
    }
  }
  if (listed.empty())
    fail("{}", refusal.empty() ? "it holds no data set; links to other files are not followed" : refusal);
  constexpr size_t most_named = 8;
  const std::string names =
      fmt::format("{}{}", fmt::join(std::span(listed).first(std::min(listed.size(), most_named)), ", "),
                  listed.size() > most_named ? fmt::format(" and {} more", listed.size() - most_named) : "");
  if (!series.empty()) fail("no data set is named {}; it holds {}", excerpt(series), names);
  if (listed.size() > 1)
    warnings.push_back(fmt::format("{} is read, and --series picks another data set: {}", excerpt(best), names));
  if (!refusal.empty() && !std::get<0>(best_merit)) warnings.push_back(refusal);
  return best;
}

// h5py's labels, or ilastik's tags.
std::vector<std::string> axis_names(const Id& dataset) {
  std::vector<std::string> names = texts_of(dataset, "DIMENSION_LABELS");
  const std::string text = text_of(dataset, "axistags");
  const auto tags = nlohmann::json::parse(text, nullptr, false);
  if (!names.empty() || !tags.contains("axes")) return names;
  for (const auto& axis : tags["axes"])
    names.push_back(axis.contains("key") && axis["key"].is_string() ? axis["key"].get<std::string>() : "");
  return names;
}

// A letter for each axis: x, y, z, c, t, or a blank for any other. Those with no name take the first that is left, from
// the last axis back.
std::string axis_letters(const Dataset& dataset) {
  const Index& shape = dataset.shape;
  const std::vector<std::string> names = axis_names(dataset.id);
  std::string letters(shape.size(), ' ');
  for (size_t i = 0; names.size() == shape.size() && i < names.size(); ++i) {
    const std::string name = lowercase(names[i]);
    const bool is_known = std::ranges::count(split_words("x y z c t time channel channels"), name) > 0;
    if (is_known && letters.find(name[0]) == letters.npos) letters[i] = name[0];
  }
  // Colours and vectors are stored last.
  if (letters.find_first_not_of(' ') == letters.npos && shape.size() >= 4 && shape.back() <= 4 &&
      shape[shape.size() - 4] > 4)
    letters.back() = 'c';
  for (const char letter : std::string_view("xyzct")) {
    const size_t last = letters.rfind(' ');
    if (letters.find(letter) == letters.npos && last != letters.npos) letters[last] = letter;
  }
  return letters;
}

class Hdf5Source : public VolumeSource {
 public:
  explicit Hdf5Source(const Request& request) : VolumeSource({.unit = "voxel"}), container_(request.path) {
    if (container_.find("minc-2.0").exists()) fail("MINC files are not supported; mnc2nii converts them");
    const std::string path = choose_dataset(container_, request, info.warnings);
    context_ = "data set " + excerpt(path);
    about(context_, [&] {
      dataset_.emplace(container_, path);
      letters_ = axis_letters(*dataset_);
      describe_grid();
      describe_values();
    });
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    Index place(letters_.size());
    for (size_t i = place.size(); i-- > 0;) {
      if (letters_[i] >= 'x') continue;
      place[i] = frame % dataset_->shape[i];
      frame /= static_cast<int>(dataset_->shape[i]);
    }
    Block block = about(context_, [&] { return dataset_->read(space_, place, region, progress); });
    block.scale = info.scale;
    return block;
  }
  bool is_concurrent() const override { return true; }

 private:
  void describe_grid() {
    glm::dvec3 spacing(1);
    if (const auto sizes = numbers_of(dataset_->id, "element_size_um"); sizes.size() == 2 || sizes.size() == 3) {
      std::copy(sizes.rbegin(), sizes.rend(), &spacing.x);
      if (sizes.size() == 2) spacing.z = std::min(spacing.x, spacing.y);
      info.unit = "um";
    }
    Layout frames;
    std::string directions;  // of the grid's axes
    for (int i = static_cast<int>(letters_.size()); i-- > 0;) {
      using enum FrameAxis::Kind;
      const char letter = letters_[i];
      if (letter < 'x') {
        frames.add_axis(Layout::by_grid,
                        letter == 'c'   ? channel
                        : letter == 't' ? time
                                        : component,
                        static_cast<int64_t>(dataset_->shape[i]));
        continue;
      }
      space_[static_cast<int>(directions.size())] = i;
      directions += letter;
    }
    for (const char letter : {'x', 'y', 'z'})
      directions += directions.find(letter) == directions.npos ? std::string(1, letter) : "";
    for (int axis = 0; axis < 3; ++axis) info.world_from_voxel[axis] = affine(spacing)[directions[axis] - 'x'];
    info.axes = frames.axes;
    info.dims = in_space(dataset_->shape, space_);
    check_chunked_size(info.dims);
    info.chunk = dataset_->piece(space_, info.dims);
  }

  void describe_values() {
    const auto number = [&](const char* name, double absent) {
      const std::vector<double> numbers = numbers_of(dataset_->id, name);
      return numbers.size() == 1 && std::isfinite(numbers[0]) ? numbers[0] : absent;
    };
    info.type = dataset_->encoding.type;
    info.scale = {number("scale_factor", 1), number("add_offset", 0)};
    const double fill = number("_FillValue", NAN);
    if (std::isnan(fill)) return;
    // By the same arithmetic as the samples, so that they compare equal.
    std::array<double, 1> value{};
    to_doubles(ScalarType::float64, info.scale, reinterpret_cast<const char*>(&fill), value);
    info.missing = {{value[0], value[0]}};
  }

  Container container_;
  std::string context_;  // for errors
  std::optional<Dataset> dataset_;
  std::string letters_;
  glm::ivec3 space_{-1};
};

std::unique_ptr<VolumeSource> open_hdf5(const Request& request) {
  rehearse([&] { const Hdf5Source tried({request.path, request.options, {}}); }, request.progress);
  return std::make_unique<Hdf5Source>(request);
}

}  // namespace
}  // namespace hdf5

extern const Format hdf5_format{
    .name = "hdf5", .extensions = ".h5 .hdf5 .he5", .has_signature = hdf5::has_signature, .open = hdf5::open_hdf5};

}  // namespace splinecast::io
