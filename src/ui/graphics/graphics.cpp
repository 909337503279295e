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

Graphics::Graphics(Workspace& work, const DeviceSettings& settings, std::function<void()> while_compiling)
    : work_(work),
      device_({.gl = gpu::DeviceOptions::Gl::current,
               .device = settings.name,
               .sharing = settings.sharing,
               .while_compiling = std::move(while_compiling)}),
      views_(device_) {
  work.devices.hardware = describe(device_);
  // A back end that is named and missing is an error.
  device_.backend(settings.backend);
}

bool Graphics::can_draw() const {
  return work_.document.is_open() && given_up_ != work_.devices.in_use(work_.document);
}
bool Graphics::finished() const { return !exporter_ && !sweep_ && (!can_draw() || views_.finished()); }
bool Graphics::waiting() const { return !exporter_ && !sweep_ && (!can_draw() || views_.waiting(work_.now)); }

// The document stays as it is: only the Workspace's Fallback changes.
void Graphics::fall_back(const std::exception& error) {
  Fallback& fallback = work_.devices.fallback;
  const Method failed = work_.method();
  const gpu::Api other = gpu::other(failed.api);
  const bool may_help = kind_of(error) != Error::Kind::usage;
  std::string next_step;
  if (work_.lab.comparison.view != Comparison::View::off || work_.lab.alternate) {
    work_.lab.comparison = {.fetch_before = work_.lab.comparison.fetch_before};
    work_.lab.alternate = false;
    next_step = "The comparison is off.";
  } else if (may_help && failed.fetch != Fetch::automatic) {
    fallback.automatic_fetch = true;
    next_step = "Trying fetch auto.";
  } else if (may_help && work_.devices.hardware[other].available && !fallback.api) {
    fallback.api = other;
    next_step = fmt::format("Trying {}.", title(other));
  } else {
    fallback = last_that_drew_;
    given_up_ = work_.devices.in_use(work_.document);
    work_.view.status.failure = error.what();
    next_step = "The scene is kept, and can be changed or saved.";
  }
  work_.notices.withdraw(failure_prefix);
  work_.notices.add(Notice::Level::error, fmt::format("{}{}. {}", failure_prefix, error.what(), next_step));
  views_.start_again();
}

bool Graphics::advance_views(double budget_ms) {
  try {
    device_.check_gl();
    if (!can_draw()) return false;
    if (std::exchange(given_up_, std::nullopt)) work_.notices.withdraw(failure_prefix);
    const bool drawn = views_.advance(work_, budget_ms);
    if (drawn && !work_.view.status.behind) last_that_drew_ = work_.devices.fallback;
    return drawn;
  } catch (const std::exception& error) {
    if (ends_all_work(error)) throw;
    fall_back(error);
    return true;
  }
}

Graphics::SweepJob::SweepJob(gpu::Device& device, const Workspace& work) : renderer(device) {
  renderer.set_volumes(work.document.volumes());
  comparison.emplace(device, renderer, work.view.panes.at(0).scene, work.devices.in_use(work.document).device,
                     work.view.panes.at(0).size);
}

void Graphics::start_sweep() {
  sweep_.emplace(device_, work_);
  work_.lab.sweep = {sweep_->comparison->run(), work_.view.panes[0].size};
}

void Graphics::stop_sweep() {
  sweep_.reset();
  work_.lab.sweep.reset();
}

void Graphics::advance_sweep(double budget_ms) {
  const bool done = sweep_->comparison->advance(budget_ms);
  work_.lab.sweep = {sweep_->comparison->run(), work_.lab.sweep->size, sweep_->comparison->share_done(), !done};
  if (done) sweep_.reset();
}

void Graphics::start_export(const action::Export& job) {
  // A video may give the renderer other volumes, so no frame may be left under way.
  if (job.video) views_.start_again();
  exporter_.emplace(views_.renderer(), work_, job);
}

void Graphics::advance_export(double budget_ms) {
  if (!exporter_->advance(budget_ms)) return;
  work_.notices.add(Notice::Level::info, "Saved " + exporter_->what_was_saved());
  exporter_.reset();
}

std::optional<Task> Graphics::task() const { return exporter_ ? std::optional(exporter_->task()) : std::nullopt; }

bool Graphics::advance(double budget_ms) {
  const bool drawn = !exporter_ && advance_views(budget_ms);
  if (!exporter_ && !sweep_) return drawn;
  try {
    exporter_ ? advance_export(budget_ms) : advance_sweep(budget_ms);
  } catch (const std::exception& error) {
    if (ends_all_work(error)) throw;
    work_.notices.add(Notice::Level::error, error.what());
    exporter_ ? stop_export() : stop_sweep();
  }
  return drawn || (!exporter_ && !sweep_);
}

}  // namespace splinecast::ui
