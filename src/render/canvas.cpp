#include "render/canvas.h"

#include <bit>

#include "render/canvas_state.h"

namespace splinecast {

Canvas::Canvas() : state_(std::make_unique<CanvasState>()) {}
Canvas::Canvas(Canvas&&) noexcept = default;
Canvas& Canvas::operator=(Canvas&&) noexcept = default;
Canvas::~Canvas() = default;

const gpu::Texture& Canvas::picture() const { return state_->picture; }
const FrameStats& Canvas::stats() const { return state_->stats; }

Image Canvas::read() const {
  if (!state_->picture) return {};
  Image image{state_->picture.spec().size, std::vector<uint8_t>(state_->picture.bytes())};
  state_->backend->read(state_->picture, gpu::writable_bytes_of(image.pixels));
  state_->backend->finish();
  return image;
}

std::optional<glm::dvec3> Canvas::pick(glm::ivec2 pixel) const {
  if (!state_->outline) return std::nullopt;
  const FrameOutline& outline = *state_->outline;
  const glm::ivec2 at = pixel - glm::ivec2(outline.tile);
  const auto inside = [&](glm::ivec4 area) {
    return at.x >= area.x && at.y >= area.y && at.x < area.z && at.y < area.w;
  };
  if (!inside({0, 0, outline.tile.z, outline.tile.w})) return std::nullopt;

  const size_t index = static_cast<size_t>(at.y) * outline.tile.z + at.x;
  const auto layer = [&](size_t plane) {
    float depth = 0;
    state_->backend->read(state_->targets.layers, std::as_writable_bytes(std::span(&depth, 1)),
                          (plane * outline.tile.z * outline.tile.w + index) * sizeof depth);
    return depth;
  };
  glm::vec4 gathered(0);
  if (inside(outline.area)) {
    state_->backend->read(state_->targets.rays, std::as_writable_bytes(std::span(&gathered, 1)),
                          index * sizeof gathered);
  }
  const float weight = outline.projection ? gathered.y : gathered.w;
  const float solid = outline.has_solids ? layer(LAYER_SOLID_DEPTH) : std::bit_cast<float>(NO_SOLID);
  const float medium = weight > 0.01f ? layer(LAYER_MEDIUM_DEPTH) / weight : std::bit_cast<float>(NO_SOLID);
  state_->backend->finish();

  const bool solid_shows =
      outline.projection ? solid < medium : weight < 0.5f && solid < std::bit_cast<float>(NO_SOLID);
  const float depth = solid_shows ? solid : medium;
  if (std::bit_cast<uint32_t>(depth) == NO_SOLID) return std::nullopt;
  return outline.view.world_at(pixel, depth);
}

}  // namespace splinecast
