#include "scene/keyframes.h"
#include "ui/model/edits.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

// The bar, with a mark for each keyframe. Returns where it has been dragged to; near a mark, that is the mark.
std::optional<double> movie_bar(Controls& ui, double share, size_t keyframes, float width) {
  ImGui::InvisibleButton("bar", {width, ImGui::GetFrameHeight()});
  ui.describe("Bar", "Drag through the movie. Each mark is a keyframe.");
  const Rect item = last_item();
  const float left = item.low.x + px(8), length = width - px(16);
  const auto place = [&](double at) { return glm::vec2(left + static_cast<float>(at) * length, item.centre().y); };
  const double spans = std::max(static_cast<double>(keyframes) - 1, 1.0);
  const Painter paint;
  paint.line(place(0), place(1), colours::faint, 2);
  for (size_t i = 0; i < keyframes; ++i) paint.marker(place(static_cast<double>(i) / spans), 5, colours::amber);
  const glm::vec2 now = place(keyframes > 1 ? share : 0);
  paint.line({now.x, item.low.y}, {now.x, item.high.y}, colours::text, 2);
  if (!ImGui::IsItemActive()) return std::nullopt;
  const double dragged = std::clamp((pointer().x - left) / length, 0.0F, 1.0F),
               mark = std::round(dragged * spans) / spans;
  return std::abs(dragged - mark) * length < px(7) ? mark : dragged;
}

}  // namespace

void movie_dock(Controls& ui, Document& document, Playback& playback, Dialog& open, Rect& room) {
  Movie& movie = document.movie;
  std::vector<Scene>& keyframes = movie.keyframes;
  if (keyframes.empty()) return;
  const Dock dock("movie", room, 66);
  const Controls::Scope scope(ui, "Movie");
  ImGui::BeginDisabled(keyframes.size() < 2);
  if (ui.button(playback.movie ? "Pause" : "Preview", "Play the movie here.", px(74))) {
    playback.movie = !playback.movie;
    if (playback.movie_share >= 1) playback.movie_share = 0;
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (const auto share = movie_bar(ui, playback.movie_share, keyframes.size(),
                                   std::max(ImGui::GetContentRegionAvail().x - px(116), px(60)))) {
    playback.movie = false;
    show_movie_at(document, playback, *share);
  }
  ImGui::SameLine();
  if (double seconds = seconds_of(movie); ui.number("#Seconds", seconds, "The movie's length.", px(48)))
    movie.seconds = std::clamp(seconds, setting("seconds").low, setting("seconds").high);
  ImGui::SameLine();
  write("seconds", colours::dim);

  if (ui.button("Add", "Add the view as it is now, after the last keyframe. (K)", px(74)))
    ui.attempt([&] { add_keyframe(document, playback); });
  const auto nearest = std::lround(playback.movie_share * static_cast<double>(keyframes.size() - 1));
  ImGui::SameLine();
  if (ui.button("Replace", "Put the view as it is now in the place of this keyframe."))
    keyframes[nearest] = document.scene;
  ImGui::SameLine();
  const bool removed = ui.button("Remove", "Take this keyframe out of the movie.");
  ImGui::SameLine(0, px(12));
  write(keyframes.size() == 1 ? "Change the view, and press K again."
                              : fmt::format("Keyframe {} of {}", nearest + 1, keyframes.size()),
        colours::dim);
  align_right(px(104));
  if (ui.button("Save video…", "Film the movie.", px(104))) open = Dialog::video;
  if (removed) keyframes.erase(keyframes.begin() + nearest);
}

}  // namespace splinecast::ui
