#include "render/canvas.h"

#include <algorithm>
#include <bit>

#include "render/canvas_state.h"

namespace splinecast {

Canvas::Canvas() : state_(std::make_unique<CanvasState>()) {}
Canvas::Canvas(Canvas&&) noexcept = default;
Canvas& Canvas::operator=(Canvas&&) noexcept = default;
Canvas::~Canvas() = default;

const gpu::Texture& Canvas::picture() const { return state_->picture; }
const FrameStats& Canvas::stats() const { return state_->stats; }

std::optional<Loading> Canvas::loading() const {
  return state_->frame && state_->frame->demand.loading ? state_->frame->demand.loading : state_->loading;
}

Image Canvas::read() const { return state_->read(); }

FloatImage Canvas::read_radiance() const {
  FloatImage image{picture().spec().size};
  for (size_t band = 0; band < state_->outlines.size(); ++band) {
    const size_t start = image.pixels.size();
    image.pixels.resize(start + voxel_count({state_->targets[band].size, 1}));
    state_->backend->read(state_->targets[band].rays, std::as_writable_bytes(std::span(image.pixels).subspan(start)));
  }
  state_->backend->finish();
  return image;
}

Image CanvasState::read() const {
  if (!picture) return {};
  Image image{picture.spec().size, std::vector<uint8_t>(picture.bytes())};
  backend->read(picture, gpu::writable_bytes_of(image.pixels));
  backend->finish();
  return image;
}

std::optional<glm::dvec3> Canvas::pick(glm::ivec2 pixel) const {
  const auto inside = [](glm::ivec2 at, glm::ivec4 area) {
    return at.x >= area.x && at.y >= area.y && at.x < area.z && at.y < area.w;
  };
  const auto band = std::ranges::find_if(state_->outlines, [&](const FrameOutline& outline) {
    return inside(pixel - glm::ivec2(outline.tile), {0, 0, outline.tile.z, outline.tile.w});
  });
  if (band == state_->outlines.end()) return std::nullopt;
  const FrameOutline& outline = *band;
  const Targets& targets = state_->targets[band - state_->outlines.begin()];
  const glm::ivec2 at = pixel - glm::ivec2(outline.tile);

  const size_t index = static_cast<size_t>(at.y) * outline.tile.z + at.x;
  const auto depth_in = [&](size_t plane) {
    float depth = 0;
    state_->backend->read(targets.planes, std::as_writable_bytes(std::span(&depth, 1)),
                          (plane * outline.tile.z * outline.tile.w + index) * sizeof depth);
    return depth;
  };
  glm::vec4 gathered(0);
  if (inside(at, outline.area)) {
    state_->backend->read(targets.rays, std::as_writable_bytes(std::span(&gathered, 1)), index * sizeof gathered);
  }
  const float weight = gathered.w;
  const float solid = outline.has_solids ? depth_in(PLANE_SOLID_DEPTH) : std::bit_cast<float>(NO_SOLID);
  const float medium = weight > 0.01f ? depth_in(PLANE_MEDIUM_DEPTH) / weight : std::bit_cast<float>(NO_SOLID);
  state_->backend->finish();

  const bool solid_shows = weight < 0.5f && solid < std::bit_cast<float>(NO_SOLID);
  const float depth = solid_shows ? solid : medium;
  if (std::bit_cast<uint32_t>(depth) == NO_SOLID) return std::nullopt;
  return outline.view.world_at(pixel, depth);
}

}  // namespace splinecast
