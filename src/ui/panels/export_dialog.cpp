#include "ui/panels/export_dialog.h"

#include <algorithm>

#include "base/text.h"
#include "document/playing.h"
#include "figure/composer.h"
#include "io/images/video.h"

namespace splinecast::ui {
namespace {

constexpr const char* video_extensions[] = {".mp4", ".webm", ".gif", ".png"};

bool is_picture_name(const std::string& name) { return lowercase(name).ends_with(".png"); }
bool is_video_name(const std::string& name) { return is_picture_name(name) || is_video(name); }

}  // namespace

void ExportDialog::size_rows(Controls& ui, glm::ivec2 view) {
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
}

VideoPlan ExportDialog::plan(const Document& document) const {
  VideoPlan plan{motion_ == Motion::orbit, motion_ == Motion::keyframes, motion_ == Motion::times, frames_};
  if (!plan.orbits)
    plan.frames =
        plan.usual_frames(document.movie, Timeline(document.scene, document.volumes()).count, frames_per_second_);
  return plan;
}

void ExportDialog::video_rows(Controls& ui, Document& document) {
  const bool has_keyframes = document.movie.keyframes.size() > 1,
             has_times = Timeline(document.scene, document.volumes()).count > 1;
  if (ImGui::IsWindowAppearing())
    motion_ = has_keyframes ? Motion::keyframes : has_times ? Motion::times : Motion::orbit;
  ui.segments("Film",
              {{"an orbit", "One turn about the up axis."},
               {"keyframes", "Through the keyframes, which K adds.", has_keyframes},
               {"the times", "A time-lapse, from this view.", has_times}},
              motion_);
  if (motion_ == Motion::orbit) ui.slider("Frames", frames_, {12, 720, true, 2, 9999}, "Pictures in one turn.");
  if (double seconds = plan(document).frames / static_cast<double>(frames_per_second_);
      motion_ != Motion::orbit &&
      ui.slider("Seconds", seconds, range_for("seconds", 1, 60, true), "The video's length."))
    document.movie.seconds = seconds;
  ui.slider("Rate", frames_per_second_, {10, 60, false, 1, 240}, "Frames a second.");
  ui.segments("Format",
              {{"MP4", "For slides and most players."},
               {"WebM", "For web pages."},
               {"GIF", "Loops anywhere, in 256 colours."},
               {"PNGs", "A numbered picture for each frame."}},
              format_);
  write_wrapped("Videos are made by ffmpeg. Where it is not installed, the frames are saved as numbered pictures.");
}

void ExportDialog::draw(Context& context, Dialog& open, Document& document, glm::ivec2 view) {
  const bool video = open == Dialog::video;
  const Modal modal("export", video ? "Save a video" : "Save a screenshot", 420);
  const Controls::Scope scope(context.ui, "Export");
  size_rows(context.ui, view);
  if (video) {
    video_rows(context.ui, document);
  } else {
    Controls::row("Backdrop");
    context.ui.toggle("Transparent", document.scene.transparent,
                      "Leaves the background out. Labels still suit its colour: for a white page, first set Picture > "
                      "Backdrop to white.");
  }
  new_row();
  const bool fits = !video || plan(document).frames <= most_video_frames;
  const Answer answer = dialog_buttons(
      context, "Save…", fits ? "Choose the file." : fmt::format("A video has at most {} frames.", most_video_frames),
      fits);
  if (answer != Answer::none) open = Dialog::none;
  if (answer != Answer::accept) return;

  const action::Export job{"", size_, document.scene.transparent && !video,
                           video ? std::optional(plan(document)) : std::nullopt, frames_per_second_};
  const auto save = [job](const std::string& path) {
    action::Export named = job;
    named.path = path;
    return named;
  };
  context.file_request = {FileRequest::Kind::save,
                          video ? "Save the video" : "Save the screenshot",
                          save,
                          document.stem() + (video ? video_extensions[format_] : ".png"),
                          video ? is_video_name : is_picture_name,
                          video};
}

}  // namespace splinecast::ui
