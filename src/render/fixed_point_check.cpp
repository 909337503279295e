#include "render/fixed_point_check.h"

#include "base/picture_difference.h"

namespace splinecast {

double fixed_point_psnr(FrameInputs inputs, const Scene& scene, glm::ivec2 size) {
  constexpr double rays = 4096;
  size = glm::ceil(glm::dvec2(size) * std::sqrt(rays / size.x / size.y));
  const gpu::Texture picture = inputs.device->make_texture({2, {size, 1}, gpu::Format::rgba8});
  Targets targets;

  const auto draw = [&](Fetch fetch) {
    inputs.fetch = fetch;
    Frame frame(inputs, scene, {size}, targets);
    while (!frame.launches.empty()) frame.launches.queue_next();
    frame.resolve(picture);
    Image image{size, std::vector<uint8_t>(picture.bytes())};
    inputs.backend->read(picture, gpu::writable_bytes_of(image.pixels));
    return image;
  };
  const Image rounded = draw(Fetch::packed16);
  return picture_difference(draw(Fetch::buffer), rounded).psnr;
}

}  // namespace splinecast
