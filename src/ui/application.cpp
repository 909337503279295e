#include "ui/application.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "document/edits.h"
#include "document/sky.h"
#include "scene/transfer.h"

namespace splinecast::ui {
namespace {

constexpr double progress_interval = 0.1;  // seconds between frames that only move a progress bar
constexpr std::string_view compiling_notice = "Compiling for this device. The result is kept for the next time.";

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

// Quitting does not wait for a kernel that compiles. Nor do actions on a layer, which may have moved by then.
bool cannot_wait(const Action& action) {
  return std::holds_alternative<action::Quit>(action) || std::holds_alternative<action::LoadLabelTable>(action) ||
         std::holds_alternative<action::LoadTransfer>(action) || std::holds_alternative<action::SaveTransfer>(action) ||
         std::holds_alternative<action::ChangeSource>(action);
}

// What the devices are opened by.
DeviceSettings first_device_settings(const WindowOptions& options) {
  std::set<std::string> asked_about_later;
  DeviceSettings given = applied(gather_settings(options.input, options.settings, &asked_about_later)).device;
  if (given.backend == BackendChoice::cpu)
    fail_usage("--backend cpu is for sample and trace; the window needs gl or cl");
  // A scene from another machine may name a back end that is missing here; it then opens on the other.
  if (!options.settings.scene.contains("backend")) given.backend = BackendChoice::automatic;
  return given;
}

std::string window_title(const Workspace& work) {
  const Document& document = work.document;
  std::string program = fmt::format("Splinecast - {}", title(work.method().api));
  if (!document.is_open()) return program;
  std::string state = std::filesystem::path(document.path()).filename().string();
  if (document.is_edited()) state += state.empty() ? "edited" : ", edited";
  return printable(fmt::format("{}{} - {}", document.volume().name, state.empty() ? "" : " (" + state + ")", program));
}

}  // namespace

void run_window(const WindowOptions& options) { Application(options).run(); }

Application::Application(const WindowOptions& options)
    : options_(options),
      device_settings_(first_device_settings(options)),
      documents_(work_),
      window_(options.size, options.scale) {
  work_.document.device = device_settings_;
  open_graphics();
  documents_.open(options.input, options.settings, options.save_scene);
}

void Application::open_graphics() {
  graphics_.emplace(work_, device_settings_, [this] { stay_alive_while_compiling(); });
  imgui_.emplace(window_);
  lay_out_interface(window_.input().unchanged());
}

template <typename Work>
void Application::guarded(const Work& work, bool from_command_line) {
  try {
    work();
  } catch (const Error& error) {
    if (from_command_line && error.kind() == Error::Kind::usage) throw;
    work_.notices.add(Notice::Level::error, error.what());
  } catch (const std::bad_alloc&) {
    work_.notices.add(Notice::Level::error, "There is not enough memory for that.");
  } catch (const std::exception& error) {
    work_.notices.add(Notice::Level::error, error.what());
  }
}

void Application::perform(const Action& action) {
  const auto transfer_of = [&](size_t layer) -> Transfer& { return work_.document.scene.layers.at(layer).transfer; };
  std::visit(
      Overloaded{
          [&](const action::Open& open) { documents_.open(open.input); },
          [&](const action::AddLayer& add) { documents_.add(add.input); },
          [&](const action::Load& load) { documents_.load(load.request); },
          [&](const action::SaveScene& save) { documents_.save(save.path); },
          [&](const action::SaveText& save) { documents_.save_text(save.path, save.text); },
          [&](const action::SaveResult& job) { documents_.save_result(job); },
          [&](const action::ApplyScene& apply) { documents_.apply_scene(apply.path); },
          [&](const action::SaveTransfer& save) {
            documents_.save_text(save.path, transfer_json(transfer_of(save.layer)));
          },
          [&](const action::LoadTransfer& load) { transfer_of(load.layer) = work_.document.load_transfer(load.path); },
          [&](const action::LoadLabelTable& load) { choose_label_table(work_.document, load.layer, load.path); },
          [&](const action::LoadSky& load) {
            work_.document.scene.lighting.sky = load_sky(load.path);
            work_.document.add_input(load.path);
          },
          [&](const action::ChangeSource& asked) { documents_.change_source(asked); },
          [&](action::ReopenUnsaved) { documents_.reopen_unsaved(); },
          [&](const action::Recover& recover) { documents_.recover(recover.restore); },
          [&](const action::Export& job) { graphics_->start_export(job); },
          [&](const action::Pick& pick) { graphics_->views().pick(pick); },
          [&](const action::Copy& copy) {
            window_.copy(loop_.copied = copy.text);
            work_.notices.add(Notice::Level::info, "Copied to the clipboard");
          },
          [&](action::StartSweep) { graphics_->start_sweep(); },
          [&](action::StopSweep) { graphics_->stop_sweep(); },
          [&](action::CancelTask) { graphics_->task() ? graphics_->stop_export() : documents_.cancel_load(); },
          [&](action::Quit) { documents_.ask_to_quit(); },
      },
      action);
}

void Application::lay_out_interface(const Input& input) {
  work_.now = clock_.ms() / 1e3;
  work_.dialogs.task = graphics_->task() ? graphics_->task() : documents_.task();
  guarded([&] { work_.measurements.follow(work_.document, work_.view.pointed); });
  imgui_->begin_frame(input, work_.now);
  const Actions actions = interface_.draw(work_, input);
  graphics_->views().show_annotations(work_);
  const bool editing =
      ImGui::IsAnyMouseDown() || work_.view.motion.moving() || work_.playback.frames || work_.playback.movie;
  imgui_->end_frame();

  if (work_.document.is_open() && !editing) work_.document.history.record(work_.document);
  for (const Action& action : actions) {
    if (postponed_ && !cannot_wait(action)) {
      postponed_->push_back(action);
    } else {
      guarded([&] { perform(action); });
    }
  }
}

// ImGui takes a few frames to open a popup or move the focus. They cost little, since only the last is drawn.
bool Application::take_input() {
  const bool closed = window_.take_close_request();
  if (closed) documents_.ask_to_quit();
  if (closed && !documents_.quitting()) window_.restore();  // for the question to be seen
  InputQueue& queue = window_.input();
  if (!queue.pending()) return closed;
  while (queue.pending()) {
    const Input& input = queue.next();
    for (const KeyEvent& key : input.keys) {
      if (!key.down) loop_.last_key = key.place;
    }
    lay_out_interface(input);
    for (int settling = 0; settling < 2 && queue.pending(); ++settling) lay_out_interface(queue.unchanged());
  }
  last_input_ = work_.now;
  return true;
}

bool Application::follow_files() {
  // An export holds on to the volumes that are up.
  if (graphics_->task()) return false;
  const std::vector<std::string> dropped = window_.take_dropped_paths();
  bool news = true;
  const bool first_load = std::exchange(starting_, false);
  const auto follow = [&] {
    if (!dropped.empty()) documents_.drop(dropped);
    news = documents_.update() || !dropped.empty();
    starting_ = first_load && !news;
  };
  guarded(follow, first_load && options_.settings != Settings());
  return news;
}

bool Application::follow_notices() {
  for (Notice& notice : work_.notices.shown) {
    if (notice.since) continue;
    notice.since = work_.now;
    if (notice.level != Notice::Level::info) options_.on_warning(notice.text);
  }
  return std::erase_if(work_.notices.shown, [&](const Notice& notice) { return notice.expiry() < work_.now; }) > 0;
}

void Application::stay_alive_while_compiling() {
  if (!postponed_) {
    postponed_.emplace();
    work_.notices.add(Notice::Level::info, compiling_notice);
  }
  needs_frame_ = work_.view.status.behind = true;
  window_.wait(0);
  take_input();
  if (documents_.quitting()) {
    window_.hide();
    throw Error("the window was closed", Error::Kind::cancelled);
  }
  animation_.advance(work_);
  present();
  report(true);
}

void Application::recover_from(const Error& lost_device) {
  documents_.keep_copy(true);
  if (std::exchange(lost_device_, true)) {
    fail("{}. The scene is kept, and will be offered at the next start", lost_device.what());
  }
  device_settings_.backend = BackendChoice::gl;
  work_.devices.fallback.api = gpu::Api::gl;
  work_.lab.alternate = false;
  work_.lab.comparison = {};
  work_.lab.sweep.reset();
  // Whichever API reports a reset, it may have taken the window's context too.
  imgui_.reset();
  graphics_.reset();
  window_.reopen();
  open_graphics();
  work_.notices.add(Notice::Level::error,
                    fmt::format("{}. The devices were opened again, and OpenGL draws.", lost_device.what()));
}

bool Application::advance_graphics() {
  const bool user_is_busy = work_.now - last_input_ < 0.5;
  bool news = true;
  try {
    news = graphics_->advance(user_is_busy || work_.view.status.loading ? 12 : 40);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::cancelled) recover_from(error);
  }
  if (const auto actions = std::exchange(postponed_, std::nullopt)) {
    work_.notices.withdraw(compiling_notice);
    for (const Action& action : *actions) guarded([&] { perform(action); });
  }
  return news;
}

