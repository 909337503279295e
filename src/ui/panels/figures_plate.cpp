#include <fmt/core.h>

#include <algorithm>

#include "ui/panels/panels.h"

namespace splinecast::ui {

namespace {

// A quarter of the picture has no room for more.
void brief_plate(const Context& context, gpu::Api api, double frame_ms) {
  const glm::vec2 corner = context.work.view.low + glm::vec2(context.work.panes[0].origin) + px(8);
  Painter().tag(corner, {0, 0}, fmt::format("{}  {} ms", title(api), brief(frame_ms)), api_colour(api));
}

}  // namespace

void figures_plate(Context& context) {
  const Workspace& work = context.work;
  const ViewStatus& status = work.status;
  if (!status.stats) return;
  // While the two take turns, figures that did so too could not be read.
  const gpu::Api api = work.alternate ? work.api() : status.stats->api;
  const std::optional<Meter::Medians> medians = work.meter.medians(api);
  const double frame_ms = work.alternate && medians ? medians->frame_ms : status.stats->frame_ms;
  if (work.scene.layout == Layout::quad) return brief_plate(context, api, frame_ms);

  std::string state = fmt::format("{}  ·  sharing {}", name(work.scene.filter), name(work.hardware.sharing));
  if (status.reduction > 1) {
    state += fmt::format("  ·  1/{} size", status.reduction);
  } else if (status.refinement > 0 && status.refinement < work.scene.refine) {
    state += fmt::format("  ·  refining {}/{}", status.refinement, work.scene.refine);
  }
  const Hardware::Backend& backend = work.hardware[api];
  const std::string device =
      shortened((backend.software ? "Software: " : "") + backend.description, px(250), Font::small);
  const std::string time = fmt::format("{:.{}f} ms", frame_ms, frame_ms < 10 ? 2 : frame_ms < 100 ? 1 : 0);
  const double rate = work.meter.frames_per_second();

  const glm::vec2 low = work.view.low + px(10);
  const float width = std::max({px(214), text_size(device, Font::small).x, text_size(state, Font::small).x});
  const Rect plate{low, low + glm::vec2(width + px(24), px(76))};
  const Rect inside{plate.low + glm::vec2(px(12), px(8)), plate.high - glm::vec2(px(12), px(9))};
  const Painter paint;
  paint.fill(plate, colours::card, 8);
  paint.text(inside.low, {0, 0}, title(api), api_colour(api), Font::large);
  const float base = inside.low.y + px(22);
  const Rect fps =
      paint.text({inside.high.x, base}, {1, 1}, fmt::format("{:.{}f} fps", rate, rate < 10 ? 1 : 0), colours::dim);
  paint.text({std::min(fps.low.x - px(8), inside.high.x - px(52)), base}, {1, 1}, time, colours::text, Font::strong);
  paint.text({inside.low.x, inside.high.y - px(16)}, {0, 1}, device, colours::dim, Font::small);
  paint.text({inside.low.x, inside.high.y}, {0, 1}, state, colours::dim, Font::small);
  context.ui.place("Figures", plate);
}

}  // namespace splinecast::ui
