#include "render/fixed_point_check.h"

#include <algorithm>

#include "base/picture_difference.h"

namespace splinecast {

std::optional<double> fixed_point_psnr(FrameInputs inputs, const Scene& scene, glm::ivec2 size) {
  constexpr double rays = 4096;
  constexpr size_t fewest_shown = 64;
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
  const Image exact = draw(Fetch::buffer);
  const auto is_like_the_corner = [&](const Image& image, size_t i) {
    return std::equal(&exact.pixels[0], &exact.pixels[3], &image.pixels[i]);
  };
  size_t shown = 0;
  for (size_t i = 0; i < exact.pixels.size(); i += 4)
    shown += !is_like_the_corner(exact, i) || !is_like_the_corner(rounded, i);
  const double psnr = picture_difference(exact, rounded).psnr;
  if (shown < fewest_shown && std::isinf(psnr)) return std::nullopt;
  return psnr + 10 * std::log10(static_cast<double>(shown) / size.x / size.y);
}

}  // namespace splinecast
