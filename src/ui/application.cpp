#include "ui/application.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "document/load.h"
#include "platform/atomic_file.h"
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

// With the options that the devices are opened by.
Workspace first_workspace(const WindowOptions& options) {
  const DeviceSettings given = applied(gather_settings(options.input, options.settings)).device;
  if (given.backend == BackendChoice::cpu)
    fail_usage("--backend cpu is for sample and trace; the window needs gl or cl");
  Workspace work;
  work.device = given;
  // A scene from another machine may name a back end that is missing here; it then opens on the other.
  if (!options.settings.contains("backend")) work.device.backend = BackendChoice::automatic;
  return work;
}

}  // namespace

void run_window(const WindowOptions& options) { Application(options).run(); }

Application::Application(const WindowOptions& options)
    : options_(options), work_(first_workspace(options)), documents_(work_), window_(options.size, options.scale) {
  open_graphics();
  documents_.open(options.input, options.settings, options.save_scene);
}

void Application::open_graphics() {
  graphics_.emplace(work_, [this] { stay_alive_while_compiling(); });
  imgui_.emplace(window_);
  lay_out_interface(window_.input().unchanged());
}

template <typename Work>
void Application::guarded(const Work& work, bool from_command_line) {
  try {
    work();
  } catch (const Error& error) {
    if (from_command_line && error.kind() == Error::Kind::usage) throw;
    work_.notify(Notice::Level::error, error.what());
  } catch (const std::bad_alloc&) {
    work_.notify(Notice::Level::error, "There is not enough memory for that.");
  } catch (const std::exception& error) {
    work_.notify(Notice::Level::error, error.what());
  }
}

void Application::perform(const Action& action) {
  const auto transfer_of = [&](bool overlay) -> Transfer& {
    return overlay ? work_.scene.overlay.transfer : work_.scene.transfer;
  };
  const auto saved = [&](const std::string& path) { work_.notify(Notice::Level::info, "Saved " + path); };
  std::visit(Overloaded{
                 [&](const action::Open& open) {
                   open.as_overlay ? documents_.open_overlay(open.input) : documents_.open(open.input);
                 },
                 [&](const action::Load& load) { documents_.load(load.request); },
                 [&](const action::SaveScene& save) { documents_.save(save.path); },
                 [&](const action::SaveText& save) {
                   write_file(save.path, save.text);
                   saved(save.path);
                 },
                 [&](const action::SaveTransfer& save) {
                   write_file(save.path, transfer_json(transfer_of(save.of_overlay)));
                   saved(save.path);
                 },
                 [&](const action::LoadTransfer& load) { transfer_of(load.of_overlay) = read_transfer(load.path); },
                 [&](const action::Recover& recover) { documents_.recover(recover.restore); },
                 [&](const action::Export& job) { graphics_->start_export(job); },
                 [&](const action::Pick& pick) { graphics_->stage().pick(pick); },
                 [&](const action::Copy& copy) {
                   window_.copy(loop_.copied = copy.text);
                   work_.notify(Notice::Level::info, "Copied to the clipboard");
                 },
                 [&](action::StartSweep) { graphics_->start_sweep(); },
                 [&](action::StopSweep) { graphics_->stop_sweep(); },
                 [&](action::CancelTask) { graphics_->task() ? graphics_->stop_export() : documents_.cancel_load(); },
                 [&](action::Quit) { window_.close(); },
             },
             action);
}

void Application::lay_out_interface(const Input& input) {
  work_.now = clock_.ms() / 1e3;
  work_.task = graphics_->task() ? graphics_->task() : documents_.task();
  guarded([&] { work_.measurements.follow(work_.scene, work_.volume, work_.overlay); });
  imgui_->begin_frame(input, work_.now);
  const Actions actions = interface_.draw(work_, input);
  graphics_->stage().show_annotations(work_);
  const bool editing = ImGui::IsAnyMouseDown() || work_.motion.moving() || work_.playback.frames;
  imgui_->end_frame();

  if (work_.drawable() && !editing) work_.history.record(work_.scene);
  for (const Action& action : actions) {
    if (postponed_ && !std::holds_alternative<action::Quit>(action)) {
      postponed_->push_back(action);
    } else {
      guarded([&] { perform(action); });
    }
  }
}

// ImGui takes a few frames to open a popup or move the focus. They cost little, since only the last is drawn.
bool Application::take_input() {
  InputQueue& queue = window_.input();
  if (!queue.pending()) return false;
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
    if (dropped.size() == 2) documents_.open(dropped[0], {{"overlay", dropped[1]}});
    if (dropped.size() != 2 && !dropped.empty()) documents_.open(dropped[0]);
    news = documents_.update() || !dropped.empty();
    starting_ = first_load && !news;
  };
  guarded(follow, first_load && !options_.settings.empty());
  if (!work_.motion.moving()) documents_.keep_safe();
  return news;
}

