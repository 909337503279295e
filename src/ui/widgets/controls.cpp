#include "ui/widgets/controls.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"

namespace splinecast::ui {
namespace {

constexpr double tooltip_delay = 0.5;  // seconds

}  // namespace

Controls::Scope::Scope(Controls& controls, const std::string& name)
    : controls_(controls), outer_length_(controls.prefix_.size()) {
  controls.prefix_ += std::string(without_mark(name)) + "/";
  ImGui::PushID(name.c_str());
}

Controls::Scope::~Scope() {
  ImGui::PopID();
  controls_.prefix_.resize(outer_length_);
}

void Controls::begin_frame(bool escape) {
  escape_ = escape;
  placed_.clear();
  input_error_.clear();
  tooltip_.clear();
  tooltip_due_ = false;
  if (!std::exchange(hovering_, false)) hovered_.clear();
  ++frames_since_opening_;
}

void Controls::attempt(const std::function<void()>& edit) {
  try {
    edit();
  } catch (const Error& error) {
    input_error_ = error.what();
  }
}

void Controls::place(const std::string& label, Rect rect) {
  placed_.push_back({prefix_ + std::string(without_mark(label)), rect});
}

void Controls::offer_tooltip(const std::string& label, std::string_view tip) {
  if (tip.empty() || ImGui::IsAnyMouseDown() || std::exchange(hovering_, true)) return;
  if (std::exchange(hovered_, prefix_ + label) != prefix_ + label) hovered_since_ = ImGui::GetTime();
  tooltip_due_ = ImGui::GetTime() - hovered_since_ < tooltip_delay;
  if (tooltip_due_) return;
  tooltip_ = tip;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(9), px(7)});
  ImGui::BeginTooltip();
  write_wrapped(tip, colours::text, Font::body, px(340));
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

void Controls::describe(const std::string& label, std::string_view tip) {
  if (ImGui::IsItemVisible()) place(label, last_item());
  if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) offer_tooltip(label, tip);
}

void Controls::row(const std::string& label) {
  if (label.starts_with('#')) return;
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  write(label, colours::dim);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + px(76)));
}

float Controls::share_of_row(int count) {
  const auto parts = static_cast<float>(count);
  return std::floor((ImGui::GetContentRegionAvail().x - (parts - 1) * ImGui::GetStyle().ItemSpacing.x) / parts);
}

float Controls::or_rest_of_row(float width) {
  return std::max(width > 0 ? width : ImGui::GetContentRegionAvail().x, 1.0F);
}

bool Controls::reserve_row(const std::string& label, float width) {
  return ImGui::InvisibleButton(hidden_id(label).c_str(), {or_rest_of_row(width), ImGui::GetFrameHeight()});
}

bool Controls::button(const std::string& label, std::string_view tip, float width, bool primary) {
  if (primary) ImGui::PushStyleColor(ImGuiCol_Button, colours::selected);
  const bool pressed = ImGui::Button((label.starts_with('#') ? hidden_id(label) : label).c_str(), {width, 0});
  if (primary) ImGui::PopStyleColor();
  describe(label, tip);
  return pressed;
}

bool Controls::icon_button(const std::string& label, Icon icon, std::string_view tip) {
  const bool pressed = reserve_row(label, ImGui::GetFrameHeight());
  const Painter paint;
  if (ImGui::IsItemHovered()) paint.fill(last_item(), colours::hovered, 4);
  paint.icon(icon, last_item().centre(), dimmed_if_disabled(icon == Icon::shut_eye ? colours::faint : colours::dim));
  describe(label, tip);
  return pressed;
}

void Controls::open_section(const std::string& label) {
  opened_section_ = label;
  frames_since_opening_ = 0;
}

bool Controls::section(const std::string& label, std::string_view tip, bool open_at_first, std::string_view note) {
  const bool pressed = reserve_row(label, 0);
  bool& stored = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label.c_str()), open_at_first);
  if (pressed && !stored) open_section(label);
  const bool open = stored = (stored && !pressed) || (label == opened_section_ && frames_since_opening_ == 0);
  const Rect item = last_item();
  // Once its height is known, a section that was opened below the middle scrolls into view.
  const float middle = ImGui::GetWindowPos().y + ImGui::GetWindowHeight() / 3;
  if (label == opened_section_ && frames_since_opening_ == 1 && item.low.y > middle) ImGui::SetScrollHereY(0.1F);

  const Painter paint;
  const float above = item.low.y - px(3);
  paint.line({item.low.x, above}, {item.high.x, above}, colours::rule);
  const ImU32 ink = open || ImGui::IsItemHovered() ? colours::text : colours::dim;
  paint.chevron({item.low.x + px(5), item.centre().y}, open, ink);
  const Rect title = paint.text({item.low.x + px(17), item.centre().y}, {0, 0.5}, label, ink, Font::strong);
  paint.text(item.at({1, 0.5}), {1, 0.5}, shortened(note, item.high.x - title.high.x - px(10), Font::small),
             colours::dim, Font::small);
  describe(label, tip);
  return open;
}

bool Controls::menu(const std::string& label, std::string_view tip, bool enabled) {
  const bool open = ImGui::BeginMenu(label.c_str(), enabled);
  if (!open) describe(label, tip);
  if (open && escape_) ImGui::CloseCurrentPopup();
  return open;
}

bool Controls::menu_item(const std::string& label, const char* shortcut, std::string_view tip, bool ticked,
                         bool enabled) {
  const bool chosen = ImGui::MenuItem(label.c_str(), shortcut, ticked, enabled);
  describe(label, tip);
  return chosen;
}

}  // namespace splinecast::ui
