#include <fmt/core.h>

#include "base/text.h"
#include "data/frame_choice.h"
#include "document/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

bool channel_list(Context& context, const std::string& label, Source source, const GridInfo& grid, bool of_overlay,
                  float width) {
  const bool named = std::ranges::any_of(grid.axes, [](const FrameAxis& axis) { return !axis.names.empty(); });
  if (place_counts(grid).x < 2 || (played_axis(grid) == 0 && !named)) return false;
  std::vector<Choice> choices;
  for (const std::string& each : channel_names(grid)) choices.push_back({named ? printable(each) : "channel " + each});
  const glm::ivec2 place = chosen_place(source.options, grid);
  if (const auto channel =
          context.ui.list(label, choices[place.x].label, choices, "The channel or component.", width)) {
    choose_place(source.options, grid, {static_cast<int>(*channel), place.y});
    context.actions.emplace_back(action::ChangeSource{source, of_overlay});
  }
  return true;
}

void frame_slider(Controls& ui, const std::string& label, ReadOptions& options, const GridInfo& grid, float width) {
  const int axis = played_axis(grid);
  glm::ivec2 place = chosen_place(options, grid);
  if (ui.slider(label, place[axis], {0, place_counts(grid)[axis] - 1.0}, help_for(axis == 1 ? "time" : "frame"),
                width)) {
    choose_place(options, grid, place);
  }
}

void frames_dock(Context& context, Source& source, const GridInfo& grid, Playback& playback, Rect& room) {
  if (grid.frames() < 2) return;
  Controls& ui = context.ui;
  const Dock dock("frames", room, 36);
  const Controls::Scope scope(ui, "Frames");
  if (channel_list(context, "#Channel", source, grid, false, px(130))) ImGui::SameLine(0, px(16));
  bool& playing = playback.frames;
  if (ui.button(playing ? "Pause" : "Play", "Go through the frames. (Space; comma and full stop step)", px(62))) {
    playing = !playing;
  }
  ImGui::SameLine();
  const int axis = played_axis(grid);
  write(axis == 1 ? "Time" : "Frame", colours::dim);
  ImGui::SameLine();
  const std::string total = fmt::format("of 0 to {}", place_counts(grid)[axis] - 1);
  const float rest = text_size(total).x + px(48) + text_size("a second").x + px(30);
  frame_slider(ui, "#Frame", source.options, grid, std::max(ImGui::GetContentRegionAvail().x - rest, px(100)));
  ImGui::SameLine();
  write(total, colours::dim);
  ImGui::SameLine(0, px(16));
  double& rate = playback.frames_per_second;
  if (ui.number("#Rate", rate, "Frames a second, where the disk and the device keep up.", px(44))) {
    rate = std::clamp(rate, 0.1, 240.0);
  }
  ImGui::SameLine();
  write("a second", colours::dim);
}

}  // namespace splinecast::ui
