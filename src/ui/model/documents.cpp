#include "ui/model/documents.h"

#include "base/error.h"
#include "base/text.h"
#include "document/edits.h"
#include "document/scene_file.h"
#include "platform/atomic_file.h"
#include "platform/system.h"
#include "ui/model/recent_files.h"

namespace splinecast::ui {
namespace {

std::string last_name(const std::string& input) {
  const std::filesystem::path path = input;
  return printable((path.has_filename() ? path : path.parent_path()).filename().string());
}

std::filesystem::path unsaved_scene_path() { return state_directory() / "last-unsaved.json"; }

}  // namespace

Documents::Documents(Workspace& work) : work_(work) {
  std::error_code ignored;
  work_.dialogs.recent_files = recent_files();
  work_.dialogs.has_unsaved_scene = exists(unsaved_scene_path(), ignored);
  if (!recovery_.left_behind()) return;
  try {
    work_.dialogs.crashed_scene = last_name(source_of(read_scene_file(*recovery_.left_behind()).layers[0]).input);
  } catch (const Error&) {
    recovery_.discard_left_behind();
  }
}

LoadRequest Documents::request_to_open(const std::string& input, const Settings& given) const {
  const SettingMap window_defaults{{"orientation", "on"}, {"axes", "on"}, {"scale-bar", "on"}, {"time-stamp", "on"}};
  std::set<std::string> urls;
  Settings settings = gather_settings(input, given, &urls);
  const bool paths = applied(settings).scene.shading == Shading::path;
  settings.scene.emplace("refine", std::to_string(paths ? usual_paths_in_window : usual_refinements_in_window));
  settings.scene.insert(window_defaults.begin(), window_defaults.end());
  // Where it leaves them open, the next document is drawn on the same device as this one.
  const DeviceSettings asked = applied(settings).device;
  const DeviceSettings& before = work_.document.device;
  if (asked.backend != BackendChoice::gl && asked.backend != BackendChoice::cl)
    settings.scene["backend"] = name(before.backend);
  if (asked.max_memory == 0) settings.scene["max-memory"] = std::to_string(before.max_memory);
  if (asked.name.empty()) settings.scene["device"] = before.name;
  LoadRequest request{.named = input, .settings = settings, .unconfirmed_urls = urls, .aspect = work_.view.aspect()};
  for (const SettingMap& layer : settings.layers) request.sources.push_back(source_of(layer));
  return request;
}

void Documents::open(const std::string& input, const Settings& given, const std::string& save_to) {
  LoadRequest request = request_to_open(input, given);
  request.save_to = save_to;
  load(request);
}

void Documents::open_kept(const std::filesystem::path& file, LoadRequest::Origin origin) {
  LoadRequest request = request_to_open(file.string(), {});
  request.named.clear();
  request.origin = origin;
  load(request);
}

void Documents::recover(bool restore) {
  if (restore && recovery_.left_behind()) return open_kept(*recovery_.left_behind(), LoadRequest::Origin::crash);
  work_.dialogs.crashed_scene.reset();
  recovery_.discard_left_behind();
}

void Documents::reopen_unsaved() { open_kept(unsaved_scene_path(), LoadRequest::Origin::unsaved); }

void Documents::drop(const std::vector<std::string>& paths) {
  const Document& document = work_.document;
  const bool replaces = document.scene.first().source.input.starts_with("example:") && document.path().empty() &&
                        !document.is_edited() && !loading();
  if (replaces) open(paths[0]);
  to_add_.insert(to_add_.end(), paths.begin() + (replaces ? 1 : 0), paths.end());
}

bool Documents::can_add_next() const { return !to_add_.empty() && !next_ && !work_.dialogs.is_modal(); }

void Documents::add_next() {
  const std::string input = to_add_.front();
  to_add_.pop_front();
  if (!work_.document.is_open() || is_scene_file(input)) return open(input);
  load({Purpose::add, {{input}}, input, work_.document});
}

void Documents::change_source(const action::ChangeSource& asked) {
  LoadRequest request{Purpose::change_source, sources_of(work_.document.scene), "", work_.document, asked.layer};
  request.sources.at(asked.layer) = asked.source;
  load(request);
}

void Documents::apply_scene(const std::string& path) {
  Settings given{{{"scene", path}}, {}};
  for (const Layer& layer : work_.document.scene.layers) {
    const auto is_its_file = [&](const SettingMap& file) { return text_of(file, "input") == layer.source.input; };
    if (std::ranges::none_of(given.layers, is_its_file))
      set_source(given.layers.emplace_back(), whole_file(layer.source));
  }
  open(work_.document.scene.first().source.input, given);
}

void Documents::load(const LoadRequest& request) {
  if (request.purpose != Purpose::follow) work_.dialogs.question.reset();
  load_began_ = work_.now;
  loader_.start(request, request.purpose == Purpose::open ? std::make_shared<VolumeReader>() : work_.document.reader());
}

void Documents::cancel_load() {
  writer_.reset();
  loader_.cancel();
  to_add_.clear();
  stay_with_loaded_volumes();
}

void Documents::stay_with_loaded_volumes() {
  if (work_.document.is_open()) work_.document.keep_loaded_volumes();
  work_.playback.frames = false;
}

void Documents::remember(const std::string& input) {
  remember_file(input);
  work_.dialogs.recent_files = recent_files();
}

void Documents::show_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) work_.notices.add(Notice::Level::warning, warning);
}

