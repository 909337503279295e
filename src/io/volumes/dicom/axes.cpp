// What the images that share a position stand for: times, or components such as echoes and diffusion gradients.
#include <cmath>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "io/volumes/dicom/stack.h"

namespace splinecast::io {
namespace {

// Clears each number of a key that never differs between the images of one position. It may still differ from slice to
// slice. Returns whether any is left.
template <size_t count>
bool keep_varying_keys(DicomPositions& positions, std::array<double, count> DicomKeys::* member) {
  std::array<bool, count> varies{};
  for (const auto& images : positions) {
    for (const DicomSlice& slice : images) {
      for (size_t i = 0; i < count; ++i) varies[i] |= (slice.keys.*member)[i] != (images[0].keys.*member)[i];
    }
  }
  for (auto& images : positions) {
    for (DicomSlice& slice : images) {
      for (size_t i = 0; i < count; ++i) (slice.keys.*member)[i] *= varies[i] ? 1 : 0;
    }
  }
  return std::ranges::count(varies, true) > 0;
}

// The first slice that is of another echo, gradient or the like than the one at the lowest position; null if none is.
const DicomSlice* find_mismatch(const DicomPositions& positions) {
  constexpr int fixed_contrasts = 3;  // the part and the echo: inversion times, say, follow the heartbeat
  const auto close = [](double one, double other) { return std::abs(one - other) <= 1e-3 * (1 + std::abs(one)); };
  for (const auto& images : positions) {
    for (size_t frame = 0; frame < images.size(); ++frame) {
      const DicomKeys &keys = images[frame].keys, &due = positions[0][frame].keys;
      if (!std::ranges::equal(keys.dimensions, due.dimensions) ||
          !std::equal(keys.contrast.begin(), keys.contrast.begin() + fixed_contrasts, due.contrast.begin(), close) ||
          !std::ranges::equal(keys.diffusion, due.diffusion, close))
        return &images[frame];
    }
  }
  return nullptr;
}

// In seconds; 0 where it is unknown or uneven.
double dicom_time_step(std::span<const DicomSlice> times) {
  const double stated = times[0].file->time_step;
  for (const auto member : {&DicomKeys::delay, &DicomKeys::clock}) {
    const double step = (times.back().keys.*member - times[0].keys.*member) / static_cast<double>(times.size() - 1);
    const auto uneven = [&](const DicomSlice& one, const DicomSlice& next) {
      return std::abs(next.keys.*member - one.keys.*member - step) > 0.1 * step;
    };
    if (step > 0 && std::ranges::adjacent_find(times, uneven) == times.end())
      return std::abs(step - stated) < 0.02 * step ? stated : step;  // clocks jitter
  }
  return times[0].keys.clock == times.back().keys.clock && times[0].keys.delay == times.back().keys.delay ? stated : 0;
}

// An axis whose places are the first of every `stride` images.
FrameAxis component_axis(const std::vector<DicomSlice>& images, size_t stride, bool has_diffusion) {
  FrameAxis axis{FrameAxis::Kind::component, static_cast<int>(images.size() / stride)};
  for (size_t i = 0; i < images.size(); i += stride) {
    std::string name = images[i].keys.name();
    const auto [b_value, x, y, z] = images[i].keys.diffusion;
    if (has_diffusion) name += fmt::format(" b={:g}", b_value);
    if (x != 0 || y != 0 || z != 0) name += fmt::format(" ({:.3g},{:.3g},{:.3g})", x, y, z);
    axis.names.emplace_back(trim(name));
  }
  if (std::ranges::count(axis.names, "") > 0) axis.names.clear();
  return axis;
}

}  // namespace

std::vector<FrameAxis> order_dicom_frames(DicomPositions& positions) {
  const std::vector<DicomSlice>& lowest = positions[0];
  for (const auto& images : positions) {
    if (images.size() == lowest.size()) continue;
    fail("the position of {} has {} images, and that of {} has {}: images are missing or the series is mixed",
         lowest[0].file->name(), lowest.size(), images[0].file->name(), images.size());
  }
  if (lowest.size() == 1) return {};
  keep_varying_keys(positions, &DicomKeys::dimensions);
  keep_varying_keys(positions, &DicomKeys::contrast);
  const bool has_diffusion = keep_varying_keys(positions, &DicomKeys::diffusion);

  const auto sort_by = [&](const auto& key) {
    for (auto& images : positions) {
      std::ranges::sort(images, {}, [&](const DicomSlice& slice) {
        return std::tuple(slice.keys.component(), key(slice.keys), slice.file, slice.image);
      });
    }
  };
  // Gradients stay in the order of acquisition, which is that of the users' own tables, if all positions agree on it.
  sort_by([](const DicomKeys& keys) { return std::tuple_cat(keys.moment(), std::tie(keys.diffusion)); });
  if (find_mismatch(positions))
    sort_by([](const DicomKeys& keys) { return std::tuple_cat(std::tie(keys.diffusion), keys.moment()); });
  if (const DicomSlice* odd = find_mismatch(positions)) {
    fail(
        "the images at the positions of {} and {} differ in echo, b-value or the like: images are missing or the "
        "series is mixed",
        lowest[0].file->name(), odd->file->name());
  }

  // Time is an axis where each component is repeated as often as the first.
  const auto alike = [&](size_t one, size_t other) {
    return lowest[one].keys.component() == lowest[other].keys.component() &&
           lowest[one].keys.diffusion == lowest[other].keys.diffusion;
  };
  size_t times = 1;
  while (times < lowest.size() && alike(0, times)) ++times;
  for (size_t i = 1; i < lowest.size(); ++i) {
    if (lowest.size() % times != 0 || alike(i - 1, i) == (i % times == 0)) times = 1;
  }
  std::vector<FrameAxis> axes;
  if (times > 1)
    axes.push_back(
        {FrameAxis::Kind::time, static_cast<int>(times), {}, dicom_time_step(std::span(lowest).first(times))});
  if (times < lowest.size()) axes.push_back(component_axis(lowest, times, has_diffusion));
  return axes;
}

}  // namespace splinecast::io
