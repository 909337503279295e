#include "ui/model/documents.h"

#include "base/error.h"
#include "base/text.h"
#include "document/load.h"
#include "document/presets.h"
#include "platform/system.h"
#include "scene/scene_file.h"
#include "ui/model/edits.h"
#include "ui/model/recent_files.h"

namespace splinecast::ui {
namespace {

std::string last_name(const std::string& input) {
  const std::filesystem::path path = input;
  return printable((path.has_filename() ? path : path.parent_path()).filename().string());
}

LoadRequest request_to_open(const std::string& input, const Settings& given, double aspect) {
  const Settings window_defaults = {{"refine", "16"}, {"orientation", "on"}, {"axes", "on"}, {"scale-bar", "on"}};
  const Settings settings = merged(window_defaults, gather_settings(input, given));
  return {LoadRequest::Purpose::open, volume_source(settings), overlay_source(settings), settings, aspect, input};
}

}  // namespace

Documents::Documents(Workspace& work) : work_(work) {
  work_.recent = recent_files();
  if (!recovery_.left_behind()) return;
  try {
    work_.recoverable = last_name(volume_source(read_scene_file(*recovery_.left_behind())).input);
  } catch (const Error&) {
    recovery_.discard_left_behind();
  }
}

void Documents::open(const std::string& input, const Settings& given, const std::string& save_to) {
  LoadRequest request = request_to_open(input, given, work_.aspect());
  request.save_at_once = !save_to.empty();
  request.save_to = request.save_at_once ? save_to : is_scene_file(input) ? input : "";
  load(request);
}

void Documents::open_overlay(const std::string& input) {
  load({.purpose = LoadRequest::Purpose::overlay, .volume = work_.volume.source, .overlay = {input}, .named = input});
}

void Documents::load(const LoadRequest& request) {
  // A file that is opened again may have changed, so it is read again.
  std::vector<Layer> known;
  if (request.purpose != LoadRequest::Purpose::open) {
    known = frames_;
    known.push_back(work_.volume);
  }
  if (request.purpose == LoadRequest::Purpose::follow) known.push_back(work_.overlay);
  work_.question.reset();
  load_began_ = work_.now;
  loader_.start(request, known);
}

void Documents::cancel_load() {
  loader_.cancel();
  stay_with_loaded_volumes();
}

void Documents::stay_with_loaded_volumes() {
  Scene& scene = work_.scene;
  if (!work_.drawable() && last_drawable_) scene = *last_drawable_;
  scene.source = work_.volume.source;
  scene.overlay.source = work_.overlay.source;
  work_.playback.frames = false;
}

void Documents::save(const std::string& path) {
  save_scene({work_.scene, work_.device}, path);
  work_.scene_path = path;
  remember_file(path);
  work_.recent = recent_files();
  work_.notify(Notice::Level::info, "Saved " + path);
}

void Documents::recover(bool restore) {
  work_.recoverable.reset();
  if (restore && recovery_.left_behind()) {
    LoadRequest request = request_to_open(recovery_.left_behind()->string(), {}, work_.aspect());
    request.named.clear();
    request.recovers = true;
    load(request);
  } else {
    recovery_.discard_left_behind();
  }
}

void Documents::cache(const Layer& layer) {
  std::erase_if(frames_, [&](Layer other) {
    other.source.options.frame = layer.source.options.frame;
    return other.source != layer.source || other.volume->frame == layer.volume->frame;
  });
  const size_t bytes = (frames_.size() + 1) * layer.volume->voxels.bytes.size();
  if (layer.volume->frames() > 1 && bytes < physical_memory_bytes() / 16) frames_.push_back(layer);
}

void Documents::adopt_scene(const Loaded& loaded) {
  const DeviceSettings before = work_.device;
  work_.scene = loaded.scene;
  DeviceSettings& field = work_.device = applied(loaded.request.settings).device;
  // The devices were opened with the window.
  field.name = before.name;
  field.sharing = before.sharing;
  if (field.max_memory == 0) field.max_memory = before.max_memory;
  const gpu::Api wanted = work_.api();
  const bool named = field.backend == BackendChoice::gl || field.backend == BackendChoice::cl;
  field.backend = before.backend;
  if (named) switch_backend(work_, wanted);

  const auto given = loaded.request.settings.find("transfer");
  const bool is_preset = given != loaded.request.settings.end() && find_name(preset_names(), given->second);
  work_.preset = is_preset ? given->second : "auto";
  work_.scene_path = loaded.request.save_to;
}

void Documents::adopt(const Loaded& loaded) {
  using Purpose = LoadRequest::Purpose;
  const LoadRequest& request = loaded.request;
  if (request.purpose == Purpose::open || loaded.volume.source.input != work_.volume.source.input) {
    frames_.clear();
    work_.scene_path.clear();
    work_.playback = {.usual_dt = (request.purpose == Purpose::open ? loaded.scene : work_.scene).particles.dt};
    work_.motion.stop();
    work_.meter.clear();
    std::erase_if(work_.notices, [](const Notice& notice) { return notice.logged; });
  }
  if (request.purpose == Purpose::open) adopt_scene(loaded);
  if (request.purpose == Purpose::overlay) {
    work_.scene.overlay = default_overlay(*loaded.volume.survey, *loaded.overlay.survey);
    work_.scene.overlay.source = request.overlay;
  }
  for (const auto& [held, read] : {std::pair{&work_.volume, &loaded.volume}, {&work_.overlay, &loaded.overlay}}) {
    const bool is_new = *read && held->volume != read->volume && request.purpose != Purpose::follow;
    *held = *read;
    if (!is_new) continue;
    for (const std::string& warning : read->volume->warnings) work_.notify(Notice::Level::warning, warning);
  }
  cache(work_.volume);
  if (request.purpose == Purpose::open) work_.preset_as_chosen = fitted_preset(work_);
  if (request.purpose == Purpose::overlay) choose_overlay_mode(work_, work_.scene.overlay.mode);
  if (request.purpose == Purpose::follow) return;
  if (request.recovers) recovery_.discard_left_behind();
  remember_file(request.named);
  work_.recent = recent_files();
  if (request.save_at_once) save(request.save_to);
}

bool Documents::update() {
  std::optional<std::variant<Loaded, Question>> result;
  try {
    result = loader_.take();
  } catch (...) {
    stay_with_loaded_volumes();
    throw;
  }
  if (result && std::holds_alternative<Question>(*result)) work_.question = std::get<Question>(*result);
  if (result && std::holds_alternative<Loaded>(*result)) adopt(std::get<Loaded>(*result));

  const Scene& scene = work_.scene;
  if (work_.drawable()) last_drawable_ = scene;
  if (work_.volume && !loading() &&
      (scene.source != work_.volume.source || scene.overlay.source != work_.overlay.source)) {
    load({.purpose = LoadRequest::Purpose::follow, .volume = scene.source, .overlay = scene.overlay.source});
  }
  return result.has_value();
}

std::optional<Task> Documents::task() const {
  constexpr double worth_a_bar = 0.4;  // seconds, for a change of frame
  const LoadRequest* request = loader_.request();
  if (!request) return std::nullopt;
  if (request->purpose == LoadRequest::Purpose::follow && work_.now - load_began_ < worth_a_bar) return std::nullopt;
  const Source& source = request->purpose == LoadRequest::Purpose::overlay ? request->overlay : request->volume;
  return Task{"Opening " + last_name(source.input), loader_.share_done()};
}

bool Documents::safe() const { return !work_.drawable() || kept_ == work_.scene; }

void Documents::keep_safe(bool at_once) {
  if (safe() || (work_.now < next_keep_ && !at_once)) return;
  const bool first = !kept_;
  kept_ = work_.scene;
  next_keep_ = work_.now + 1;
  try {
    recovery_.keep({work_.scene, work_.device});
  } catch (const std::exception& error) {
    if (first)
      work_.notify(Notice::Level::warning, fmt::format("The scene would not outlive a crash: {}", error.what()));
  }
}

void Documents::close() {
  loader_.cancel();
  recovery_.discard_own();
}

}  // namespace splinecast::ui