void Documents::save(const std::string& path) {
  work_.document.save(path);
  remember(path);
  work_.notices.add(Notice::Level::info, "Saved " + path);
}

void Documents::save_text(const std::string& path, std::string_view text) {
  work_.document.guard().add_output(path);
  write_file(path, text);
  work_.notices.add(Notice::Level::info, "Saved " + path);
}

void Documents::save_result(const action::SaveResult& job) {
  work_.document.guard().add_output(job.path);
  writer_ = std::make_unique<ResultWriter>(job);
}

bool Documents::finish_writing() {
  if (!writer_ || !writer_->is_done()) return false;
  const std::unique_ptr<ResultWriter> done = std::move(writer_);
  show_warnings(done->take_warnings());
  work_.notices.add(Notice::Level::info, "Saved " + done->path);
  return true;
}

void Documents::adopt_document(const LoadRequest& request, Document document) {
  std::erase_if(work_.notices.shown, [](const Notice& notice) { return notice.since.has_value(); });
  keep_unsaved();
  if (const LoadRequest* under_way = loader_.request(); under_way && under_way->purpose != Purpose::open)
    loader_.cancel();
  if (document.device.backend != work_.document.device.backend) work_.devices.fallback.api.reset();
  work_.devices.fallback.automatic_fetch = false;
  work_.playback = {.frames = document.movie.plays, .usual_dt = document.scene.particles.dt};
  work_.view.placed.clear();
  work_.view.motion.stop();
  work_.lab.meter.clear();
  document.scene.camera = camera_beside_legend(document.scene, document.volumes(), work_.view.rect.size());
  work_.document = std::move(document);

  work_.view.layer = 0;
  const Hardware::Backend& opencl = work_.devices.hardware[gpu::Api::cl];
  if (work_.document.device.backend == BackendChoice::cl && !opencl.available) {
    work_.notices.add(Notice::Level::warning, "OpenCL is off: " + opencl.description);
  }
  if (request.origin != LoadRequest::Origin::user) work_.document.mark_unsaved();
  keep_copy(true);
  if (request.origin == LoadRequest::Origin::crash) recover(false);
  remember(request.named);
  if (!request.save_to.empty()) save(request.save_to);
}

void Documents::adopt_volumes(const LoadRequest& request, const Volumes& volumes) {
  if (request.purpose == Purpose::follow) return work_.document.set_volumes(volumes);
  // The list may have been edited while the file was read.
  const std::vector<Layer>& layers = work_.document.scene.layers;
  const Source& asked_of = request.setup.scene.layers[request.layer].source;
  if (request.layer < layers.size() && layers[request.layer].source.input == asked_of.input)
    splinecast::change_source(work_.document, request.layer, volumes[request.layer]);
}

void Documents::adopt_layers(LoadRequest request, const OpenLayers& layers) {
  if (request.setup.scene.layers != work_.document.scene.layers) {
    request.setup = work_.document;  // it was edited while the file was read
    return load(request);
  }
  work_.view.layer = add_layers(work_.document, layers);
  work_.document.history.record(work_.document);
  show_warnings(layers.warnings);
  remember(request.named);
}

