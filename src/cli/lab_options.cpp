#include "cli/lab_options.h"

#include "base/error.h"

namespace splinecast::cli {

std::vector<Option> with_lab_devices(std::vector<Option> own) {
  own.push_back({"backend", "auto|gl|cl", "Only this back end. Default: both.", "Devices"});
  own.push_back({"device", "NAME", "Index or part of a name, as 'doctor' lists them.", "Devices"});
  own.push_back({"sharing", "auto|gl|external|copy", "The route between the two back ends.", "Devices"});
  return own;
}

lab::BenchOptions given_lab_devices(const Arguments& arguments) {
  const DeviceSettings given{
      .backend = parse_name<BackendChoice>(arguments.text("backend").value_or("auto"), "--backend"),
      .name = arguments.text("device").value_or(""),
      .sharing = parse_name<Sharing>(arguments.text("sharing").value_or("auto"), "--sharing")};
  if (given.backend == BackendChoice::cpu) fail_usage("--backend cpu is for 'sample' and 'trace'; choose gl or cl");
  lab::BenchOptions options{.device = {.device = given.name, .sharing = given.sharing}};
  if (given.backend == BackendChoice::automatic) return options;
  const bool gl = given.backend == BackendChoice::gl;
  options.backends = {gl ? gpu::Api::gl : gpu::Api::cl};
  // The other API is started only for a route that is named.
  if (given.sharing == Sharing::automatic) {
    options.device.cl = !gl;
    if (!gl) options.device.gl = gpu::DeviceOptions::Gl::none;
  }
  return options;
}

}  // namespace splinecast::cli
