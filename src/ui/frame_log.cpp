#include "ui/frame_log.h"

#include <nlohmann/json.hpp>

namespace splinecast::ui {
namespace {

nlohmann::json view_record(const ViewStatus& status) {
  if (!status.stats) return nullptr;
  const FrameStats& stats = *status.stats;
  return {{"backend", name(stats.api)},      {"fetch", name(stats.fetch)}, {"samples", stats.samples},
          {"kernel_ms", stats.kernel_ms},    {"frame_ms", stats.frame_ms}, {"reduction", status.reduction},
          {"refinement", status.refinement}, {"paths", stats.paths},       {"level", stats.level},
          {"draft", stats.is_draft}};
}

nlohmann::json vector_record(glm::dvec3 v) { return {v.x, v.y, v.z}; }

}  // namespace

nlohmann::json frame_record(const LoopState& loop, const Workspace& work, const Controls& controls) {
  using Json = nlohmann::json;
  Json record = {{"frames", loop.frames},
                 {"at_rest", loop.at_rest},
                 {"sleep", loop.sleep},
                 {"busy_ms", loop.busy_ms},
                 {"last_key", loop.last_key},
                 {"title", loop.title},
                 {"size", {loop.size.x, loop.size.y}},
                 {"copied", loop.copied},
                 {"tooltip", controls.tooltip()},
                 {"scene", nullptr},
                 {"task", work.dialogs.task ? Json(work.dialogs.task->label) : Json()},
                 {"sharing", name(work.devices.hardware.sharing)},
                 {"picture", view_record(work.view.status)},
                 {"right_picture", view_record(work.lab.comparison.right_status)},
                 {"energies", work.playback.energies.size()},
                 {"notices", Json::array()}};
  if (work.document.is_open()) {
    Settings settings = settings_of(work.document);
    settings.scene.insert(settings.layers[0].begin(), settings.layers[0].end());
    record["scene"] = settings.scene;
    record["layers"] = settings.layers;
    record["chosen_layer"] = work.view.layer;
    record["quantity"] = name(work.document.volume().quantity);
  }
  for (const Controls::Placed& placed : controls.placed()) {
    record["controls"][placed.name] = {placed.rect.low.x, placed.rect.low.y, placed.rect.high.x, placed.rect.high.y};
  }
  record["keyframes"] = work.document.movie.keyframes.size();
  if (work.view.pointed) record["pointed"]["position"] = vector_record(*work.view.pointed);
  for (const LayerReading& each : work.measurements.pointed_readings())
    record["pointed"]["readings"].push_back(each.text);
  if (work.view.status.loading) record["loading_level"] = work.view.status.loading->level;
  for (const Notice& notice : work.notices.shown) record["notices"].push_back(notice.text);
  for (const gpu::Api api : {gpu::Api::gl, gpu::Api::cl}) {
    record["plotted"][std::string(name(api))] = std::ranges::count(work.lab.meter.frames(), api, &FrameStats::api);
  }
  if (const auto ratio = work.lab.meter.ratio()) record["ratio"] = *ratio;
  if (const auto& difference = work.lab.comparison.difference) {
    record["difference"] = {{"max_error", difference->max_error}, {"psnr", difference->psnr}};
  }
  for (const auto& [layer, reading, text] : work.measurements.readings()) {
    record["readings"].push_back(text);
    if (record.contains("probe")) continue;
    record["probe"] = {{"position", vector_record(reading.position)},
                       {"value", reading.value},
                       {"gradient", vector_record(reading.gradient)}};
  }
  return record;
}

}  // namespace splinecast::ui
