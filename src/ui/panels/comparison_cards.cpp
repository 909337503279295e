#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ui/panels/pane_space.h"
#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void method_card(Controls& ui, Rect room, bool right, Method& method, const ViewStatus& status,
                 const Hardware& hardware, const Volume& volume) {
  const Card card(right ? "right method" : "left method", room.at({right, 0}), {right, 0},
                  std::min(px(260), room.size().x / 2 - px(4)));
  const Controls::Scope scope(ui, right ? "Right" : "Left");
  backend_segments(ui, hardware, method.api);
  filter_list(ui, "#Filter", method.filter, volume, Controls::share_of_row(2));
  ImGui::SameLine();
  fetch_list(ui, "#Fetch", method);
  if (!status.stats) return;
  write(brief(status.stats->kernel_ms) + " ms", api_colour(method.api), Font::strong);
  ui.describe("Time", "Kernel time of the whole picture, by the device's timer.");
  ImGui::SameLine();
  const std::string size = status.reduction > 1 ? fmt::format(", 1/{} size", status.reduction) : "";
  write(fmt::format("{}{}", name(status.stats->fetch), size), colours::dim);
}

void difference_card(Rect room, const PictureDifference& difference, bool is_shown) {
  const bool between = room.size().x > px(2 * 260 + 240);
  const Card card("difference", room.at({0.5, 0}) + glm::vec2(0, between ? 0 : px(96)), {0.5, 0}, px(220));
  if (difference.max_error == 0) return write("The pictures are the same", colours::green, Font::strong);
  write(fmt::format("PSNR {:.1f} dB", difference.psnr), colours::text, Font::strong);
  write(fmt::format("Largest error {} of 255", difference.max_error));
  if (is_shown) write("Black is none; white the largest", colours::dim, Font::small);
}

}  // namespace

void comparison_divider(Controls& ui, float& divider, const ViewState& view) {
  const Rect pane = PaneSpace(view, 0).rect();
  ImGui::SetCursorScreenPos(im(pane.at({divider, 0}) - glm::vec2(px(8), 0)));
  ImGui::InvisibleButton("divider", {px(16), pane.size().y});
  if (ImGui::IsItemActive()) divider = std::clamp((pointer().x - pane.low.x) / pane.size().x, 0.01F, 0.99F);
  if (ImGui::IsItemActive() || ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ui.describe("Divider", "Drag to move the line between the two pictures.");
  const Painter paint(pane);
  const float x = std::floor(pane.at({divider, 0}).x);
  paint.fill({{x - px(1), pane.low.y}, {x + px(1), pane.high.y}}, faded(colours::text, 220));
  paint.marker({x, pane.centre().y}, 7, colours::text);
}

void comparison_cards(Controls& ui, Method& left, Comparison& comparison, const Hardware& hardware,
                      const Volume& volume, const ViewState& view) {
  const Rect room = PaneSpace(view, 0).rect().grown(-px(10));
  method_card(ui, room, false, left, view.status, hardware, volume);
  method_card(ui, room, true, comparison.right, comparison.right_status, hardware, volume);
  if (comparison.difference)
    difference_card(room, *comparison.difference, comparison.view == Comparison::View::difference);
}

}  // namespace splinecast::ui
