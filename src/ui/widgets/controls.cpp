#include "ui/widgets/controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "base/text.h"
#include "base/words.h"

namespace splinecast::ui {
namespace {

constexpr double tooltip_delay = 0.5;  // seconds

std::string_view without_mark(std::string_view label) { return label.starts_with('#') ? label.substr(1) : label; }
std::string hidden_id(const std::string& label) { return "##" + label; }
float or_rest_of_row(float width) { return std::max(width > 0 ? width : ImGui::GetContentRegionAvail().x, 1.0F); }
ImU32 dimmed_if_disabled(ImU32 colour) { return ImGui::GetColorU32(colour); }

// An invisible control, one row high.
bool reserve_row(const std::string& label, float width) {
  return ImGui::InvisibleButton(hidden_id(label).c_str(), {or_rest_of_row(width), ImGui::GetFrameHeight()});
}

// The line on which the last item's knobs run.
Rect draw_track() {
  const Rect item = last_item();
  const Rect track{{item.low.x + px(6), item.centre().y - px(2)}, {item.high.x - px(6), item.centre().y + px(2)}};
  Painter().fill(track, colours::hovered, 2);
  return track;
}

void draw_knob(Rect track, double share) {
  const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
  Painter().dot(track.at({share, 0.5}), lit ? 6.5F : 5.5F, dimmed_if_disabled(colours::text));
}

double share_under_pointer(Rect track) { return std::clamp((pointer().x - track.low.x) / track.size().x, 0.0F, 1.0F); }

double share_of(double value, const Range& range) {
  if (!(range.high > range.low) || value <= range.low) return 0;
  return std::min(1.0, range.logarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
                                         : (value - range.low) / (range.high - range.low));
}

// Rounded to about what a pixel of the track is worth, so that dragged values are short.
double value_at(double share, const Range& range) {
  const double value =
      range.logarithmic ? range.low * std::pow(range.high / range.low, share) : glm::mix(range.low, range.high, share);
  const double grain = range.logarithmic ? value / 10 : (range.high - range.low) / 100;
  if (!(grain > 0)) return value;
  const double per_unit = std::pow(10, -std::floor(std::log10(grain)));
  return std::clamp(std::round(value * per_unit) / per_unit, range.low, range.high);
}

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

void Controls::begin_frame() {
  placed_.clear();
  complaint_.clear();
  tooltip_.clear();
  tooltip_due_ = false;
  if (!std::exchange(hovering_, false)) hovered_.clear();
  ++frames_since_opening_;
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

std::vector<Choice> Controls::choices_of(Names names) {
  std::vector<Choice> choices;
  for (const std::string_view each : names) choices.push_back({std::string(each)});
  return choices;
}

bool Controls::button(const std::string& label, std::string_view tip, float width, bool primary) {
  if (primary) ImGui::PushStyleColor(ImGuiCol_Button, colours::selected);
  const bool pressed = ImGui::Button(label.c_str(), {width, 0});
  if (primary) ImGui::PopStyleColor();
  describe(label, tip);
  return pressed;
}

bool Controls::close_button(const std::string& label, std::string_view tip) {
  const bool pressed = reserve_row(label, ImGui::GetFrameHeight());
  const Painter paint;
  if (ImGui::IsItemHovered()) paint.fill(last_item(), colours::hovered, 4);
  const Rect cross = last_item().grown(-px(7));
  paint.path(std::array{cross.low, cross.high}, colours::dim, 1.4F);
  paint.path(std::array{cross.at({0, 1}), cross.at({1, 0})}, colours::dim, 1.4F);
  describe(label, tip);
  return pressed;
}

bool Controls::toggle(const std::string& label, bool& on, std::string_view tip) {
  const bool pressed = reserve_row(label, px(32) + text_size(label).x);
  on = on != pressed;
  const Rect item = last_item();
  const Rect pill{{item.low.x, item.centre().y - px(7)}, {item.low.x + px(26), item.centre().y + px(7)}};
  const Painter paint;
  paint.fill(pill,
             dimmed_if_disabled(on                       ? rgb(0x3D86CC)
                                : ImGui::IsItemHovered() ? rgb(0x48505F)
                                                         : colours::hovered),
             7);
  paint.dot({on ? pill.high.x - px(7) : pill.low.x + px(7), pill.centre().y}, 5,
            dimmed_if_disabled(on ? colours::text : colours::dim));
  paint.text({item.low.x + px(32), item.centre().y}, {0, 0.5}, label, dimmed_if_disabled(colours::text));
  describe(label, tip);
  return pressed;
}

bool Controls::segments(const std::string& label, const std::vector<Choice>& choices, size_t& index, float width) {
  row(label);
  const Scope scope(*this, label);
  const float each = std::floor(or_rest_of_row(width) / static_cast<float>(choices.size()));
  const glm::vec2 low = from_im(ImGui::GetCursorScreenPos());
  const Painter paint;
  paint.fill({low, low + glm::vec2(each * static_cast<float>(choices.size()), ImGui::GetFrameHeight())}, colours::well,
             5);
  const size_t before = index;
  for (size_t i = 0; i < choices.size(); ++i) {
    const Choice& choice = choices[i];
    if (i > 0) ImGui::SameLine(0, 0);
    ImGui::SetCursorScreenPos({low.x + each * static_cast<float>(i), low.y});  // a menu bar would align it otherwise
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

bool Controls::text(const std::string& label, std::string& text, std::string_view tip, float width) {
  row(label);
  std::array<char, 4096> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(or_rest_of_row(width));
  const bool entered = ImGui::InputText(hidden_id(label).c_str(), buffer.data(), buffer.size(),
                                        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  text = buffer.data();
  describe(label, tip);
  return entered;
}

// The value changes when the field is left, so that a half-typed number never reaches the scene.
bool Controls::number(const std::string& label, double& value, std::string_view tip, float width) {
  row(label);
  width = or_rest_of_row(width);
  std::string shown;
  for (int digits = 7; digits == 7 || (digits > 1 && text_size(shown).x > width - px(12)); --digits) {
    shown = fmt::format("{:.{}g}", value + 0.0, digits);
  }
  std::array<char, 64> buffer{};
  shown.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(width);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), ImGui::GetStyle().FramePadding.y});
  if (ImGui::InputText(hidden_id(label).c_str(), buffer.data(), buffer.size(), ImGuiInputTextFlags_AutoSelectAll)) {
    typed_ = buffer.data();
  }
  ImGui::PopStyleVar();
  const bool finished = ImGui::IsItemDeactivatedAfterEdit() && typed_ != shown;
  describe(label, tip);
  if (!finished) return false;
  const std::optional<double> parsed = typed_number(trim(typed_));
  if (parsed) {
    value = *parsed;
  } else {
    complaint_ = fmt::format("\"{}\" is not a number, so the value stays {}.", typed_, shown);
  }
  return parsed.has_value();
}

bool Controls::integer(const std::string& label, int& value, int low, int high, std::string_view tip, float width) {
  double exact = value;
  if (!number(label, exact, tip, width)) return false;
  value = static_cast<int>(std::clamp<double>(std::round(exact), low, high));
  return true;
}

bool Controls::triple(const std::string& label, glm::dvec3& value, std::string_view tip, float each_width) {
  row(label);
  const Scope scope(*this, label);
  const float width = each_width > 0 ? each_width : share_of_row(3);
  bool changed = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    changed |= number({'#', "xyz"[axis]}, value[axis], tip, width);
  }
  return changed;
}

bool Controls::triple(const std::string& label, glm::ivec3& value, int low, int high, std::string_view tip) {
  glm::dvec3 exact = value;
  if (!triple(label, exact, tip)) return false;
  value = glm::clamp(glm::round(exact), static_cast<double>(low), static_cast<double>(high));
  return true;
}

bool Controls::slider(const std::string& label, double& value, const Range& range, std::string_view tip, float width) {
  row(label);
  const double before = value;
  const float field = px(64);
  reserve_row(label, std::max(or_rest_of_row(width) - field - ImGui::GetStyle().ItemSpacing.x, px(20)));
  const Rect track = draw_track();
  if (ImGui::IsItemActive()) value = value_at(share_under_pointer(track), range);
  const double share = share_of(value, range);
  Painter().fill({track.low, track.at({share, 1})}, dimmed_if_disabled(colours::accent), 2);
  draw_knob(track, share);
  describe(label, tip);
  ImGui::SameLine();
  const Scope scope(*this, label);
  if (number("#value", value, tip, field)) value = std::clamp(value, range.lowest, range.highest);
  return value != before;
}

bool Controls::slider(const std::string& label, int& value, const Range& range, std::string_view tip, float width) {
  double exact = value;
  slider(label, exact, range, tip, width);
  const auto rounded = static_cast<int>(std::lround(exact));
  return std::exchange(value, rounded) != rounded;
}

bool Controls::span(const std::string& label, double& low, double& high, std::string_view tip) {
  row(label);
  reserve_row(label, 0);
  const Rect track = draw_track();
  const bool dragged = ImGui::IsItemActive();
  if (dragged) {
    const double share = share_under_pointer(track);
    bool& holds_low = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label.c_str()));
    if (ImGui::IsItemActivated()) holds_low = share < (low + high) / 2;
    constexpr double least = 1e-3;
    if (holds_low) low = std::max(std::min(share, high - least), 0.0);
    if (!holds_low) high = std::min(std::max(share, low + least), 1.0);
  }
  Painter().fill({track.at({low, 0}), track.at({high, 1})}, colours::accent, 2);
  draw_knob(track, low);
  draw_knob(track, high);
  describe(label, tip);
  return dragged;
}

