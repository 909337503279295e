// A DICOM series as a volume: its images in order along their normal, on one even grid.
#include <glm/glm.hpp>
#include <map>
#include <set>

#include "base/text.h"
#include "io/volumes/dicom/series.h"
#include "io/volumes/samples.h"

namespace splinecast::io {
namespace {

bool resembles_dicom(std::string_view /*name*/, std::string_view head) { return begins_as_dicom(head); }

struct Slice {
  const DicomHeader* file;
  const DicomImage* image;
  glm::dvec3 position{0};
  double height = 0;  // along the normal

  std::string name() const { return excerpt(file->path.filename().string()); }
};

std::vector<Slice> distinct_slices(const DicomSeries& series, FloatFrame& volume) {
  std::vector<Slice> slices;
  std::set<std::tuple<std::string, std::array<double, 4>, double, double, double>> seen;
  for (const DicomHeader& file : series.files) {
    const glm::dvec3 at = file.images[0].position.value_or(glm::dvec3(0));
    if (!file.instance_uid.empty() && !seen.emplace(file.instance_uid, file.images[0].order, at.x, at.y, at.z).second) {
      volume.warnings.emplace_back("copies of the same image are left out");
      continue;
    }
    for (const DicomImage& image : file.images)
      slices.push_back({&file, &image, image.position.value_or(glm::dvec3(0))});
  }
  return slices;
}

// A few scout views may lie across the stack. Any other difference is refused.
void keep_parallel_slices(std::vector<Slice>& slices, FloatFrame& volume) {
  const Slice model = slices[slices.size() / 2];
  const auto scout = [&](const Slice& slice) {
    return std::abs(glm::dot(slice.image->normal(), model.image->normal())) < 0.5 ||
           (model.image->position && !slice.image->position);
  };
  if (const auto scouts = std::ranges::count_if(slices, scout); scouts > 0 && 4 * scouts <= std::ssize(slices)) {
    std::erase_if(slices, scout);
    volume.warnings.push_back(
        fmt::format("{} images that lie across the others, or have no position, are left out", scouts));
  }
  for (const Slice& slice : slices) {
    const auto refuse = [&](std::string_view cause) {
      fail("{} and {} {}, so they make no grid", model.name(), slice.name(), cause);
    };
    if (slice.file->size != model.file->size || slice.file->channels != model.file->channels) refuse("differ in size");
    if (slice.image->position.has_value() != model.image->position.has_value()) refuse("do not both have a position");
    for (int axis = 0; axis < 2; ++axis) {
      const glm::dvec3 step = slice.image->steps[axis], due = model.image->steps[axis];
      if (glm::distance(glm::normalize(step), glm::normalize(due)) > 2e-3)
        refuse("differ in orientation, as in a rotating set of views");
      if (glm::distance(step, due) > 3e-3 * glm::length(due)) refuse("differ in pixel spacing");
    }
  }
}

// Sorts by height, and images at one height into the order of their frames. Returns how many share each height.
size_t sort_slices(std::vector<Slice>& slices, FloatFrame& volume) {
  const glm::dvec3 normal = slices[0].image->normal();
  const auto order = [](const Slice& slice) { return slice.image->order; };
  if (!slices[0].image->position) {
    const double step = slices[0].file->slice_step == 0 ? 1 : std::abs(slices[0].file->slice_step);
    std::ranges::stable_sort(slices, {}, order);
    for (size_t i = 0; i < slices.size(); ++i) slices[i].position = normal * step * static_cast<double>(i);
    volume.space = Space::none;
    volume.warnings.push_back(
        fmt::format("the images have no positions; they are stacked by number, {} mm apart", step));
  }
  for (Slice& slice : slices) {
    slice.height = glm::dot(slice.position, normal);
    if (!std::isfinite(slice.height)) fail("the position of {} is not finite", slice.name());
  }
  std::ranges::stable_sort(slices, {}, &Slice::height);

  const double same = 0.01 * slices[0].image->finest_step();
  std::ptrdiff_t repeats = 0;
  for (auto first = slices.begin(); first != slices.end(); first += repeats) {
    const auto end =
        std::find_if(first, slices.end(), [&](const Slice& slice) { return slice.height - first->height > same; });
    if (repeats > 0 && end - first != repeats) {
      fail("the position of {} has {} images, and that of {} has {}: images are missing or the series is mixed",
           slices[0].name(), repeats, first->name(), end - first);
    }
    repeats = end - first;
    std::ranges::stable_sort(
        first, end, {}, [](const Slice& slice) { return std::tuple(slice.image->order, slice.file, slice.image); });
  }
  return repeats;
}

// Where the gaps between slices differ, the number of planes to resample them to.
std::optional<int64_t> resampled_plane_count(const std::vector<Slice>& slices, FloatFrame& volume) {
  const Slice &first = slices.front(), &last = slices.back();
  const double span = last.height - first.height;
  const double step = span / static_cast<double>(slices.size() - 1);
  const double pixel = first.image->finest_step();
  double narrowest = span, widest = 0, worst = 0;
  for (size_t i = 1; i < slices.size(); ++i) {
    const double height = slices[i].height - first.height;
    if (glm::distance(slices[i].position, glm::mix(first.position, last.position, height / span)) >
        std::max(pixel / 2, 0.02 * step)) {
      fail("{} lies off the line of the other slices, so they make no grid", slices[i].name());
    }
    narrowest = std::min(narrowest, slices[i].height - slices[i - 1].height);
    widest = std::max(widest, slices[i].height - slices[i - 1].height);
    worst = std::max(worst, std::abs(height - step * static_cast<double>(i)));
  }
  // Positions are often rounded to 0.01 mm.
  if (worst <= std::max(0.02 * step, std::min(0.011, 0.1 * step))) return std::nullopt;

  constexpr double most_growth = 16;
  const double planes = std::round(span / narrowest) + 1;
  const std::string gaps =
      fmt::format("the gaps between slices are uneven, from {:.4g} to {:.4g} mm", narrowest, widest);
  if (!(planes <= most_growth * static_cast<double>(slices.size()))) fail("{}: too much so to resample", gaps);
  volume.warnings.push_back(fmt::format("{}; the {} slices are resampled linearly to {}", gaps, slices.size(), planes));
  return static_cast<int64_t>(planes);
}

void read_slices(const std::vector<Slice>& slices, int channel, float* samples, const Progress& progress) {
  const size_t plane = static_cast<size_t>(slices[0].file->size.x) * slices[0].file->size.y;
  std::map<const DicomHeader*, std::vector<DicomTarget>> by_file;
  for (size_t z = 0; z < slices.size(); ++z) by_file[slices[z].file].push_back({slices[z].image, samples + z * plane});
  std::vector<std::pair<const DicomHeader*, std::vector<DicomTarget>>> files(by_file.begin(), by_file.end());
  parallel_steps(files.size(), progress, [&](size_t i) {
    auto& file = files[i];
    std::ranges::sort(file.second, {}, [](const DicomTarget& target) { return target.image->frame; });
    with_context(excerpt(file.first->path.filename().string()), [&] {
      read_dicom_pixels(*file.first, file.second, channel, files.size() == 1 ? progress : Progress());
    });
  });
}

void resample_slices(const std::vector<Slice>& slices, const LargeVector<float>& stack, FloatFrame& volume) {
  const size_t plane = stack.size() / slices.size();
  size_t below = 0;
  for (int z = 0; z < volume.dims.z; ++z) {
    const double height = std::lerp(slices.front().height, slices.back().height, z / (volume.dims.z - 1.0));
    while (below + 2 < slices.size() && slices[below + 1].height <= height) ++below;
    const auto share =
        static_cast<float>((height - slices[below].height) / (slices[below + 1].height - slices[below].height));
    const float* from = &stack[below * plane];
    for (size_t i = 0; i < plane; ++i) volume.samples[z * plane + i] = std::lerp(from[i], from[i + plane], share);
  }
}

FloatFrame read_dicom(const Request& request) {
  const DicomSeries series = choose_dicom_series(
      find_dicom_series({request.path, request.options, request.progress.part(0, 0.3)}), request.options.series);
  FloatFrame volume{.unit = "mm", .space = Space::lps};
  std::vector<Slice> all = distinct_slices(series, volume);
  keep_parallel_slices(all, volume);
  const size_t repeats = sort_slices(all, volume);
  const DicomHeader& file = *all[0].file;
  Layout layout{.dims = {file.size, 1}, .frames = {file.channels, 1, 1, 1}};
  layout.add_frames(3, static_cast<int64_t>(repeats));
  check_frame(request.options.frame, layout.frames[0] * layout.frames[3]);
  std::vector<Slice> slices;
  for (size_t i = request.options.frame / file.channels; i < all.size(); i += repeats) slices.push_back(all[i]);

  // With a tilted gantry, the step between slices is not along their normal.
  glm::dvec3 step = slices[0].image->normal() * (file.slice_step == 0 ? 1 : std::abs(file.slice_step));
  const auto uneven = slices.size() > 1 ? resampled_plane_count(slices, volume) : std::nullopt;
  layout.dims.z = uneven.value_or(slices.size());
  if (slices.size() > 1) step = (slices.back().position - slices[0].position) / static_cast<double>(layout.dims.z - 1);
  volume.world_from_voxel =
      affine(glm::dmat3(slices[0].image->steps[0], slices[0].image->steps[1], step), slices[0].position);
  allocate_frame(volume, layout, request.options.frame);
  LargeVector<float> stack(uneven ? slices.size() * file.size.x * file.size.y : 0);
  read_slices(slices, volume.frame % file.channels, uneven ? stack.data() : volume.samples.data(),
              request.progress.part(0.3, 1));
  if (uneven) resample_slices(slices, stack, volume);

  volume.stored_type = name(file.type);
  volume.value_unit = file.value_unit;
  volume.quantity = file.value_unit == "HU" ? Quantity::ct : file.modality == "MR" ? Quantity::mri : Quantity::unknown;
  volume.warnings.insert(volume.warnings.end(), file.warnings.begin(), file.warnings.end());
  return volume;
}

}  // namespace

extern const Format dicom_format{"dicom", ".dcm .dicom .ima", has_dicom_signature, read_dicom, resembles_dicom};

}  // namespace splinecast::io
