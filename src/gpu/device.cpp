#include "gpu/device.h"

#include <climits>

#include "base/error.h"
#include "gpu/cl_driver.h"
#include "gpu/gl_driver.h"
#include "gpu/routes.h"
#include "platform/system.h"
#include "platform/terminal.h"

namespace splinecast::gpu {
namespace {

// Opens the devices in turn, until `take` returns true. Fails where none opens.
void visit_headless_gl(const std::function<bool(size_t, std::unique_ptr<GlDriver>)>& take) {
  std::string cause;
  size_t opened = 0;
  for (size_t device = 0, count = headless_gl_device_count(); device < count; ++device) {
    std::unique_ptr<GlDriver> driver;
    try {
      driver = std::make_unique<GlDriver>(make_headless_gl_context(device));
    } catch (const Error& error) {
      cause = error.what();
      continue;
    }
    if (take(opened++, std::move(driver))) return;
  }
  if (opened == 0) throw Error(cause);
}

}  // namespace

// Members die last to first, which is the order that the drivers need.
struct Device::State {
  std::unique_ptr<GlDriver> gl;
  std::unique_ptr<ExternalAllocator> allocator;
  std::unique_ptr<ClDriver> cl;
  std::optional<Exchange> exchange;
  PerApi<std::optional<Backend>> backends;

  PerApi<std::string> why_missing{"OpenGL was not started.", "OpenCL was not started."};
  PerApi<bool> named;  // the API has the device that the options name
  RouteChoice sharing;
  DeviceInfo limits{.max_texture_2d = INT_MAX, .max_texture_3d = INT_MAX, .max_buffer = SIZE_MAX, .memory = SIZE_MAX};

  PerApi<Driver*> drivers() const { return {gl.get(), cl.get()}; }

  void open_gl(const DeviceOptions& options) {
    const auto take = [&](size_t index, std::unique_ptr<GlDriver> driver) {
      named.gl = names_device(options.device, index, driver->info().name);
      if (named.gl || !gl) gl = std::move(driver);
      return named.gl || options.device.empty();
    };
    if (options.gl == DeviceOptions::Gl::headless) {
      visit_headless_gl(take);
    } else {
      const bool own = options.gl == DeviceOptions::Gl::display;
      take(0, std::make_unique<GlDriver>(own ? make_display_gl_context() : current_gl_context()));
    }
  }

  // The one named, else OpenGL's GPU, else the first.
  ClDevice pick_cl_device(const std::string& wanted) {
    const std::vector<ClDevice> devices = list_cl_devices();
    for (size_t index = 0; index < devices.size(); ++index) {
      named.cl = names_device(wanted, index, devices[index].info.name);
      if (named.cl) return devices[index];
    }
    for (const ClDevice& device : devices) {
      if (gl && !device.info.software && device.support.uuid && device.support.uuid == gl->support().uuid)
        return device;
    }
    return devices.front();
  }

  Link make_link(Sharing route) {
    const auto from_gl = [this](Memory& memory) {
      memory.handles.gl = gl->allocate(memory.shape);
      gl->wait();
      const DivertedStdout diverted;  // Intel's driver prints why it refuses a texture
      memory.handles.cl = cl->view_gl_object(memory.shape, GlDriver::name_of(memory));
    };
    const auto from_vulkan = [this](Memory& memory) {
      std::unique_ptr<ExternalAllocation> made = allocator->allocate(memory.shape, cl->info());
      const ExternalAllocation& allocation = *made;
      memory.allocation = std::move(made);
      memory.handles.gl = gl->import(memory.shape, allocation);
      memory.handles.cl = cl->import(memory.shape, allocation);
    };
    Link link{from_gl, [this](std::span<Memory* const> memories) { cl->acquire(memories); },
              [this](std::span<Memory* const> memories) { cl->release(memories); }};
    if (route == Sharing::external) link.allocate = from_vulkan;
    return link;
  }

  CopiedKinds open_route(Sharing route, const ClDevice& device) {
    cl.reset();
    allocator = route == Sharing::external ? std::make_unique<ExternalAllocator>(*device.support.uuid) : nullptr;
    cl = make_cl_driver(device, route == Sharing::gl ? gl->context().opencl_properties() : std::vector<intptr_t>());
    const bool shared = route != Sharing::copy;
    exchange.emplace(drivers(), shared ? std::optional(make_link(route)) : std::nullopt);
    return prove_route(*exchange, drivers(), shared);
  }

  void open_cl(const DeviceOptions& options) {
    const ClDevice device = pick_cl_device(options.device);
    if (!gl) {
      cl = make_cl_driver(device);
      return;
    }
    if (!gl->context().enter()) fail("the OpenGL context is lost");
    sharing = choose_route(options.sharing, {gl->support(), device.support},
                           [&](Sharing route) { return open_route(route, device); });
  }