void Application::present() {
  for (int settling = 0; settling < 3; ++settling) lay_out_interface(window_.input().unchanged());
  window_.set_title(window_title(work_));
  graphics_->views().show(work_, window_.size());
  ImguiSession::draw();
  if (window_.visible()) window_.swap();
  last_present_ = work_.now;
  ++loop_.frames;
}

bool Application::at_rest() const {
  return !needs_frame_ && graphics_->finished() && !documents_.loading() && !Animation::running(work_);
}

bool Application::asleep() const {
  return !window_.visible() && !graphics_->task() && !documents_.loading() && !documents_.copy_is_due() &&
         (graphics_->finished() || work_.lab.alternate);
}

double Application::seconds_to_wait() const {
  if (asleep()) return 0.2;
  if (needs_frame_ || !graphics_->waiting()) return 0;
  if (!at_rest()) return 0.004;
  if (interface_.is_waiting() || documents_.copy_is_due()) return progress_interval;
  double next = work_.now + 3600;
  for (const Notice& notice : work_.notices.shown) next = std::min(next, notice.expiry());
  return std::max(next - work_.now, 0.001);
}

void Application::report(bool drew) {
  loop_.busy_ms = std::max(loop_.busy_ms, clock_.ms() - 1e3 * work_.now);
  const bool came_to_rest = !std::exchange(loop_.at_rest, at_rest()) && loop_.at_rest;
  if (!options_.on_frame || !(drew || came_to_rest)) return;
  loop_.sleep = seconds_to_wait();
  loop_.title = window_.title();
  loop_.size = window_.size();
  options_.on_frame(frame_record(loop_, work_, interface_.controls()));
  loop_.busy_ms = 0;
}

