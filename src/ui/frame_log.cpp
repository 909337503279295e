#include "ui/frame_log.h"

#include <nlohmann/json.hpp>

namespace splinecast::ui {
namespace {

nlohmann::json view_record(const ViewStatus& status) {
  if (!status.stats) return nullptr;
  const FrameStats& stats = *status.stats;
  return {{"backend", name(stats.api)},     {"fetch", name(stats.fetch)}, {"samples", stats.samples},
          {"kernel_ms", stats.kernel_ms},   {"frame_ms", stats.frame_ms}, {"reduction", status.reduction},
          {"refinement", status.refinement}};
}

nlohmann::json vector_record(glm::dvec3 v) { return {v.x, v.y, v.z}; }

}  // namespace

nlohmann::json frame_record(const LoopState& loop, const Workspace& work, const Controls& controls) {
  using Json = nlohmann::json;
  Json record = {{"frames", loop.frames},
                 {"at_rest", loop.at_rest},
                 {"last_key", loop.last_key},
                 {"title", loop.title},
                 {"size", {loop.size.x, loop.size.y}},
                 {"copied", loop.copied},
                 {"tooltip", controls.tooltip()},
                 {"scene", work.volume ? Json(settings_of({work.scene, work.device})) : Json()},
                 {"task", work.task ? Json(work.task->label) : Json()},
                 {"sharing", name(work.hardware.sharing)},
                 {"picture", view_record(work.status)},
                 {"right_picture", view_record(work.comparison.right_status)},
                 {"energies", work.playback.energies.size()},
                 {"notices", Json::array()}};
  for (const Controls::Placed& placed : controls.placed()) {
    record["controls"][placed.name] = {placed.rect.low.x, placed.rect.low.y, placed.rect.high.x, placed.rect.high.y};
  }
  for (const Notice& notice : work.notices) record["notices"].push_back(notice.text);
  for (const gpu::Api api : {gpu::Api::gl, gpu::Api::cl}) {
    record["plotted"][std::string(name(api))] = std::ranges::count(work.meter.frames(), api, &FrameStats::api);
  }
  if (const auto& difference = work.comparison.difference) {
    record["difference"] = {{"max_error", difference->max_error}, {"psnr", difference->psnr}};
  }
  if (work.scene.probe) {
    const Reading& reading = work.measurements.reading();
    record["probe"] = {{"position", vector_record(reading.position)},
                       {"value", reading.value},
                       {"gradient", vector_record(reading.gradient)},
                       {"overlay_value", work.measurements.overlay_value()}};
  }
  return record;
}

}  // namespace splinecast::ui
