#include "io/writers/ome_attributes.h"

#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include "data/frame_choice.h"
#include "data/meaning.h"
#include "io/writers/notes.h"

namespace splinecast::io {
namespace {

// The axes' unit vectors, one after another.
std::vector<double> axis_directions(const GridInfo& grid) {
  std::vector<double> directions(9);
  for (int i = 0; i < 9; ++i) directions[i] = grid.world_from_voxel[i / 3][i % 3] / grid.spacing()[i / 3] + 0.0;
  return directions;
}

nlohmann::json space_axis(const char* name, std::string_view unit) {
  constexpr std::pair<std::string_view, const char*> units[] = {
      {"m", "meter"},      {"cm", "centimeter"}, {"mm", "millimeter"},    {"um", "micrometer"},
      {"nm", "nanometer"}, {"pm", "picometer"},  {"angstrom", "angstrom"}};
  nlohmann::json axis{{"name", name}, {"type", "space"}};
  for (const auto& [ours, theirs] : units) {
    if (unit == ours) axis["unit"] = theirs;
  }
  return axis;
}

nlohmann::json multiscale_of(const GridInfo& grid, std::span<const Level> levels, size_t channels) {
  nlohmann::json axes, datasets;
  std::vector<double> frame_steps;
  if (!grid.axes.empty() && grid.axes.back().kind == FrameAxis::Kind::time) {
    const double step = grid.axes.back().step;
    axes.push_back({{"name", "t"}, {"type", "time"}});
    if (step > 0) axes.back()["unit"] = "second";
    frame_steps.push_back(step > 0 ? step : 1);
  }
  if (channels > 1) {
    axes.push_back({{"name", "c"}, {"type", "channel"}});
    frame_steps.push_back(1);
  }
  for (const char* name : {"z", "y", "x"}) axes.push_back(space_axis(name, grid.unit));
  for (const Level& level : levels) {
    std::vector<double> scale = frame_steps, translation(scale.size());
    for (int axis = 2; axis >= 0; --axis) {
      scale.push_back(grid.spacing()[axis] * level.scale[axis]);
      translation.push_back(grid.world_from_voxel[3][axis] + grid.spacing()[axis] * level.offset[axis]);
    }
    datasets.push_back(
        {{"path", std::to_string(datasets.size())},
         {"coordinateTransformations",
          {{{"type", "scale"}, {"scale", scale}}, {{"type", "translation"}, {"translation", translation}}}}});
  }
  return {{"version", "0.4"},
          {"name", grid.name},
          {"type", is_categorical(grid.quantity) ? "mode" : "mean"},
          {"axes", axes},
          {"datasets", datasets}};
}

glm::ivec3 in_bytes(glm::dvec3 colour) { return glm::round(255.0 * colour); }

// Each must have a colour, so those that have none are white.
nlohmann::json omero_channels(const GridInfo& grid, std::span<const Interval> ranges) {
  const std::vector<std::string> names = channel_names(grid);
  const bool coloured = !grid.axes.empty() && grid.axes[0].colours.size() == names.size();
  nlohmann::json channels;
  for (size_t i = 0; i < names.size(); ++i) {
    const glm::ivec3 colour = in_bytes(coloured ? grid.axes[0].colours[i] : glm::dvec3(1));
    const auto [low, high] = ranges[i];
    channels.push_back({{"label", names[i]},
                        {"active", true},
                        {"color", fmt::format("{:02X}{:02X}{:02X}", colour.r, colour.g, colour.b)},
                        {"window", {{"min", low}, {"max", high}, {"start", low}, {"end", high}}}});
  }
  return channels;
}

nlohmann::json image_label(const GridInfo& grid) {
  const auto number = [](long double label) {
    return label < 0 ? nlohmann::json(static_cast<int64_t>(label)) : nlohmann::json(static_cast<uint64_t>(label));
  };
  nlohmann::json labels{{"version", "0.4"}};
  for (const auto& [label, colour] : grid.label_colours) {
    const glm::ivec3 rgb = in_bytes(colour);
    labels["colors"].push_back({{"label-value", number(label)}, {"rgba", {rgb.r, rgb.g, rgb.b, 255}}});
  }
  for (const auto& [label, name] : grid.label_names)
    labels["properties"].push_back({{"label-value", number(label)}, {"name", name}});
  return labels;
}

}  // namespace

bool runs_along_world_axes(const GridInfo& grid) {
  return axis_directions(grid) == std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1};
}

nlohmann::json ome_attributes(const GridInfo& grid, std::span<const Level> levels, std::span<const Interval> ranges) {
  // The notes on axes are needed only for those that are folded into the channels.
  Notes notes = notes_of(grid);
  const auto count = [&](FrameAxis::Kind kind) { return std::ranges::count(grid.axes, kind, &FrameAxis::kind); };
  if (count(FrameAxis::Kind::component) == 0 && count(FrameAxis::Kind::channel) <= 1)
    std::erase_if(notes, [](const auto& note) { return note.first.starts_with("axis"); });

  nlohmann::json attributes{{"multiscales", nlohmann::json::array({multiscale_of(grid, levels, ranges.size())})},
                            {"splinecast", notes}};
  if (!runs_along_world_axes(grid)) attributes["splinecast"]["directions"] = axis_directions(grid);
  if (grid.quantity == Quantity::labels && is_integer(grid.type)) {
    attributes["image-label"] = image_label(grid);
  } else {
    attributes["omero"] = {{"channels", omero_channels(grid, ranges)}};
  }
  return attributes;
}

}  // namespace splinecast::io
