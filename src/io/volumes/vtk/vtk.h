// What VTK's legacy and XML formats share.
#pragma once

#include "io/volumes/array_source.h"
#include "io/volumes/format.h"

namespace splinecast::io {

struct VtkArray {
  std::string name;
  int64_t components = 1;
  bool on_cells = false;
  bool is_scalars = false;  // marked so by the file
  bool is_colour = false;
  std::vector<std::string> component_names;
};

// The higher, the better a choice: the name in `--series`, else the scalars, else an array of one component.
// Points come before cells. Below 0 for no choice at all.
int vtk_preference(const VtkArray& array, const ReadOptions& options);
// Refuses a file with no `chosen` array, and warns if the file did not mark it.
void report_vtk_choice(const std::vector<VtkArray>& arrays, const VtkArray* chosen, const ReadOptions& options,
                       GridInfo& info);

// Resampling to an image, as in ParaView, marks the points that lay outside the data. Where `arrays` has that mask and
// the values are floats, those points become NaN. `open` is the format's, and opens the mask.
std::unique_ptr<VolumeSource> with_vtk_mask(std::unique_ptr<VolumeSource> values, const std::vector<VtkArray>& arrays,
                                            const Request& request, decltype(Format::open) open);

// For StoredValues::check_rest, since other arrays may follow.
inline void ignore_rest(Stream& /*rest*/, std::vector<std::string>& /*warnings*/) {}

// Cell data has one sample fewer on each axis, half a step further on.
Layout vtk_layout(glm::i64vec3 points, const VtkArray& array);
glm::dmat4 vtk_placement(const glm::dmat4& world_from_point, glm::i64vec3 points, const VtkArray& array);

}  // namespace splinecast::io