bool Application::follow_notices() {
  for (Notice& notice : work_.notices) {
    if (!std::exchange(notice.logged, true) && notice.level != Notice::Level::info) options_.on_warning(notice.text);
  }
  return std::erase_if(work_.notices, [&](const Notice& notice) { return Workspace::expiry(notice) < work_.now; }) > 0;
}

void Application::stay_alive_while_compiling() {
  if (!postponed_) {
    postponed_.emplace();
    work_.notify(Notice::Level::info, compiling_notice);
  }
  frame_owed_ = work_.status.behind = true;
  window_.wait(0);
  take_input();
  if (window_.closing()) {
    window_.hide();
    throw Error("the window was closed", Error::Kind::cancelled);
  }
  clockwork_.advance(work_);
  present();
  report(true);
}

void Application::recover_from(const Error& lost_device) {
  documents_.keep_safe(true);
  if (std::exchange(lost_device_, true)) {
    fail("{}. The scene is kept, and will be offered at the next start", lost_device.what());
  }
  work_.device.backend = BackendChoice::gl;
  work_.alternate = false;
  work_.comparison = {};
  work_.sweep.reset();
  // Whichever API reports a reset, it may have taken the window's context too.
  imgui_.reset();
  graphics_.reset();
  window_.reopen();
  open_graphics();
  work_.notify(Notice::Level::error,
               fmt::format("{}. The devices were opened again, and OpenGL draws.", lost_device.what()));
}

bool Application::advance_graphics() {
  const bool user_is_busy = work_.now - last_input_ < 0.5;
  bool news = true;
  try {
    news = graphics_->advance(user_is_busy ? 12 : 40);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::cancelled) recover_from(error);
  }
  if (const auto actions = std::exchange(postponed_, std::nullopt)) {
    std::erase_if(work_.notices, [](const Notice& notice) { return notice.text == compiling_notice; });
    for (const Action& action : *actions) guarded([&] { perform(action); });
  }
  return news;
}

void Application::present() {
  for (int settling = 0; settling < 3; ++settling) lay_out_interface(window_.input().unchanged());
  const std::string file = work_.volume ? printable(work_.volume.volume->name) + " - " : "";
  window_.set_title(fmt::format("{}Splinecast - {}", file, title(work_.api())));
  graphics_->stage().show(work_, window_.size());
  ImguiSession::draw();
  window_.swap();
  last_present_ = work_.now;
  ++loop_.frames;
}

bool Application::at_rest() const {
  return !frame_owed_ && graphics_->finished() && !documents_.loading() && !Clockwork::running(work_);
}

bool Application::asleep() const { return !window_.visible() && !graphics_->task(); }

double Application::seconds_to_wait() const {
  if (asleep()) return 0.2;
  if (frame_owed_ || !graphics_->waiting()) return 0;
  if (!at_rest()) return 0.004;
  if (interface_.controls().tooltip_due() || !documents_.safe()) return progress_interval;
  double next = work_.now + 3600;
  for (const Notice& notice : work_.notices) next = std::min(next, Workspace::expiry(notice));
  return std::max(next - work_.now, 0.001);
}

void Application::report(bool drew) {
  const bool came_to_rest = !std::exchange(loop_.at_rest, at_rest()) && loop_.at_rest;
  if (!options_.on_frame || !(drew || came_to_rest)) return;
  loop_.title = window_.title();
  loop_.size = window_.size();
  options_.on_frame(frame_record(loop_, work_, interface_.controls()));
}

void Application::run() {
  while (!window_.closing()) {
    window_.wait(seconds_to_wait());
    work_.now = clock_.ms() / 1e3;
    bool news = std::exchange(frame_owed_, false);
    if (window_.take_damage()) {
      lay_out_interface(window_.input().unchanged());
      news = true;
    }
    news |= take_input();
    if (window_.closing() || asleep()) continue;
    clockwork_.advance(work_);

    // A new volume's panel is shown before its first frame, which may take a while to prepare.
    const bool first_volume = !work_.volume;
    news |= follow_files();
    frame_owed_ = first_volume && work_.volume;
    if (!frame_owed_) news |= advance_graphics();
    if (window_.closing()) break;
    news |= follow_notices();

    const bool creeping = work_.task || documents_.loading() || (work_.sweep && work_.sweep->running) ||
                          interface_.controls().tooltip_due();
    news |= creeping && (work_.now - last_present_ >= progress_interval || at_rest());
    if (news) {
      const Scene drawn = work_.scene;
      present();
      frame_owed_ |= work_.scene != drawn;
    }
    if (at_rest()) work_.meter.rest();
    report(news);
  }
  window_.hide();
  documents_.close();
}

}  // namespace splinecast::ui
