#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/scene_options.h"
#include "data/elements.h"

namespace splinecast::cli {
namespace {

// Adding 0 turns -0 into 0.
std::array<double, 3> info_triple(glm::dvec3 vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

nlohmann::ordered_json info_json(const Volume& volume) {
  using Json = nlohmann::ordered_json;
  Json document;
  document["format"] = volume.format;
  document["stored_type"] = volume.stored_type_name();
  document["dims"] = std::array{volume.dims.x, volume.dims.y, volume.dims.z};
  document["frames"] = volume.frames();
  document["frame"] = volume.frame;
  document["voxel_to_world"] = rows_of(volume.world_from_voxel);
  document["spacing"] = info_triple(volume.spacing());
  document["unit"] = volume.unit;
  document["space"] = volume.space == Space::none ? Json() : Json(name(volume.space));
  document["periodic"] = volume.periodic;
  document["min"] = volume.statistics.min;
  document["max"] = volume.statistics.max;
  document["mean"] = volume.statistics.mean;
  document["non_finite"] = volume.statistics.non_finite;
  document["quantity"] = name(volume.quantity);
  document["value_unit"] = volume.value_unit.empty() ? Json() : Json(volume.value_unit);
  document["cell"] = nullptr;
  if (const auto& cell = volume.cell) {
    document["cell"]["origin"] = info_triple(cell->origin);
    document["cell"]["edges"] =
        std::array{info_triple(cell->edges[0]), info_triple(cell->edges[1]), info_triple(cell->edges[2])};
  }
  document["atoms"] = Json::array();
  for (const Atom& atom : volume.atoms) {
    Json& entry = document["atoms"].emplace_back();
    entry["element"] = element_symbol(atom.number);
    entry["position"] = info_triple(atom.position);
  }
  document["warnings"] = volume.warnings;
  return document;
}

// Such as "Ga5 As5", in the order of first mention.
std::string chemical_formula(const std::vector<Atom>& atoms) {
  std::map<int, size_t> counts;
  for (const Atom& atom : atoms) ++counts[atom.number];
  std::string formula;
  for (const Atom& atom : atoms) {
    const size_t count = std::exchange(counts[atom.number], 0);
    if (count > 0)
      formula += fmt::format("{}{}{}", formula.empty() ? "" : " ", element_symbol(atom.number),
                             count > 1 ? std::to_string(count) : "");
  }
  return formula;
}

void print_info(const Volume& volume) {
  const auto row = [](std::string_view label, std::string_view text) {
    print_line(fmt::format("{:<16}{}", label, text));
  };
  const auto lengths = [&](glm::dvec3 size) {
    return fmt::format("{:.6g} x {:.6g} x {:.6g} {}", size.x, size.y, size.z,
                       volume.unit == "unspecified" ? "(no unit given)" : volume.unit);
  };
  const Statistics& values = volume.statistics;
  row("Name", volume.name);
  row("Format", fmt::format("{}, {}", volume.format, volume.stored_type));
  row("Samples",
      fmt::format("{} x {} x {}{}", volume.dims.x, volume.dims.y, volume.dims.z, volume.periodic ? ", periodic" : ""));
  if (volume.frames() > 1) row("Frames", fmt::format("{}; this is --frame {}", volume.frames(), volume.frame));
  row("Spacing", lengths(volume.spacing()));
  row("Size", lengths(volume.spacing() * glm::dvec3(volume.dims)));
  if (volume.space != Space::none) row("Space", name(volume.space));
  for (int i = 0; i < 3; ++i) {
    const auto numbers = rows_of(volume.world_from_voxel)[i];
    row(i == 0 ? "Voxel to world" : "",
        fmt::format("{:<13.6g}{:<13.6g}{:<13.6g}{:.6g}", numbers[0], numbers[1], numbers[2], numbers[3]));
  }
  if (volume.quantity != Quantity::unknown) row("Quantity", name(volume.quantity));
  if (values.non_finite < volume.voxels.size()) {
    row("Values", fmt::format("{:.7g} to {:.7g}{}{}, mean {:.7g}", values.min, values.max,
                              volume.value_unit.empty() ? "" : " ", volume.value_unit, values.mean));
  }
  if (values.non_finite > 0) row("Not finite", fmt::format("{} of {}", values.non_finite, volume.voxels.size()));
  if (!volume.atoms.empty()) row("Atoms", fmt::format("{}: {}", volume.atoms.size(), chemical_formula(volume.atoms)));
}

}  // namespace

Command info_command() {
  return {"info", "Describe a volume: its grid, its place in the world and its values", input_positional(),
          with_input_options({json_option()}), [](const Arguments& arguments) {
            const Volume volume = load_field(arguments).volume;
            arguments.has("json") ? print_json(info_json(volume)) : print_info(volume);
          }};
}

}  // namespace splinecast::cli