  void make_backends() {
    if (!gl || !cl) {
      exchange.emplace(drivers());
      sharing = {Sharing::none, gl || cl ? fmt::format("Only {} is in use.", title(gl ? Api::gl : Api::cl))
                                         : "Neither OpenGL nor OpenCL is in use."};
    }
    for (const Api api : {Api::gl, Api::cl}) {
      if (!drivers()[api]) continue;
      backends[api].emplace(api, *drivers()[api], *exchange);
      why_missing[api].clear();
      const DeviceInfo& info = drivers()[api]->info();
      limits.max_texture_2d = std::min(limits.max_texture_2d, info.max_texture_2d);
      limits.max_texture_3d = std::min(limits.max_texture_3d, info.max_texture_3d);
      limits.max_buffer = std::min(limits.max_buffer, info.max_buffer);
      limits.memory = std::min(limits.memory, info.memory > 0 ? info.memory : physical_memory_bytes() / 12 * 5);
    }
  }

  void require_an_api() const {
    if (!gl && !cl) fail("Neither OpenGL nor OpenCL works here. {} {}", why_missing.gl, why_missing.cl);
  }
};

Device::Device(const DeviceOptions& options) : state_(std::make_unique<State>()) {
  State& state = *state_;
  const bool wants_gl = options.gl != DeviceOptions::Gl::none;
  const bool route_named = wants_gl && options.cl && options.sharing != Sharing::automatic;
  if (options.sharing == Sharing::none) fail_usage("--sharing: choose auto, gl, external or copy");
  try {
    if (wants_gl) state.open_gl(options);
  } catch (const Error& error) {
    if (route_named) fail("--sharing {}: {}", name(options.sharing), error.what());
    state.why_missing.gl = error.what();
  }
  try {
    if (options.cl) state.open_cl(options);
  } catch (const Error& error) {
    if (route_named) throw;
    state.cl.reset();
    state.why_missing.cl = error.what();
  }
  if (!options.device.empty() && !state.named.gl && !state.named.cl) {
    fail("--device {}: no such device. 'splinecast doctor' lists them.", options.device);
  }
  state.make_backends();
  for (const Api api : {Api::gl, Api::cl}) {
    if (has(api)) state.drivers()[api]->while_compiling = options.while_compiling;
  }
}

Device::Device(ForeignQueue foreign) : state_(std::make_unique<State>()) {
  state_->cl = adopt_cl_queue(foreign.queue);
  state_->make_backends();
}

Device::~Device() = default;

bool Device::has(Api api) const { return state_->backends[api].has_value(); }
const std::string& Device::why_missing(Api api) const { return state_->why_missing[api]; }

Backend& Device::backend(Api api) {
  if (!has(api)) throw Error(why_missing(api));
  return *state_->backends[api];
}

Backend& Device::backend(BackendChoice choice) {
  if (choice == BackendChoice::cpu) fail_usage("--backend cpu is for 'sample' and 'trace'; choose gl or cl");
  if (choice != BackendChoice::automatic) return backend(choice == BackendChoice::gl ? Api::gl : Api::cl);
  state_->require_an_api();
  if (!has(Api::gl) || !has(Api::cl)) return backend(has(Api::gl) ? Api::gl : Api::cl);
  if (state_->named.gl != state_->named.cl) return backend(state_->named.gl ? Api::gl : Api::cl);
  return backend(state_->gl->info().software ? Api::cl : Api::gl);
}

const DeviceInfo& Device::common_limits() const { return state_->limits; }

Sharing Device::sharing() const { return state_->sharing.route; }
const std::string& Device::sharing_reason() const { return state_->sharing.reason; }
const std::vector<std::string_view>& Device::copied_kinds() const { return state_->sharing.copied; }

Buffer Device::make_buffer(size_t bytes) {
  state_->require_an_api();
  return Buffer(state_->exchange->allocate({bytes}));
}

void Device::reserve(Buffer& buffer, size_t bytes) {
  if (buffer && buffer.bytes() >= bytes) return;
  buffer = {};  // freed first, so that the two need not fit together
  buffer = make_buffer(bytes);
}

Texture Device::make_texture(const TextureSpec& spec) {
  state_->require_an_api();
  TextureSpec whole = spec;
  if (spec.dimensions == 2) whole.size.z = 1;
  return Texture(state_->exchange->allocate({texture_bytes(whole), whole}));
}

Buffer Device::wrap_buffer(void* cl_buffer) {
  if (!has(Api::cl)) throw Error(why_missing(Api::cl));
  auto memory = std::make_unique<Memory>(*state_->exchange, Shape());
  memory->handles.cl = state_->cl->wrap(cl_buffer, memory->shape.bytes);
  memory->current.cl = true;
  return Buffer(std::move(memory));
}

Timing Device::present(const Texture& texture) {
  if (!has(Api::gl)) return {};
  return state_->exchange->prepare(Api::gl, std::array{Use{&texture.memory(), Access::read}});
}

unsigned Device::gl_name(const Texture& texture) const {
  return texture && texture.memory().handles.gl ? GlDriver::name_of(texture.memory()) : 0;
}

void Device::check_gl() const {
  if (state_->gl) state_->gl->check("drawing");
}

void Device::leave_thread() {
  if (state_->gl) state_->gl->context().leave();
}

std::vector<DeviceInfo> list_devices(Api api) {
  std::vector<DeviceInfo> found;
  if (api == Api::cl) {
    for (const ClDevice& device : list_cl_devices()) found.push_back(device.info);
    return found;
  }
  visit_headless_gl([&](size_t /*index*/, std::unique_ptr<GlDriver> driver) {
    found.push_back(driver->info());
    return false;
  });
  return found;
}

}  // namespace splinecast::gpu
