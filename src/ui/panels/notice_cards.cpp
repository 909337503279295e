#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>

#include "ui/panels/panels.h"

namespace splinecast::ui {
namespace {

void progress_row(Context& context, const Task& task) {
  const float room = ImGui::GetContentRegionAvail().x - px(80) - ImGui::GetStyle().ItemSpacing.x;
  ImGui::Dummy({room, ImGui::GetFrameHeight()});
  const Rect track{last_item().at({0, 0.5}) - glm::vec2(0, px(3)), last_item().at({1, 0.5}) + glm::vec2(-px(6), px(3))};
  context.ui.place("Progress", track);
  const Painter paint;
  paint.fill(track, colours::hovered, 3);
  paint.fill({track.low, track.at({std::clamp(task.share_done, 0.02, 1.0), 1})}, colours::accent, 3);
  ImGui::SameLine();
  if (context.ui.button("Cancel", "Stop, and leave things as they were. (Escape)", px(80)) ||
      context.pressed(GLFW_KEY_ESCAPE)) {
    context.actions.emplace_back(action::CancelTask{});
  }
}

// False if the user closes it.
bool notice_row(Controls& ui, const Notice& notice) {
  constexpr ImU32 level_colours[] = {colours::green, colours::amber, colours::red};
  const ImVec2 top = ImGui::GetCursorPos();
  const float right = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight();
  Painter().dot(from_im(ImGui::GetCursorScreenPos()) + glm::vec2(px(4), ImGui::GetFrameHeight() / 2), 4,
                level_colours[static_cast<int>(notice.level)]);
  ImGui::SetCursorPos({top.x + right, top.y});
  const bool closed = ui.icon_button("Dismiss", Icon::cross, "Close this message.");
  ImGui::SetCursorPos({top.x + px(18), top.y + ImGui::GetStyle().FramePadding.y});
  write_wrapped(notice.text.substr(0, 900), colours::text, Font::body, right - px(24));
  return !closed;
}

void recovery_offer(Context& context, const std::string& volume) {
  write_wrapped(fmt::format("Splinecast ended unexpectedly with a scene of {} open.", volume), colours::text,
                Font::body);
  if (context.ui.button("Restore", "Open that scene as it was.", px(90), true)) {
    context.actions.emplace_back(action::Recover{true});
  }
  ImGui::SameLine();
  if (context.ui.button("Discard", "Forget that scene.", px(90))) context.actions.emplace_back(action::Recover{false});
}

}  // namespace

void task_dialog(Context& context, const Task& task) {
  const Modal modal("task", task.label, 420);
  progress_row(context, task);
}

void notice_cards(Context& context, Notices& notices, const Dialogs& dialogs, const ViewState& view) {
  CardStack stack(view.rect);
  if (const auto& loading = view.status.loading) {
    const std::string text = fmt::format("Loading level {} of {}", loading->level, shortened(loading->name, px(220)));
    stack.add("pages", 420, [&] {
      write(text);
      ImGui::SameLine();
      write(fmt::format("{} {} queued", loading->groups, loading->groups == 1 ? "block" : "blocks"), colours::dim);
    });
  }
  if (dialogs.task && !dialogs.task->blocking) {
    stack.add("loading", 420, [&] {
      write(shortened(dialogs.task->label, ImGui::GetContentRegionAvail().x));
      progress_row(context, *dialogs.task);
    });
  }
  if (dialogs.crashed_scene) stack.add("recovery", 520, [&] { recovery_offer(context, *dialogs.crashed_scene); });
  for (size_t i = notices.shown.size(); i-- > 0;) {
    const float points = std::min(text_size(notices.shown[i].text).x * 100 / px(100) + 76, 620.0F);
    stack.add(fmt::format("notice {}", i), points, [&] {
      if (!notice_row(context.ui, notices.shown[i]))
        notices.shown.erase(notices.shown.begin() + static_cast<ptrdiff_t>(i));
    });
  }
}

}  // namespace splinecast::ui
