#pragma once

#include "render/view.h"

namespace splinecast {
namespace language {
#include "lab/baseline_params.h"
}

namespace lab {

// Plain trilinear or naive tricubic: see kernels/lab/baseline.h. It draws a scene's first layer over black, with its
// transfer function, step and headlight.
class BaselineRaycaster {
 public:
  BaselineRaycaster(gpu::Device& device, gpu::Backend& backend, const Scene& scene, const Volume& volume, Filter filter,
                    glm::ivec2 size);

  // Returns the kernel's time in ms.
  double draw(gpu::Backend& backend, const Camera& camera, bool counts_samples = false);
  // Draws it too.
  double count_samples(gpu::Backend& backend, const Camera& camera);
  Image picture(gpu::Backend& backend) const;

 private:
  void upload_table(gpu::Backend& backend, const Transfer& transfer, Interval values);

  gpu::Device* device_;
  const Volume* volume_;
  Filter filter_;
  double step_;  // world units
  language::BaselineParams params_{};
  gpu::Texture grid_, table_, picture_;
  gpu::Buffer counts_;
};

}  // namespace lab
}  // namespace splinecast
