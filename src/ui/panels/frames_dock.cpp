#include <fmt/core.h>

#include "ui/panels/panels.h"

namespace splinecast::ui {

void frames_dock(Context& context, Rect& room) {
  Controls& ui = context.ui;
  Workspace& work = context.work;
  const int frames = work.volume.volume->frames();
  if (frames < 2) return;
  const Dock dock("frames", room, 36);
  const Controls::Scope scope(ui, "Frames");
  bool& playing = work.playback.frames;
  if (ui.button(playing ? "Pause" : "Play", "Go through the frames. (Space; comma and full stop step)", px(62))) {
    playing = !playing;
  }
  ImGui::SameLine();
  const std::string total = fmt::format("of 0 to {}", frames - 1);
  const float rest = text_size(total).x + px(48) + text_size("a second").x + px(30);
  ui.slider("#Frame", work.scene.source.options.frame, {0, frames - 1.0}, help_for("frame"),
            ImGui::GetContentRegionAvail().x - rest);
  ImGui::SameLine();
  write(total, colours::dim);
  ImGui::SameLine(0, px(16));
  double& rate = work.playback.frames_per_second;
  if (ui.number("#Rate", rate, "Frames a second, where the disk and the device keep up.", px(44))) {
    rate = std::clamp(rate, 0.1, 240.0);
  }
  ImGui::SameLine();
  write("a second", colours::dim);
}

}  // namespace splinecast::ui
