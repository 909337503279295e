#include "ui/panels/context.h"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace splinecast::ui {

bool Context::pressed(int key) const {
  return std::ranges::any_of(
      input.keys, [key](const KeyEvent& event) { return event.down && !event.repeat && event.meaning == key; });
}

Answer dialog_buttons(Context& context, const std::string& label, std::string_view tip, bool ready) {
  const float width = px(90);
  align_right(label.empty() ? width : 2 * width + ImGui::GetStyle().ItemSpacing.x);
  const bool cancelled =
      context.ui.button("Cancel", "Leave things as they are. (Escape)", width) || context.pressed(GLFW_KEY_ESCAPE);
  const Answer otherwise = cancelled ? Answer::cancel : Answer::none;
  if (label.empty()) return otherwise;
  ImGui::SameLine();
  ImGui::BeginDisabled(!ready);
  const bool accepted = context.ui.button(label, tip, width, true);
  ImGui::EndDisabled();
  return accepted ? Answer::accept : otherwise;
}

std::string_view help_for(std::string_view key) { return setting(key).help; }

Range range_for(std::string_view key, double low, double high, bool logarithmic) {
  const Setting& limits = setting(key);
  return {std::max(low, limits.low), std::min(high, limits.high), logarithmic, limits.low, limits.high};
}

std::string length_unit(const Volume& volume) {
  return length_symbol(volume).empty() ? "units" : length_symbol(volume);
}

std::string gradient_unit(const Volume& volume) {
  return value_symbol(volume).empty() ? "per " + length_unit(volume) : value_symbol(volume) + "/" + length_unit(volume);
}

RateUnit::RateUnit(double per_second, const std::string& things)
    : size(per_second >= 1e9 ? 1e9 : 1e6), name((per_second >= 1e9 ? "billion " : "million ") + things + "/s") {}

}  // namespace splinecast::ui
