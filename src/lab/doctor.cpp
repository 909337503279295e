#include "lab/doctor.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/words.h"
#include "lab/open_route.h"
#include "lab/tables.h"
#include "platform/system.h"

namespace splinecast::lab {
namespace {

bool is_set(const char* variable) { return !environment_variable(variable).empty(); }

Setup try_setup(gpu::DeviceOptions options) {
  Setup setup;
  std::vector<std::string_view> copied;
  {
    gpu::Device device(options);
    if (device.has(gpu::Api::gl)) setup.gl = device.backend(gpu::Api::gl).info();
    if (device.has(gpu::Api::cl)) setup.cl = device.backend(gpu::Api::cl).info();
    setup.gl_problem = device.why_missing(gpu::Api::gl);
    setup.cl_problem = device.why_missing(gpu::Api::cl);
    setup.sharing = device.sharing();
    setup.sharing_reason = device.sharing_reason();
    copied = device.copied_kinds();
  }
  if (setup.sharing == Sharing::none) return setup;
  for (const Sharing route : sharing_routes) {
    RouteTrial& trial = setup.routes.emplace_back(RouteTrial{route});
    options.sharing = route;
    try {
      trial.copied = route == setup.sharing ? copied : gpu::Device(options).copied_kinds();
    } catch (const Error& error) {
      const std::string_view message = error.what();
      trial.failure = message.substr(message.find(": ") + 2);
    }
  }
  return setup;
}

// The first word of a vendor's name says whose it is.
bool same_vendor(const gpu::DeviceInfo& gl, const gpu::DeviceInfo& cl) {
  const auto maker = [](const std::string& vendor) {
    return vendor.starts_with("Advanced") ? "AMD" : vendor.substr(0, vendor.find_first_of(" ("));
  };
  return maker(gl.vendor) == maker(cl.vendor) || gl.name.find(maker(cl.vendor)) != std::string::npos;
}

void advise_on(const Setup& setup, std::vector<std::string>& steps) {
  if (setup.gl && setup.gl->software) {
    steps.emplace_back(
        "OpenGL is a software renderer, so it is slow. If this machine has a GPU, install its driver, and check "
        "that LIBGL_ALWAYS_SOFTWARE is not set and that a container or remote session passes the GPU through.");
  }
  if (setup.cl && setup.cl->software) {
    steps.emplace_back(
        "OpenCL runs on the CPU. For a GPU, install its ICD: nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd.");
  }
  if (!setup.gl || !setup.cl || setup.gl->software || setup.cl->software || setup.sharing != Sharing::copy) return;
  if (same_vendor(*setup.gl, *setup.cl)) {
    steps.emplace_back(
        "Pictures from OpenCL are copied through the host. To share them, update the driver and install "
        "Vulkan's loader (libvulkan1) and this GPU's Vulkan driver.");
  } else {
    steps.push_back(
        fmt::format("OpenGL runs on {} and OpenCL on {}, as on many laptops, so they cannot share. Move OpenGL over: "
                    "set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia for NVIDIA, or DRI_PRIME=1 "
                    "for AMD and Intel. Or choose OpenCL's device with --device.",
                    setup.gl->name, setup.cl->name));
  }
}

nlohmann::ordered_json setup_json(const Setup& setup) {
  using Json = nlohmann::ordered_json;
  Json routes = Json::object();
  for (const RouteTrial& trial : setup.routes) {
    routes[std::string(name(trial.route))] = {
        {"works", trial.failure.empty()}, {"reason", trial.failure}, {"copied", trial.copied}};
  }
  return {{"gl", setup.gl ? to_json(*setup.gl) : Json()},
          {"cl_in_use", setup.cl ? Json(setup.cl->name) : Json()},
          {"sharing", name(setup.sharing)},
          {"sharing_reason", setup.sharing_reason},
          {"routes", routes}};
}

std::string size_text(size_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return mebibytes >= 1024 ? fmt::format("{:.1f} GiB", mebibytes / 1024) : fmt::format("{:.0f} MiB", mebibytes);
}

std::string devices_text(std::string_view api, const std::vector<gpu::DeviceInfo>& devices) {
  std::string text = fmt::format("{} devices\n{}", api, devices.empty() ? "  none\n" : "");
  for (size_t index = 0; index < devices.size(); ++index) {
    const gpu::DeviceInfo& device = devices[index];
    text += fmt::format("  {}  {}{}\n", index, device.name, device.software ? " (software)" : "");
    text += wrapped(fmt::format("{}; {}", device.vendor, device.driver), "     ");
    text += wrapped(fmt::format("{}3D textures to {} a side, buffers to {}, work-groups to {}, {} doubles",
                                device.memory > 0 ? size_text(device.memory) + ", " : "", device.max_texture_3d,
                                size_text(device.max_buffer), device.max_group_items, device.doubles ? "with" : "no"),
                    "     ");
  }
  return text + '\n';
}

std::string setup_text(std::string_view title, const Setup& setup) {
  std::string text =
      fmt::format("{}\n  OpenGL   {}\n  OpenCL   {}\n  Sharing  {}\n", title, setup.gl ? setup.gl->name : "none",
                  setup.cl ? setup.cl->name : "none", name(setup.sharing));
  for (const RouteTrial& trial : setup.routes) {
    const std::string works = trial.copied.empty() ? "works" : "works, but copies " + joined(trial.copied, " and ");
    text +=
        wrapped(trial.failure.empty() ? works : "no: " + trial.failure, fmt::format("    {:<9} ", name(trial.route)));
  }
  return text + '\n';
}

}  // namespace

Diagnosis diagnose(const std::string& device) {
  Diagnosis diagnosis{.headless = try_setup({.device = device}), .wayland = is_set("WAYLAND_DISPLAY")};
  if (diagnosis.headless.gl) diagnosis.gl_devices = gpu::list_devices(gpu::Api::gl);
  if (diagnosis.headless.cl) diagnosis.cl_devices = gpu::list_devices(gpu::Api::cl);
  if (!diagnosis.headless.cl || diagnosis.headless.cl->software)
    diagnosis.hidden_cl_devices = gpu::hidden_cl_devices_advice();
  if (is_set("DISPLAY")) {
    // The display chooses OpenGL's device, so only OpenCL's can be named.
    const std::string cl_device = !device.empty() && diagnosis.headless.cl ? diagnosis.headless.cl->name : "";
    diagnosis.window = try_setup({.gl = gpu::DeviceOptions::Gl::display, .device = cl_device});
  }
  return diagnosis;
}

std::vector<std::string> advice(const Diagnosis& diagnosis) {
  const Setup& headless = diagnosis.headless;
  std::vector<std::string> steps;
  if (!headless.gl) steps.push_back(headless.gl_problem);
  if (!headless.cl) steps.push_back(headless.cl_problem);
  if (!diagnosis.hidden_cl_devices.empty()) steps.push_back(diagnosis.hidden_cl_devices);
  if (!headless.gl && !headless.cl) steps.emplace_back("Meanwhile 'sample' and 'trace' work with --backend cpu.");
  advise_on(headless, steps);
  if (diagnosis.window && !diagnosis.window->gl)
    steps.push_back("The window has no OpenGL: " + diagnosis.window->gl_problem);
  if (diagnosis.window) advise_on(*diagnosis.window, steps);
  if (diagnosis.wayland) {
    steps.emplace_back(
        "This is a Wayland session. A native Wayland window uses EGL, where some drivers refuse the 'gl' "
        "route, so expect the route shown with no display. Through XWayland it gets the window's.");
  }
  std::vector<std::string> distinct;
  for (std::string& step : steps) {
    if (std::ranges::find(distinct, step) == distinct.end()) distinct.push_back(std::move(step));
  }
  return distinct;
}

nlohmann::ordered_json to_json(const Diagnosis& diagnosis) {
  nlohmann::ordered_json document = setup_json(diagnosis.headless);
  for (const auto& [key, devices] :
       {std::pair("cl", &diagnosis.cl_devices), std::pair("gl_devices", &diagnosis.gl_devices)}) {
    document[key] = nlohmann::ordered_json::array();
    for (const gpu::DeviceInfo& device : *devices) document[key].push_back(to_json(device));
  }
  document["window"] = diagnosis.window ? setup_json(*diagnosis.window) : nlohmann::ordered_json();
  document["advice"] = advice(diagnosis);
  return document;
}

std::string doctor_text(const Diagnosis& diagnosis) {
  std::string text = devices_text("OpenGL", diagnosis.gl_devices) + devices_text("OpenCL", diagnosis.cl_devices) +
                     setup_text("With no display", diagnosis.headless);
  text += diagnosis.window ? setup_text("In the window", *diagnosis.window)
                           : "There is no X display, so the window was not tried.\n\n";
  const std::vector<std::string> steps = advice(diagnosis);
  text += steps.empty() ? "All is well.\n" : "What to do\n";
  for (const std::string& step : steps) text += wrapped(step, "  - ");
  text.pop_back();
  return text;
}

}  // namespace splinecast::lab
