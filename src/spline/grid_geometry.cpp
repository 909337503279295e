#include "spline/grid_geometry.h"

#include "base/error.h"

namespace splinecast {

void GridView::add(const VoxelView& voxels, const Statistics& statistics, const Coding& coding) {
  if (!components.empty() && coding.least > 0)
    fail_usage("the filter log-cubic takes one component, since a sum of logarithms is no weighted sum");
  geometry.codings.resize(components.size());
  geometry.codings.push_back(coding);
  components.emplace_back(voxels, statistics, coding);
  // If one component carries marks, all must.
  if (std::ranges::none_of(components, [](const SampleRows& each) { return each.fill_range.has_value(); })) return;
  for (SampleRows& each : components) each.fill_range = each.fill_range.value_or(Interval{});
}

GridView view_of(const Volume& volume, Edges edges, const Coding& coding) {
  GridView view{{}, {volume, edges}};
  view.add(volume.view(), volume.statistics, coding);
  return view;
}

GridView view_of(std::span<const Volume> components, Edges edges, Filter filter, Labels labels) {
  GridView view{{}, {components[0], edges}};
  for (const Volume& each : components)
    view.add(each.view(), each.statistics,
             labels == Labels::exact ? coding_for(each, filter) : linear_coding(each.view(), each.statistics, filter));
  return view;
}

}  // namespace splinecast
