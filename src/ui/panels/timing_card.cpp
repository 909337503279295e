#include <fmt/core.h>

#include <algorithm>

#include "ui/panels/panels.h"

namespace splinecast::ui {

namespace {

// A quarter of the picture has no room for more.
void brief_timing(const ViewState& view, gpu::Api api, double frame_ms) {
  const glm::vec2 corner = view.rect.low + glm::vec2(view.panes[0].origin) + px(8);
  Painter().tag(corner, {0, 0}, fmt::format("{}  {} ms", title(api), brief(frame_ms)), api_colour(api));
}

}  // namespace

void timing_card(Controls& ui, const Scene& scene, const ViewState& view, const LabState& lab, const Hardware& hardware,
                 gpu::Api chosen) {
  const ViewStatus& status = view.status;
  if (!status.stats || scene.layout == Layout::mosaic) return;
  // While the two take turns, figures that did so too could not be read.
  const gpu::Api api = lab.alternate ? chosen : status.stats->api;
  const std::optional<Meter::Medians> medians = lab.meter.medians(api);
  const double frame_ms = lab.alternate && medians ? medians->frame_ms : status.stats->frame_ms;
  if (scene.layout == Layout::quad) return brief_timing(view, api, frame_ms);

  std::string state = fmt::format("{}  ·  sharing {}", name(scene.first().filter), name(hardware.sharing));
  if (status.stats->paged)
    state += status.stats->is_draft ? "  ·  draft" : fmt::format("  ·  level {}", status.stats->level);
  if (status.reduction > 1) {
    state += fmt::format("  ·  1/{} size", status.reduction);
  } else if (status.refinement > 0 && status.refinement < scene.refine) {
    state += fmt::format("  ·  refining {}/{}", status.refinement, scene.refine);
  }
  const Hardware::Backend& backend = hardware[api];
  const std::string device =
      shortened((backend.software ? "Software: " : "") + backend.description, px(250), Font::small);
  const std::string time = fmt::format("{:.{}f} ms to draw", frame_ms, frame_ms < 10 ? 2 : frame_ms < 100 ? 1 : 0);
  const std::optional<double> rate = lab.meter.frames_per_second();
  const std::string shown = rate ? fmt::format("On screen: {:.{}f} frames a second", *rate, *rate < 10 ? 1 : 0)
                                 : "At rest: nothing is being drawn";

  const glm::vec2 low = view.rect.low + px(10);
  const float width = std::max({px(214), text_size(device, Font::small).x, text_size(state, Font::small).x});
  const Rect plate{low, low + glm::vec2(width + px(24), px(92))};
  const Rect inside{plate.low + glm::vec2(px(12), px(8)), plate.high - glm::vec2(px(12), px(9))};
  const Painter paint;
  paint.fill(plate, colours::card, 8);
  paint.text(inside.low, {0, 0}, title(api), api_colour(api), Font::large);
  paint.text({inside.high.x, inside.low.y + px(22)}, {1, 1}, time, colours::text, Font::strong);
  paint.text({inside.low.x, inside.high.y - px(32)}, {0, 1}, shown, colours::dim, Font::small);
  paint.text({inside.low.x, inside.high.y - px(16)}, {0, 1}, device, colours::dim, Font::small);
  paint.text({inside.low.x, inside.high.y}, {0, 1}, state, colours::dim, Font::small);
  ui.place("Figures", plate);
}

}  // namespace splinecast::ui
