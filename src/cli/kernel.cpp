#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/scene_options.h"
#include "data/meaning.h"
#include "platform/atomic_file.h"
#include "spline/kernel_export.h"

namespace splinecast::cli {
namespace {

void run_kernel(const Arguments& arguments) {
  const Setup setup = applied(given_settings(arguments), {{.layers = {{.filter = Filter::automatic}}}});
  const FieldOptions field = setup.field();
  const KernelExport options{
      .language = parse_name<Language>(arguments.text("language").value_or("opencl"), "--language"),
      .filter =
          field.filter == Filter::automatic ? filter_for(setup.scene.first().source.options.quantity) : field.filter,
      .fetch = field.device.fetch == Fetch::automatic ? Fetch::buffer : field.device.fetch,
      .edges = field.edges,
      .binding = static_cast<int>(arguments.integer("binding", 0, 1023).value_or(0)),
      .prefix = arguments.text("prefix").value_or(KernelExport().prefix)};
  const std::string source = exported_kernel(options);
  const std::string output = arguments.text("output").value_or("-");
  if (output != "-") write_file(output, source);
  if (arguments.has("json")) {
    print_json(nlohmann::ordered_json{{"language", name(options.language)},
                                      {"filter", name(options.filter)},
                                      {"fetch", name(options.fetch)},
                                      {"edge", edge_names(field.edges)},
                                      {"source", source}});
  } else if (output == "-") {
    print_line(std::string_view(source).substr(0, source.size() - 1));
  }
}

}  // namespace

Command kernel_command() {
  return {"kernel",
          "Print the sampler as a header for your own OpenCL, GLSL or CUDA kernels",
          {},
          {{"language", "opencl|glsl|cuda", "Default: opencl."},
           {"prefix", "NAME",
            "Names the functions NAME_sample and so on, so that two headers fit in one kernel. Default: splinecast."},
           {"binding", "N", "GLSL only: the grid's storage binding or texture unit. Default: 0."},
           output_option("FILE", "Default: standard output."),
           json_option(),
           setting_option("filter"),
           setting_option("quantity"),
           setting_option("fetch"),
           setting_option("edge")},
          run_kernel};
}

}  // namespace splinecast::cli
