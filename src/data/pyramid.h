#pragma once

#include "data/volume.h"

namespace splinecast {

// What a sample of a level that is built here keeps of those that it covers. Missing ones are left out.
enum class Reduction { mean, commonest, maximum, minimum };

// Any region of one frame at any resolution, in bounded memory. Threads may share it.
class Pyramid {
 public:
  Pyramid() = default;
  Pyramid(const Pyramid&) = delete;
  Pyramid& operator=(const Pyramid&) = delete;
  virtual ~Pyramid() = default;

  // Finest first: those that the file holds, then those that are built when they are read. For a streamed volume the
  // last is its preview, which is read at once but may be a mere subsample.
  virtual const std::vector<Level>& levels() const = 0;
  // `region` lies within the level. The block has the volume's type and scale. `reduction` plays no part for a level
  // that the file holds. `progress` is called often, so that it can cancel.
  virtual Block read(int level, const Region& region, Reduction reduction, const Progress& progress) const = 0;
};

// The volume's own, or else one over its voxels in memory.
std::shared_ptr<const Pyramid> pyramid_of(const std::shared_ptr<const Volume>& volume);

}  // namespace splinecast
