#include <nlohmann/json.hpp>

#include "analysis/layer_mesh.h"
#include "base/words.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "io/writers/mesh_file.h"

namespace splinecast::cli {
namespace {

MeshOptions given_mesh_options(const Arguments& arguments) {
  if (arguments.has("label") && arguments.has("iso")) fail_usage("give --iso or --label, not both");
  MeshOptions options{.layer = static_cast<size_t>(arguments.integer("layer", 0, most_layers - 1).value_or(0)),
                      .largest = typed_switch(arguments.text("largest").value_or("off")).value_or(true),
                      .inside = parse_name<Inside>(arguments.text("inside").value_or("auto"), "--inside")};
  if (const auto text = arguments.text("label"))
    options.label =
        about("--label", [&] { return applied({.layers = {{{"only-label", *text}}}}).scene.first().only_label; });
  if (const auto text = arguments.text("fine")) options.fine = typed_switch(*text).value_or(true);
  return options;
}

void run_mesh(const Arguments& arguments) {
  const std::string path = *arguments.text("output");
  if (!io::is_mesh_name(path)) fail_usage("-o {}: the name should end in .stl, .ply or .obj", path);
  const MeshOptions options = given_mesh_options(arguments);
  if (options.layer > 0 && arguments.has("iso"))
    fail_usage("--iso is for INPUT itself; with --layer, the scene gives the levels");
  const LoadedScene loaded = load_scene_aloud(arguments.positionals[0], given_settings(arguments));

  ProgressBar bar("Meshing");
  const Stopwatch clock;
  const Mesh mesh = mesh_of(loaded.scene, loaded.volumes, options, bar.progress().part(0, 0.7));
  const double mesh_ms = clock.ms();
  io::write_mesh(path, mesh, bar.progress().part(0.7, 1));
  if (!arguments.has("json")) return;
  print_json(nlohmann::ordered_json{{"output", path},
                                    {"vertices", mesh.vertices.size()},
                                    {"triangles", mesh.triangles.size()},
                                    {"volume", enclosed_volume(mesh)},
                                    {"area", surface_area(mesh)},
                                    {"unit", mesh.unit},
                                    {"mesh_ms", mesh_ms}});
}

}  // namespace

Command mesh_command() {
  std::vector<Option> options{
      output_option("OUT.stl", "The mesh, in world coordinates: .stl, or with normals .ply or .obj.", true),
      {"iso", "V[,V...]",
       "The values that the surface passes through. 3sigma is the mean plus 3 times the rms. Default: all labels, or a "
       "level that suits the volume."},
      {"label", "N", "The surface of this label."},
      {"largest", std::string(switch_form), "Keeps only the piece that encloses most, without its cavities."},
      {"inside", "auto|above|below",
       "Which values are solid. auto, the default, is above the level, unless those values surround the rest."},
      {"fine", std::string(switch_form),
       "Triangles of half a voxel. Default: on for a mesh that would have under 50,000 vertices."},
      {"layer", "N", "Which layer of a scene, or channel of a file, counted from 0."},
      json_option()};
  for (const char* key : {"filter", "edge", "clip", "crop", "cutaway", "eye"}) {
    options.push_back(setting_option(key));
    options.back().group = Option().group;
  }
  return {"mesh", "Write a closed surface as STL, PLY or OBJ", input_positional(), with_input_options(options),
          run_mesh};
}

}  // namespace splinecast::cli
