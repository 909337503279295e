#include <fmt/core.h>

#include <algorithm>

#include "document/playing.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void frames_dock(Controls& ui, Document& document, Playback& playback, Rect& room) {
  const auto [count, shown, times, step] = Timeline(document.scene, document.volumes());
  if (count < 2) return;
  const Dock dock("frames", room, 36);
  const Controls::Scope scope(ui, "Frames");
  bool& playing = playback.frames;
  if (ui.button(playing ? "Pause" : "Play", "Go through the frames. (Space; comma and full stop step)", px(62))) {
    playing = !playing;
  }
  ImGui::SameLine();
  write(times ? "Time" : "Frame", colours::dim);
  ImGui::SameLine();
  const std::string total = fmt::format("of 0 to {}", count - 1);
  const float rest = text_size(total).x + px(48) + text_size("a second").x + px(30);
  if (int chosen = shown;
      ui.slider("#Frame", chosen, {0, count - 1.0}, times ? "Moves every layer that has times." : help_for("frame"),
                std::max(ImGui::GetContentRegionAvail().x - rest, px(100)))) {
    move_to(document.scene, document.volumes(), chosen);
  }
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
