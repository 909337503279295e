// The Controls that pick among a few things.
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/widgets/controls.h"

namespace splinecast::ui {

std::vector<Choice> Controls::choices_of(Names names, std::initializer_list<const char*> tips) {
  std::vector<Choice> choices;
  for (const std::string_view each : names) choices.push_back({std::string(each)});
  for (size_t i = 0; i < std::min(choices.size(), tips.size()); ++i) choices[i].tip = tips.begin()[i];
  return choices;
}

bool Controls::toggle(const std::string& label, bool& on, std::string_view tip) {
  const bool pressed = reserve_row(label, px(32) + text_size(label).x);
  on = on != pressed;
  const Rect item = last_item();
  const Rect pill{{item.low.x, item.centre().y - px(7)}, {item.low.x + px(26), item.centre().y + px(7)}};
  const Painter paint;
  const ImU32 off_colour = ImGui::IsItemHovered() ? rgb(0x48505F) : colours::hovered;
  paint.fill(pill, dimmed_if_disabled(on ? rgb(0x3D86CC) : off_colour), 7);
  paint.dot({on ? pill.high.x - px(7) : pill.low.x + px(7), pill.centre().y}, 5,
            dimmed_if_disabled(on ? colours::text : colours::dim));
  paint.text({item.low.x + px(32), item.centre().y}, {0, 0.5}, label, dimmed_if_disabled(colours::text));
  describe(label, tip);
  return pressed;
}

bool Controls::segments(const std::string& label, const std::vector<Choice>& choices, size_t& index, float width) {
  row(label);
  const Scope scope(*this, label);
  const float whole = or_rest_of_row(width);
  const auto text_width = [](const Choice& choice) { return ImGui::CalcTextSize(choice.label.c_str()).x; };
  float spare = whole;
  for (const Choice& choice : choices) spare -= text_width(choice);
  const glm::vec2 low = from_im(ImGui::GetCursorScreenPos());
  const Painter paint;
  paint.fill({low, low + glm::vec2(whole, ImGui::GetFrameHeight())}, colours::well, 5);
  const size_t before = index;
  float left = low.x;
  for (size_t i = 0; i < choices.size(); ++i) {
    const Choice& choice = choices[i];
    const float each = std::floor(text_width(choice) + spare / static_cast<float>(choices.size()));
    if (i > 0) ImGui::SameLine(0, 0);
    ImGui::SetCursorScreenPos({std::exchange(left, left + each), low.y});  // a menu bar would align it otherwise
    if (reserve_row(choice.label, each) && choice.enabled) index = i;
    const bool current = i == before;
    if (current) paint.fill(last_item().grown(-px(1)), colours::hovered, 4);
    const ImU32 resting = ImGui::IsItemHovered() ? colours::text : colours::dim;
    const ImU32 ink = current ? choice.colour : choice.enabled ? resting : faded(colours::faint, 150);
    paint.text(last_item().centre(), {0.5, 0.5}, choice.label, dimmed_if_disabled(ink),
               current ? Font::strong : Font::body);
    describe(choice.label, choice.tip);
  }
  return index != before;
}

std::optional<size_t> Controls::list(const std::string& label, std::string_view shown,
                                     const std::vector<Choice>& choices, std::string_view tip, float width) {
  row(label);
  const glm::vec2 low = from_im(ImGui::GetCursorScreenPos());
  const Rect box{low, low + glm::vec2(or_rest_of_row(width), ImGui::GetFrameHeight())};
  std::optional<size_t> chosen;
  ImGui::SetNextItemWidth(box.size().x);
  const bool open =
      ImGui::BeginCombo(hidden_id(label).c_str(), "", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
  if (open) {
    for (size_t i = 0; i < choices.size(); ++i) {
      const Choice& choice = choices[i];
      const Scope scope(*this, label);
      ImGui::PushID(static_cast<int>(i));
      const ImVec2 at = ImGui::GetCursorScreenPos();
      if (ImGui::Selectable("", choice.label == shown, choice.enabled ? 0 : ImGuiSelectableFlags_Disabled)) chosen = i;
      describe(choice.label, choice.tip);
      if (choice.ramp) Painter().ramp(Rect{last_item().at({0.5, 0}), last_item().high}.grown(-px(4)), choice.ramp);
      ImGui::SetCursorScreenPos(at);
      write(choice.label, choice.enabled ? choice.colour : colours::faint);
      ImGui::PopID();
    }
    if (escape_) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    place(label, box);
  } else {
    describe(label, tip);
  }
  const Painter paint;
  paint.text({box.low.x + px(8), box.centre().y}, {0, 0.5}, shortened(shown, box.size().x - px(26)),
             dimmed_if_disabled(colours::text));
  paint.chevron({box.high.x - px(11), box.centre().y}, true, colours::dim);
  return chosen;
}

}  // namespace splinecast::ui