bool Controls::colour(const std::string& label, glm::dvec3& colour, std::string_view tip, float width) {
  row(label);
  const std::string id = hidden_id(label);
  glm::vec3 edited = colour;
  if (ImGui::ColorButton(id.c_str(), {edited.r, edited.g, edited.b, 1},
                         ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                         {or_rest_of_row(width), ImGui::GetFrameHeight()})) {
    ImGui::OpenPopup(id.c_str());
  }
  describe(label, tip);
  if (!ImGui::BeginPopup(id.c_str())) return false;
  ImGui::SetNextItemWidth(px(210));
  bool changed = ImGui::ColorPicker3("##picker", &edited.r,
                                     ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                         ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions);
  describe("picker", "Drag to choose the colour.");
  if (changed) colour = glm::round(glm::dvec3(edited) * 1000.0) / 1000.0;
  changed |= triple("#RGB", colour, "Red, green and blue, from 0 to 1.");
  colour = glm::clamp(colour, 0.0, 1.0);
  ImGui::EndPopup();
  return changed;
}

bool Controls::section(const std::string& label, std::string_view tip, bool open_at_first, std::string_view note) {
  const bool pressed = reserve_row(label, 0);
  bool& stored = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label.c_str()), open_at_first);
  const bool open = stored = stored != pressed;
  if (pressed && open) {
    opened_section_ = label;
    frames_since_opening_ = 0;
  }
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
  return open;
}

bool Controls::menu_item(const std::string& label, const char* shortcut, std::string_view tip, bool ticked,
                         bool enabled) {
  const bool chosen = ImGui::MenuItem(label.c_str(), shortcut, ticked, enabled);
  describe(label, tip);
  return chosen;
}

}  // namespace splinecast::ui
