#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/console.h"
#include "cli/scene_options.h"
#include "data/elements.h"
#include "data/frame_choice.h"
#include "data/meaning.h"
#include "scene/camera.h"

namespace splinecast::cli {
namespace {

// Adding 0 turns -0 into 0.
std::array<double, 3> info_triple(glm::dvec3 vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

// In seconds; 0 where unknown.
double time_step(const GridInfo& grid) {
  const auto axis = std::ranges::find(grid.axes, FrameAxis::Kind::time, &FrameAxis::kind);
  return axis == grid.axes.end() ? 0 : axis->step;
}

// Rows are none.
bool has_chunks(const GridInfo& grid) { return (grid.chunk.x > 1) + (grid.chunk.y > 1) + (grid.chunk.z > 1) > 1; }

std::string counts_text(glm::ivec3 counts) { return fmt::format("{} x {} x {}", counts.x, counts.y, counts.z); }

nlohmann::ordered_json info_json(const Volume& volume) {
  using Json = nlohmann::ordered_json;
  Json document;
  document["format"] = volume.format;
  document["stored_type"] = volume.stored_type_name();
  document["dims"] = std::array{volume.dims.x, volume.dims.y, volume.dims.z};
  document["frames"] = volume.frames();
  document["frame"] = volume.frame;
  document["channels"] = channel_names(volume);
  document["times"] = volume.count(FrameAxis::Kind::time);
  document["time_step"] = time_step(volume) > 0 ? Json(time_step(volume)) : Json();
  document["levels"] = Json::array({Json{{"dims", document["dims"]}}});
  for (const Level& level : volume.coarse_levels)
    document["levels"].push_back({{"dims", std::array{level.dims.x, level.dims.y, level.dims.z}}});
  document["chunk"] = has_chunks(volume) ? Json(std::array{volume.chunk.x, volume.chunk.y, volume.chunk.z}) : Json();
  document["voxel_to_world"] = rows_of(volume.world_from_voxel);
  document["spacing"] = info_triple(volume.spacing());
  document["unit"] = volume.unit;
  document["space"] = volume.space == Space::none ? Json() : Json(name(volume.space));
  document["periodic"] = volume.periodic;
  document["estimated"] = volume.is_streamed();
  document["min"] = volume.statistics.min;
  document["max"] = volume.statistics.max;
  document["mean"] = volume.statistics.mean;
  document["rms"] = volume.statistics.rms;
  document["missing"] = volume.statistics.missing;
  document["non_finite"] = volume.statistics.non_finite;
  document["quantity"] = name(volume.quantity);
  document["quantity_reason"] = volume.quantity_reason;
  document["filter"] = name(automatic_filter(volume));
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
  if (!volume.has_voxels) {
    for (const char* key : {"stored_type", "dims", "levels", "voxel_to_world", "spacing", "min", "max", "mean", "rms",
                            "missing", "non_finite", "quantity", "quantity_reason", "filter"}) {
      document[key] = nullptr;
    }
  }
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

void print_row(std::string_view label, std::string_view text) { print_line(fmt::format("{:<16}{}", label, text)); }

std::string lengths_text(glm::dvec3 size, const GridInfo& grid) {
  return fmt::format("{:.6g} x {:.6g} x {:.6g} {}", size.x, size.y, size.z,
                     grid.unit == "unspecified" ? "(no unit given)" : grid.unit);
}

void print_atoms(const GridInfo& grid) {
  if (!grid.atoms.empty()) print_row("Atoms", fmt::format("{}: {}", grid.atoms.size(), chemical_formula(grid.atoms)));
}

void print_model(const Volume& model) {
  print_row("Name", model.name);
  print_row("Format", fmt::format("{}, atoms with no grid of values", model.format));
  if (model.frames() > 1) print_row("Frames", fmt::format("{}; this is --frame {}", model.frames(), model.frame));
  print_atoms(model);
  std::vector<glm::dvec3> positions;
  std::ranges::transform(model.atoms, back_inserter(positions), &Atom::position);
  if (positions.empty()) return;
  const auto [low, high] = bounds_of(positions);
  print_row("Size", lengths_text(high - low, model));
  print_row("Centre", fmt::format("{:.6g}", fmt::join(info_triple((low + high) / 2.0), ", ")));
  if (const auto& cell = model.cell)
    print_row(
        "Cell",
        lengths_text({glm::length(cell->edges[0]), glm::length(cell->edges[1]), glm::length(cell->edges[2])}, model));
}

void print_info(const Volume& volume) {
  if (!volume.has_voxels) return print_model(volume);
  const Statistics& values = volume.statistics;
  print_row("Name", volume.name);
  print_row("Format", fmt::format("{}, {}", volume.format, volume.stored_type_name()));
  print_row("Samples", counts_text(volume.dims) + (volume.periodic ? ", periodic" : ""));
  const int first_level = volume.named_level.value_or(0);
  if (first_level > 0) print_row("Level", std::to_string(first_level));
  for (size_t i = 0; i < volume.coarse_levels.size(); ++i) {
    print_row(i == 0 ? "Coarser levels" : "",
              fmt::format("{}: {}", first_level + 1 + i, counts_text(volume.coarse_levels[i].dims)));
  }
  if (has_chunks(volume)) print_row("Chunks", counts_text(volume.chunk));
  if (volume.frames() > 1) print_row("Frames", fmt::format("{}; this is --frame {}", volume.frames(), volume.frame));
  if (const std::vector<std::string> names = channel_names(volume); names.size() > 1) {
    const bool numbered = names.front() == "0" && names.back() == std::to_string(names.size() - 1);
    print_row("Channels", numbered ? std::to_string(names.size())
                                   : printable(fmt::format("{}: {}", names.size(), fmt::join(names, ", "))));
  }
  if (const int times = volume.count(FrameAxis::Kind::time); times > 1) {
    print_row("Times", fmt::format("{}{}", times,
                                   time_step(volume) > 0 ? fmt::format(", {:.6g} s apart", time_step(volume)) : ""));
  }
  print_row("Spacing", lengths_text(volume.spacing(), volume));
  print_row("Size", lengths_text(volume.spacing() * glm::dvec3(volume.dims), volume));
  if (volume.space != Space::none) print_row("Space", name(volume.space));
  for (int i = 0; i < 3; ++i) {
    const auto numbers = rows_of(volume.world_from_voxel)[i];
    print_row(i == 0 ? "Voxel to world" : "",
              fmt::format("{:<13.6g}{:<13.6g}{:<13.6g}{:.6g}", numbers[0], numbers[1], numbers[2], numbers[3]));
  }
  print_row("Quantity", printable(fmt::format("{}, because {}", name(volume.quantity), volume.quantity_reason)));
  if (const Filter filter = automatic_filter(volume); filter != Filter::cubic) print_row("Sampled with", name(filter));
  if (values.missing < voxel_count(volume.dims)) {
    // Enough figures to show the range beside a large offset, and labels whole.
    const double size = std::max(-values.min, values.max);
    const double hidden = values.max > values.min ? std::log10(size / (values.max - values.min)) : 0;
    const int figures = is_categorical(volume.quantity) ? 16 : std::clamp(static_cast<int>(hidden) + 5, 7, 16);
    print_row("Values", fmt::format("{1:.{0}g} to {2:.{0}g}{3}{4}, mean {5:.{6}g}, rms {7:.4g}", figures, values.min,
                                    values.max, volume.value_unit.empty() ? "" : " ", printable(volume.value_unit),
                                    values.mean, is_categorical(volume.quantity) ? 7 : figures, values.rms));
  }
  if (values.missing > 0) {
    print_row("Missing", fmt::format("{} of {} samples: {} not finite, {} padding or fill values", values.missing,
                                     voxel_count(volume.dims), values.non_finite, values.missing - values.non_finite));
  }
  if (volume.preview) {
    print_row("Statistics", fmt::format("estimated from {} samples, since the volume is too large to hold",
                                        counts_text(volume.preview->dims)));
  }
  print_atoms(volume);
}

void run_info(const Arguments& arguments) {
  const Source source = input_source(arguments);
  const Volume volume = read_source(source, ProgressBar("Reading").progress());
  print_warnings_of(volume);
  arguments.has("json") ? print_json(info_json(volume)) : print_info(volume);
}

}  // namespace

Command info_command() {
  return {"info", "Describe a volume: its grid, its place in the world and its values", input_positional(),
          with_input_options({json_option()}), run_info};
}

}  // namespace splinecast::cli
