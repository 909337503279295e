// From a level's samples to the coefficients of 4 x 4 x 4 pages. They are prefiltered together, with a halo, so that
// they equal the whole level's to a float's rounding.
#pragma once

#include "render/pages/paged_volume.h"

namespace splinecast {

static_assert(PAGES_IN_GROUP == GROUP_PAGES * GROUP_PAGES * GROUP_PAGES);
constexpr size_t page_floats = size_t{PAGE_SIDE} * PAGE_SIDE * PAGE_SIDE;

// Whether a range of the spline can change the picture. Any thread may ask.
using ShownTest = std::function<bool(glm::vec2)>;

// A group that rays are waiting for.
struct GroupRequest {
  std::shared_ptr<const PagedVolume> volume;
  const PagedGrid* grid = nullptr;
  int entry = 0;             // the group's, in the page table
  uint64_t pages = 0;        // a bit for each that must be given a slot
  bool needs_pages = false;  // the group's range is known, and does not hide it
  ShownTest shows;
  bool guesses = true;  // whether its other pages that show are likely to be needed
};

// What the page table says of a page, or of a whole group.
struct PageSummary {
  glm::vec2 range{0};  // holds the spline there and two cells around; its ends are swapped where all is missing
  int state = PAGE_KNOWN;

  bool is_even() const { return range.x > range.y || (range.x == range.y && state == PAGE_KNOWN); }
};

struct Page {
  PageSummary summary;
  std::vector<float> coefficients;  // none where it is even
};

struct PageGroup {
  PageSummary summary;
  std::vector<Page> pages;  // none where the summary will do
  std::string failure;      // why it could not be read

  size_t bytes() const;
};

PageGroup build_group(const GroupRequest& request, const Progress& progress);

}  // namespace splinecast
