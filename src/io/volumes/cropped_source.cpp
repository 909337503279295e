#include "io/volumes/cropped_source.h"

#include <glm/glm.hpp>

namespace splinecast {
namespace {

class CroppedSource : public VolumeSource {
 public:
  CroppedSource(std::shared_ptr<VolumeSource> whole, const Region& box)
      : VolumeSource(whole->info), whole_(std::move(whole)), low_(box.low) {
    info.periodic &= box.count() == info.dims;
    info.dims = box.count();
    info.world_from_voxel[3] = glm::dvec4(info.world(low_), 1);
    info.chunk = glm::min(info.chunk, info.dims);
    info.coarse_levels.clear();
    is_decided = whole_->is_decided;
  }

  Block read(int frame, const Region& region, const Progress& progress) override {
    return whole_->read_level(0, frame, {region.low + low_, region.high + low_}, progress);
  }
  bool is_concurrent() const override { return whole_->is_concurrent(); }

 private:
  std::shared_ptr<VolumeSource> whole_;
  glm::ivec3 low_;
};

}  // namespace

std::shared_ptr<VolumeSource> cropped_source(std::shared_ptr<VolumeSource> whole, const Region& box) {
  return std::make_shared<CroppedSource>(std::move(whole), box);
}

}  // namespace splinecast
