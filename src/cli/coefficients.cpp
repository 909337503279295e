#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/words.h"
#include "cli/console.h"
#include "cli/field_results.h"
#include "cli/scene_options.h"
#include "io/npy.h"
#include "platform/atomic_file.h"
#include "spline/exported_grid.h"

namespace splinecast::cli {
namespace {

void write_exported_grid(const std::string& path, const CoefficientArray& grid) {
  ProgressBar bar("Writing");
  AtomicFile file(path);
  file.write(io::npy_header(ScalarType::float32, grid.shape));
  constexpr size_t piece = 64 << 20;
  const std::string_view bytes = grid.bytes();
  for (size_t done = 0; done < bytes.size(); done += piece) {
    file.write(bytes.substr(done, piece));
    bar.progress()(static_cast<double>(done) / static_cast<double>(bytes.size()));
  }
  file.commit();
}

void run_coefficients(const Arguments& arguments) {
  const std::string output = *arguments.text("output");
  if (!lowercase(output).ends_with(".npy")) fail_usage("--output: {} must end in .npy", output);
  const auto [components, options] = load_field(arguments, {.use = Use::simulation});
  const Volume& volume = components[0];
  const Fetch fetch = options.device.fetch == Fetch::automatic ? Fetch::buffer : options.device.fetch;
  CoefficientArray grid(components, options.filter, fetch, options.edges);
  if (arguments.has("components")) grid.shape.insert(grid.shape.begin(), std::ssize(components));
  write_exported_grid(output, grid);

  const std::array edges = edge_names(options.edges);
  if (!arguments.has("json")) {
    return note(fmt::format("{}: for dims {}, {}, {} and `splinecast kernel --filter {} --fetch {} --edge {}`", output,
                            volume.dims.x, volume.dims.y, volume.dims.z, name(options.filter), name(fetch),
                            joined(edges, ",")));
  }
  print_json(nlohmann::ordered_json{{"output", output},
                                    {"shape", grid.shape},
                                    {"dims", {volume.dims.x, volume.dims.y, volume.dims.z}},
                                    {"padding", padding_of(options.filter)},
                                    {"filter", name(options.filter)},
                                    {"fetch", name(fetch)},
                                    {"edge", edges},
                                    {"unit", volume.unit},
                                    {"voxel_to_world", rows_of(volume.world_from_voxel)}});
}

}  // namespace

Command coefficients_command() {
  return {"coefficients", "Write the padded grid that the header from `kernel` reads", input_positional(),
          with_input_options({output_option("FILE.npy", "Where the float32 array goes.", true), json_option(),
                              components_option(), setting_option("filter"), setting_option("fetch"),
                              setting_option("edge")}),
          run_coefficients};
}

}  // namespace splinecast::cli