std::optional<Loaded> Documents::take_loaded() {
  try {
    return loader_.take();
  } catch (...) {
    stay_with_loaded_volumes();
    throw;
  }
}

bool Documents::update() {
  if (finish_writing()) return true;
  std::optional<Loaded> loaded = take_loaded();
  bool news = loaded.has_value();
  if (loaded) {
    if (const auto* question = std::get_if<Question>(&loaded->result)) work_.dialogs.question = *question;
    if (const auto* volumes = std::get_if<Volumes>(&loaded->result)) adopt_volumes(loaded->request, *volumes);
    if (const auto* layers = std::get_if<OpenLayers>(&loaded->result)) adopt_layers(loaded->request, *layers);
    if (std::holds_alternative<Document>(loaded->result)) next_.emplace(std::move(*loaded));
  }
  // A dialog for saving or exporting was opened for this document, so no other takes its place meanwhile.
  const bool in_dialog = work_.dialogs.file_request || work_.dialogs.open != Dialog::none;
  if (next_ && !quit_asked_ && !in_dialog && may_leave()) {
    Loaded next = std::move(*next_);
    next_.reset();
    adopt_document(next.request, std::get<Document>(std::move(next.result)));
    show_warnings(next.warnings);
    news = true;
  }
  if (!loader_.request() && can_add_next()) add_next();
  if (!loader_.request() && work_.document.is_open() && !work_.document.volumes_are_current())
    load({Purpose::follow, sources_of(work_.document.scene)});
  return news;
}

std::optional<Task> Documents::task() const {
  constexpr double worth_a_bar = 0.4;  // seconds, for a change of frame
  if (writer_) return Task{"Saving " + last_name(writer_->path), writer_->share_done(), true};
  const LoadRequest* request = loader_.request();
  if (!request) return std::nullopt;
  if (request->purpose == Purpose::follow && work_.now - load_began_ < worth_a_bar) return std::nullopt;
  return Task{"Opening " + last_name(request->sources[0].input), loader_.share_done()};
}

bool Documents::copy_is_due() const {
  return work_.document.is_open() && copied_ != static_cast<const Setup&>(work_.document);
}

void Documents::keep_copy(bool at_once) {
  if (!at_once && (!copy_is_due() || work_.now < next_copy_ || !work_.document.volumes_are_current())) return;
  const bool first = !copied_;
  copied_ = work_.document;
  next_copy_ = work_.now + 1;
  try {
    if (work_.document.is_open()) recovery_.keep(work_.document);
  } catch (const std::exception& error) {
    if (first)
      work_.notices.add(Notice::Level::warning, fmt::format("The scene would not outlive a crash: {}", error.what()));
  }
}

bool Documents::may_leave() {
  const Leaving answer = std::exchange(work_.dialogs.leaving, Leaving::no);
  if (answer == Leaving::stay) {
    quit_asked_ = false;
    to_add_.clear();
    next_.reset();
    return false;
  }
  if (answer == Leaving::discard || !work_.document.is_edited()) return true;
  work_.dialogs.leaving = Leaving::asking;
  return false;
}

// What is not asked about, such as a move of the camera, can still be had back. So can what was given up by mistake.
void Documents::keep_unsaved() {
  if (!work_.document.is_changed()) return;
  try {
    create_directories(state_directory());
    work_.document.save_copy(unsaved_scene_path());
    work_.dialogs.has_unsaved_scene = true;
  } catch (const std::exception& error) {
    work_.notices.add(Notice::Level::warning, fmt::format("The unsaved scene was not kept: {}", error.what()));
  }
}

void Documents::ask_to_quit() {
  quit_asked_ = true;
  work_.dialogs.open = Dialog::none;
  work_.dialogs.file_request.reset();
}

bool Documents::quitting() { return quitting_ = quitting_ || (quit_asked_ && may_leave()); }

void Documents::close() {
  writer_.reset();
  loader_.cancel();
  keep_unsaved();
  recovery_.discard_own();
}

}  // namespace splinecast::ui
