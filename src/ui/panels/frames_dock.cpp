#include <fmt/core.h>

#include <algorithm>

#include "document/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {

void frames_dock(Controls& ui, Document& document, Playback& playback, Rect& room) {
  const int count = played_count(document);
  if (count < 2) return;
  const Dock dock("frames", room, 36);
  const Controls::Scope scope(ui, "Frames");
  bool& playing = playback.frames;
  if (ui.button(playing ? "Pause" : "Play", "Go through the frames. (Space; comma and full stop step)", px(62))) {
    playing = !playing;
  }
  ImGui::SameLine();
  const bool times = time_count(document) > 1;
  write(times ? "Time" : "Frame", colours::dim);
  ImGui::SameLine();
  const std::string total = fmt::format("of 0 to {}", count - 1);
  const float rest = text_size(total).x + px(48) + text_size("a second").x + px(30);
  const int shown =
      times ? current_time(document) : chosen_place(document.scene.first().source.options, document.volume()).x;
  if (int chosen = shown;
      ui.slider("#Frame", chosen, {0, count - 1.0}, times ? "Moves every layer that has times." : help_for("frame"),
                std::max(ImGui::GetContentRegionAvail().x - rest, px(100)))) {
    step_frame(document, chosen - shown);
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