void Application::run() {
  while (!documents_.quitting()) {
    window_.wait(seconds_to_wait());
    work_.now = clock_.ms() / 1e3;
    bool news = std::exchange(needs_frame_, false);
    if (window_.take_damage()) {
      lay_out_interface(window_.input().unchanged());
      news = true;
    }
    news |= take_input();
    if (documents_.quitting() || asleep()) continue;
    if (window_.visible()) animation_.advance(work_);

    // A new volume's panel is shown before its first frame, which may take a while to prepare.
    const bool first_volume = !work_.document.is_open();
    news |= follow_files();
    if (!work_.view.motion.moving()) documents_.keep_copy();
    needs_frame_ = first_volume && work_.document.is_open();
    if (!needs_frame_) news |= advance_graphics();
    if (documents_.quitting()) break;
    news |= follow_notices();

    const bool shows_progress = work_.dialogs.task || documents_.loading() || work_.view.status.loading ||
                                (work_.lab.sweep && work_.lab.sweep->running) || interface_.is_waiting();
    news |= shows_progress && (work_.now - last_present_ >= progress_interval || at_rest());
    if (at_rest()) work_.lab.meter.rest();
    if (news) {
      const Setup drawn = work_.document;
      present();
      needs_frame_ |= drawn != work_.document;
    }
    report(news);
  }
  window_.hide();
  documents_.close();
  follow_notices();
}

}  // namespace splinecast::ui
