#include "io/volumes/dicom/stack.h"

#include <glm/glm.hpp>
#include <map>
#include <set>

#include "base/error.h"
#include "io/input_limits.h"
#include "io/volumes/geometry.h"
#include "io/volumes/layout.h"

namespace splinecast::io {
namespace {

std::vector<DicomSlice> distinct_slices(const std::vector<DicomHeader>& files, GridInfo& info) {
  // Some anonymisers give all images one UID.
  const auto identity = [](const DicomHeader* file) {
    const DicomKeys& keys = file->images[0].keys;
    const glm::dvec3 at = file->images[0].position.value_or(glm::dvec3(0));
    return std::tuple(std::tie(file->instance_uid, keys.diffusion), at.x, at.y, at.z, keys.component(), keys.moment());
  };
  std::set<decltype(identity(nullptr))> seen;
  std::vector<DicomSlice> slices;
  for (const DicomHeader& file : files) {
    if (!file.instance_uid.empty() && !seen.insert(identity(&file)).second) {
      info.warnings.emplace_back("copies of the same image are left out");
      continue;
    }
    for (const DicomImage& image : file.images)
      slices.push_back(
          {.file = &file, .image = &image, .position = image.position.value_or(glm::dvec3(0)), .keys = image.keys});
  }
  return slices;
}

bool is_scout(const DicomSlice& slice, const DicomSlice& model) {
  return std::abs(glm::dot(slice.image->normal(), model.image->normal())) < 0.5 ||
         (model.image->position && !slice.image->position) || (slice.file->auxiliary && !model.file->auxiliary);
}

// A few scout views or captures of the screen may lie among the slices. Any other difference is refused.
void keep_parallel_slices(std::vector<DicomSlice>& slices, GridInfo& info) {
  for (const size_t index : {slices.size() / 2, size_t{0}, slices.size() - 1}) {
    const auto scout = [model = slices[index]](const DicomSlice& slice) { return is_scout(slice, model); };
    const auto scouts = std::ranges::count_if(slices, scout);
    if (scouts == 0 || 4 * scouts > std::ssize(slices)) continue;
    std::erase_if(slices, scout);
    info.warnings.push_back(fmt::format(
        "{} images are left out: they lie across the others, have no position, or are localizers or screen captures",
        scouts));
    break;
  }
  const DicomSlice& model = slices[slices.size() / 2];
  for (const DicomSlice& slice : slices) {
    const auto refuse = [&](std::string_view cause) {
      fail("{} and {} {}, so they make no grid", model.file->name(), slice.file->name(), cause);
    };
    if (slice.file->size != model.file->size || slice.file->channels != model.file->channels) refuse("differ in size");
    if (slice.file->segmentation != model.file->segmentation) refuse("are not segmentations of one kind");
    if (slice.image->position.has_value() != model.image->position.has_value()) refuse("do not both have a position");
    for (int axis = 0; axis < 2; ++axis) {
      const glm::dvec3 step = slice.image->steps[axis], due = model.image->steps[axis];
      if (glm::distance(glm::normalize(step), glm::normalize(due)) > 2e-3)
        refuse("differ in orientation, as in a rotating set of views");
      if (glm::distance(step, due) > 3e-3 * glm::length(due)) refuse("differ in pixel spacing");
    }
  }
}

double stated_slice_step(const DicomSlice& slice) {
  return slice.file->slice_step == 0 ? 1 : std::abs(slice.file->slice_step);
}

// By their slice locations, or else by number. Then each declared time, component and segment has a stack of its own.
void place_without_positions(std::vector<DicomSlice>& slices, GridInfo& info) {
  const double step = stated_slice_step(slices[0]);
  const glm::dvec3 normal = slices[0].image->normal();
  const auto lies_elsewhere = [&](const DicomSlice& slice) {
    return slice.image->location != slices[0].image->location;
  };
  if (std::ranges::any_of(slices, lies_elsewhere)) {
    for (DicomSlice& slice : slices) slice.position = normal * slice.image->location;
    info.warnings.emplace_back("the images have no positions; they are stacked by their slice locations");
    return;
  }
  std::ranges::stable_sort(
      slices, {}, [](const DicomSlice& slice) { return std::tie(slice.keys.acquisition, slice.keys.instance); });
  const auto stack_of = [](const DicomImage* image) {
    return std::tuple(image->keys.component(), std::tie(image->keys.times, image->keys.diffusion), image->segment);
  };
  std::map<decltype(stack_of(nullptr)), double> counts;
  for (DicomSlice& slice : slices) slice.position = normal * step * counts[stack_of(slice.image)]++;
  if (counts.size() < slices.size() || slices.size() == 1)
    info.warnings.push_back(fmt::format("the images have no positions; they are stacked by number, {} mm apart", step));
}

DicomPositions group_by_position(std::vector<DicomSlice> slices) {
  const glm::dvec3 normal = slices[0].image->normal();
  const double pixel = slices[0].image->finest_step();
  for (DicomSlice& slice : slices) {
    slice.height = glm::dot(slice.position, normal);
    if (!std::isfinite(slice.height)) fail("the position of {} is not finite", slice.file->name());
  }
  std::ranges::stable_sort(slices, {}, &DicomSlice::height);
  DicomPositions positions;
  for (const DicomSlice& slice : slices) {
    if (positions.empty() || slice.height - positions.back()[0].height > 0.01 * pixel) positions.emplace_back();
    positions.back().push_back(slice);
    if (const DicomSlice& first = positions.back()[0]; glm::distance(slice.position, first.position) > pixel / 2)
      fail("{} and {} lie side by side in one plane, as tiles, so they make no grid", first.file->name(),
           slice.file->name());
  }
  return positions;
}

// With a tilted gantry, that line is not along the normal.
void require_one_line(const DicomPositions& positions) {
  const DicomSlice &first = positions[0][0], &last = positions.back()[0];
  const double span = last.height - first.height;
  const double most = std::max(first.image->finest_step() / 2, 0.02 * span / static_cast<double>(positions.size() - 1));
  for (const auto& images : positions) {
    const glm::dvec3 due = glm::mix(first.position, last.position, (images[0].height - first.height) / span);
    if (glm::distance(images[0].position, due) > most)
      fail("{} lies off the line of the other slices, so they make no grid", images[0].file->name());
  }
}

// The narrowest and the widest.
Interval gaps_between(const std::vector<double>& heights) {
  Interval gaps{INFINITY, 0};
  for (size_t i = 1; i < heights.size(); ++i)
    gaps = {std::min(gaps.low, heights[i] - heights[i - 1]), std::max(gaps.high, heights[i] - heights[i - 1])};
  return gaps;
}

std::string uneven_gaps_text(const std::vector<double>& heights) {
  const Interval gaps = gaps_between(heights);
  return fmt::format("the gaps between slices are uneven, from {:.4g} to {:.4g} mm", gaps.low, gaps.high);
}

// Whether evenly spaced planes of these numbers lie at these heights.
bool is_even(const std::vector<double>& heights, const std::vector<double>& planes) {
  if (heights.size() == 1) return true;
  const double step = (heights.back() - heights[0]) / planes.back();
  const double most = std::max(0.02 * step, std::min(0.011, 0.1 * step));  // positions are often rounded to 0.01 mm
  for (size_t i = 0; i < heights.size(); ++i) {
    if (!(std::abs(heights[i] - heights[0] - step * planes[i]) <= most)) return false;
  }
  return true;
}

// A segmentation leaves out its empty planes, so each gap is a whole number of steps.
std::vector<double> segmentation_planes(const std::vector<double>& heights, double stated_step) {
  for (const double step : {stated_step, gaps_between(heights).low}) {
    std::vector<double> planes{0};
    for (size_t i = 1; i < heights.size() && step > 0; ++i) {
      const double steps = (heights[i] - heights[i - 1]) / step;
      if (steps > 0.5 && std::abs(steps - std::round(steps)) < 0.1) planes.push_back(planes.back() + std::round(steps));
    }
    if (planes.size() == heights.size() && planes.back() < max_axis_samples && is_even(heights, planes)) return planes;
  }
  fail("{}, and a segmentation cannot be resampled", uneven_gaps_text(heights));
}

// Sets the slices' planes, and returns the number of planes in the grid.
int64_t number_planes(DicomPositions& positions, DicomStack& stack, GridInfo& info) {
  std::vector<double> heights, planes;
  for (const auto& images : positions) {
    planes.push_back(static_cast<double>(heights.size()));
    heights.push_back(images[0].height);
  }
  if (const DicomHeader& file = *positions[0][0].file; file.segmentation != Segmentation::none)
    planes = segmentation_planes(heights, std::abs(file.slice_step));
  for (size_t i = 0; i < positions.size(); ++i) {
    for (DicomSlice& slice : positions[i]) slice.plane = static_cast<int>(planes[i]);
  }
  if (is_even(heights, planes)) return static_cast<int64_t>(planes.back()) + 1;

  constexpr double most_growth = 16;
  const double count = std::round((heights.back() - heights[0]) / gaps_between(heights).low) + 1;
  if (!(count <= most_growth * static_cast<double>(heights.size())))
    fail("{}: too much so to resample", uneven_gaps_text(heights));
  info.warnings.push_back(
      fmt::format("{}; the {} slices are resampled linearly to {}", uneven_gaps_text(heights), heights.size(), count));
  stack.uneven_heights = std::move(heights);
  return static_cast<int64_t>(count);
}

// Masks make one frame of labels, and layers a frame for each segment.
std::vector<FrameAxis> gather_segments(const DicomPositions& positions, DicomStack& stack) {
  const DicomHeader& file = *positions[0][0].file;
  std::map<int, std::vector<DicomSlice>> frames;
  for (const auto& images : positions) {
    std::set<int> segments;
    for (const DicomSlice& slice : images) {
      if (!segments.insert(slice.image->segment).second)
        fail("segment {} has several images at one position, which is not supported", slice.image->segment);
      frames[file.segmentation == Segmentation::layers ? slice.image->segment : 0].push_back(slice);
    }
  }
  const std::map<int, std::string> names(file.segment_names.begin(), file.segment_names.end());
  FrameAxis axis{FrameAxis::Kind::channel, static_cast<int>(frames.size())};
  for (auto& [segment, slices] : frames) {
    const auto name = names.find(segment);
    axis.names.push_back(name == names.end() || name->second.empty() ? fmt::format("segment {}", segment)
                                                                     : name->second);
    stack.frames.push_back(std::move(slices));
  }
  return {axis};
}

std::vector<FrameAxis> gather_frames(DicomPositions& positions, DicomStack& stack) {
  auto axes = order_dicom_frames(positions);
  stack.frames.resize(positions[0].size());
  for (const auto& images : positions) {
    for (size_t frame = 0; frame < images.size(); ++frame) stack.frames[frame].push_back(images[frame]);
  }
  return axes;
}

}  // namespace

DicomStack stack_dicom_images(const std::vector<DicomHeader>& files, GridInfo& info) {
  std::vector<DicomSlice> slices = distinct_slices(files, info);
  keep_parallel_slices(slices, info);
  if (!slices[0].image->position) place_without_positions(slices, info);
  DicomPositions positions = group_by_position(std::move(slices));
  if (positions.size() > 1) require_one_line(positions);

  DicomStack stack;
  const DicomHeader& file = *positions[0][0].file;
  Layout layout{.dims = {file.size, number_planes(positions, stack, info)}};
  layout.add_axis(Layout::within_voxel, FrameAxis::Kind::channel, file.channels, file.channel_names);
  for (FrameAxis& axis : file.segmentation > Segmentation::label_map ? gather_segments(positions, stack)
                                                                     : gather_frames(positions, stack))
    layout.add_axis(Layout::by_grid, axis.kind, axis.count, std::move(axis.names), axis.step);
  layout.value_count();
  info.dims = layout.dims;
  info.axes = std::move(layout.axes);

  const DicomSlice &first = positions[0][0], &last = positions.back()[0];
  const glm::dvec3 step = positions.size() == 1 ? first.image->normal() * stated_slice_step(first)
                                                : (last.position - first.position) / (info.dims.z - 1.0);
  info.world_from_voxel = affine(glm::dmat3(first.image->steps[0], first.image->steps[1], step), first.position);
  info.unit = "mm";
  if (file.in_patient_space) {
    info.space = Space::lps;
    info.reference = Reference::scanner;
  }
  return stack;
}

}  // namespace splinecast::io
