#include "render/coded_volume.h"

namespace splinecast {

CodedVolume::CodedVolume(std::shared_ptr<const Volume> volume, Filter filter, Edges edges)
    : volume_(std::move(volume)),
      filter_(filter),
      edges_(with_walls_as(Edge::reflect, edges)),
      coding_(coding_for(*volume_, filter)),
      labels_(coding_.labels) {}

bool CodedVolume::is(const Volume& volume, Filter filter, Edges edges) const {
  return volume_.get() == &volume && filter_ == filter && edges_ == with_walls_as(Edge::reflect, edges);
}

const std::vector<Exact>& CodedVolume::labels() const {
  if (!labels_) labels_ = std::make_shared<const std::vector<Exact>>(distinct_labels(*volume_));
  return *labels_;
}

}  // namespace splinecast
