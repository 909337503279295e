#include "ui/graphics/graphics.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace splinecast::ui {
namespace {

Error::Kind kind_of(const std::exception& error) {
  if (const auto* ours = dynamic_cast<const Error*>(&error)) return ours->kind();
  return dynamic_cast<const std::bad_alloc*>(&error) ? Error::Kind::out_of_memory : Error::Kind::failure;
}

bool ends_all_work(const std::exception& error) {
  return kind_of(error) == Error::Kind::device_lost || kind_of(error) == Error::Kind::cancelled;
}

constexpr std::string_view failure_prefix = "Cannot draw: ";

void withdraw_failure_notice(Workspace& work) {
  std::erase_if(work.notices, [](const Notice& notice) { return notice.text.starts_with(failure_prefix); });
}

Hardware describe(gpu::Device& device) {
  Hardware hardware;
  for (const gpu::Api api : {gpu::Api::gl, gpu::Api::cl}) {
    Hardware::Backend& backend = hardware.backends[static_cast<size_t>(api)];
    backend.available = device.has(api);
    backend.software = backend.available && device.backend(api).info().software;
    backend.description = printable(backend.available ? device.backend(api).info().name : device.why_missing(api));
  }
  hardware.automatic = device.backend(BackendChoice::automatic).api();
  hardware.sharing = device.sharing();
  hardware.sharing_reason = printable(device.sharing_reason());
  return hardware;
}

}  // namespace

Graphics::Graphics(Workspace& work, std::function<void()> while_compiling)
    : work_(work),
      device_({.gl = gpu::DeviceOptions::Gl::current,
               .device = work.device.name,
               .sharing = work.device.sharing,
               .while_compiling = std::move(while_compiling)}),
      stage_(device_) {
  work.hardware = describe(device_);
  // A back end that is named and missing is an error.
  device_.backend(work.device.backend);
}

bool Graphics::can_draw() const { return work_.drawable() && given_up_ != Setup{work_.scene, work_.device}; }
bool Graphics::finished() const { return !exporter_ && !sweep_ && (!can_draw() || stage_.finished()); }
bool Graphics::waiting() const { return !exporter_ && !sweep_ && (!can_draw() || stage_.waiting(work_.now)); }

void Graphics::fall_back(const std::exception& error) {
  Scene& scene = work_.scene;
  const gpu::Api other = gpu::other(work_.api());
  const bool may_help = kind_of(error) != Error::Kind::usage;
  std::string next_step;
  if (work_.comparison.view != Comparison::View::off || work_.alternate) {
    work_.comparison = {};
    work_.alternate = false;
    next_step = "The comparison is off.";
  } else if (last_drawn_ && last_drawn_->scene.source == scene.source && *last_drawn_ != Setup{scene, work_.device}) {
    scene = last_drawn_->scene;
    work_.device = last_drawn_->device;
    next_step = "The last change is taken back.";
  } else if (work_.device.fetch != Fetch::automatic && may_help) {
    if (!asked_field_) asked_field_ = work_.device;
    work_.device.fetch = Fetch::automatic;
    next_step = "Trying fetch auto.";
  } else if (may_help && work_.hardware[other].available &&
             (!asked_field_ || asked_field_->backend == work_.device.backend)) {
    if (!asked_field_) asked_field_ = work_.device;
    work_.device.backend = choice_of(other);
    next_step = fmt::format("Trying {}.", title(other));
  } else {
    work_.device = std::exchange(asked_field_, std::nullopt).value_or(work_.device);
    given_up_ = {scene, work_.device};
    work_.status.failure = error.what();
    next_step = "The scene is kept, and can be changed or saved.";
  }
  withdraw_failure_notice(work_);
  work_.notify(Notice::Level::error, fmt::format("{}{}. {}", failure_prefix, error.what(), next_step));
  stage_.start_again();
}

bool Graphics::advance_stage(double budget_ms) {
  try {
    device_.check_gl();
    if (!can_draw()) return false;
    const Setup asked{work_.scene, work_.device};
    const bool drawn = stage_.advance(work_, budget_ms);
    if (drawn && !work_.status.behind) {
      last_drawn_ = asked;
      asked_field_.reset();
      if (std::exchange(given_up_, std::nullopt)) withdraw_failure_notice(work_);
    }
    return drawn;
  } catch (const std::exception& error) {
    if (ends_all_work(error)) throw;
    fall_back(error);
    return true;
  }
}

Graphics::SweepJob::SweepJob(gpu::Device& device, const Workspace& work) : renderer(device) {
  renderer.set_volumes(work.volume.volume, work.shown_overlay());
  comparison.emplace(device, renderer, work.panes.at(0).scene, work.device, work.panes.at(0).size);
}

void Graphics::start_sweep() {
  sweep_.emplace(device_, work_);
  work_.sweep = {sweep_->comparison->run(), work_.panes[0].size};
}

void Graphics::stop_sweep() {
  sweep_.reset();
  work_.sweep.reset();
}

void Graphics::advance_sweep(double budget_ms) {
  const bool done = sweep_->comparison->advance(budget_ms);
  work_.sweep = {sweep_->comparison->run(), work_.sweep->size, sweep_->comparison->share_done(), !done};
  if (done) sweep_.reset();
}

void Graphics::start_export(const action::Export& job) { exporter_.emplace(stage_.renderer(), work_, job); }

void Graphics::advance_export(double budget_ms) {
  if (!exporter_->advance(budget_ms)) return;
  work_.notify(Notice::Level::info, "Saved " + exporter_->what_was_saved());
  exporter_.reset();
}

std::optional<Task> Graphics::task() const { return exporter_ ? std::optional(exporter_->task()) : std::nullopt; }

bool Graphics::advance(double budget_ms) {
  const bool drawn = !exporter_ && advance_stage(budget_ms);
  if (!exporter_ && !sweep_) return drawn;
  try {
    exporter_ ? advance_export(budget_ms) : advance_sweep(budget_ms);
  } catch (const std::exception& error) {
    if (ends_all_work(error)) throw;
    work_.notify(Notice::Level::error, error.what());
    exporter_ ? stop_export() : stop_sweep();
  }
  return drawn || (!exporter_ && !sweep_);
}

}  // namespace splinecast::ui
