#include "ui/panels/export_dialog.h"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "compose/composer.h"

namespace splinecast::ui {

void ExportDialog::draw(Context& context) {
  Controls& ui = context.ui;
  Workspace& work = context.work;
  const bool video = work.dialog == Dialog::video;
  const Modal modal("export", video ? "Save an orbit video" : "Save a screenshot", 420);
  const Controls::Scope scope(ui, "Export");

  const glm::ivec2 view = work.view.size();
  const std::array<glm::ivec2, 4> sizes{view, glm::min(2 * view, max_picture_side), {1920, 1080}, {3840, 2160}};
  size_t usual = std::ranges::find(sizes, size_) - sizes.begin();
  if (ui.segments("Size",
                  {{"View", "The size of the picture in the window."},
                   {"2 × view", "Twice as many pixels each way."},
                   {"1080p", "1920 × 1080"},
                   {"4K", "3840 × 2160"}},
                  usual)) {
    size_ = sizes[usual];
  }
  Controls::row("Pixels");
  ui.integer("#Width", size_.x, 1, max_picture_side, "The width, up to 16384.", Controls::share_of_row(2));
  ImGui::SameLine();
  ui.integer("#Height", size_.y, 1, max_picture_side, "The height, up to 16384.");
  if (video) {
    ui.slider("Frames", frames_, {12, 720, true, 2, 9999}, "Pictures in one turn; 30 make a second.");
    write_wrapped(
        "A name that ends in .mp4, .webm or .gif needs ffmpeg. One that ends in .png gives numbered pictures.");
  } else {
    Controls::row("Backdrop");
    ui.toggle("Transparent", work.scene.transparent, help_for("transparent"));
  }

  ImGui::Spacing();
  ImGui::Dummy({0, 0});
  align_right(2 * px(90) + ImGui::GetStyle().ItemSpacing.x);
  if (ui.button("Cancel", "Close this. (Escape)", px(90)) || context.pressed(GLFW_KEY_ESCAPE))
    work.dialog = Dialog::none;
  ImGui::SameLine();
  if (!ui.button("Save…", "Choose the file.", px(90), true)) return;
  const action::Export job{"", size_, work.scene.transparent && !video, video ? frames_ : 0};
  work.dialog = Dialog::none;
  work.file_request = {FileRequest::Kind::save, video ? "Save the video" : "Save the screenshot",
                       [job](const std::string& path) {
                         return action::Export{path, job.size, job.transparent, job.orbit_frames};
                       },
                       work.stem() + (video ? ".mp4" : ".png")};
}

}  // namespace splinecast::ui
