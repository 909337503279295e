// The Controls whose values are typed or dragged.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "base/text.h"
#include "base/words.h"
#include "ui/widgets/controls.h"

namespace splinecast::ui {
namespace {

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

std::optional<std::string> Controls::field(const std::string& label, const std::string& shown, std::string_view tip,
                                           float width, const char* hint) {
  row(label);
  // ImGui reports a change only where the text differs from the buffer, so that holds what has been typed so far.
  const ImGuiID id = ImGui::GetID(hidden_id(label).c_str());
  std::array<char, 256> buffer{};
  (typed_in_ == id ? typed_ : shown).copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(or_rest_of_row(width));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(6), ImGui::GetStyle().FramePadding.y});
  if (ImGui::InputTextWithHint(hidden_id(label).c_str(), hint, buffer.data(), buffer.size(),
                               ImGuiInputTextFlags_AutoSelectAll)) {
    typed_ = buffer.data();
    typed_in_ = id;
  }
  ImGui::PopStyleVar();
  const bool finished = typed_in_ == id && ImGui::IsItemDeactivatedAfterEdit() && typed_ != shown;
  if (typed_in_ == id && !ImGui::IsItemActive()) typed_in_ = 0;
  describe(label, tip);
  return finished ? std::optional(std::string(trim(typed_))) : std::nullopt;
}

bool Controls::number(const std::string& label, double& value, std::string_view tip, float width,
                      const NumberReader& read) {
  row(label);
  width = or_rest_of_row(width);
  std::string shown;
  for (int digits = 7; digits == 7 || (digits > 1 && text_size(shown).x > width - px(12)); --digits) {
    shown = fmt::format("{:.{}g}", value + 0.0, digits);
  }
  const std::optional<std::string> typed = field("#" + std::string(without_mark(label)), shown, tip, width);
  if (!typed) return false;
  const std::optional<double> parsed = read ? read(*typed) : typed_number(*typed);
  if (parsed) {
    value = *parsed;
  } else {
    input_error_ = fmt::format("\"{}\" is not a number, so the value stays {}.", *typed, shown);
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
  const float box = px(64);
  reserve_row(label, std::max(or_rest_of_row(width) - box - ImGui::GetStyle().ItemSpacing.x, px(20)));
  const Rect track = draw_track();
  if (ImGui::IsItemActive()) value = value_at(share_under_pointer(track), range);
  const double share = share_of(value, range);
  Painter().fill({track.low, track.at({share, 1})}, dimmed_if_disabled(colours::accent), 2);
  draw_knob(track, share);
  describe(label, tip);
  ImGui::SameLine();
  const Scope scope(*this, label);
  if (number("#value", value, tip, box, range.read)) value = std::clamp(value, range.lowest, range.highest);
  return value != before;
}

bool Controls::slider(const std::string& label, int& value, const Range& range, std::string_view tip, float width) {
  double exact = value;
  slider(label, exact, range, tip, width);
  const auto rounded = static_cast<int>(std::lround(exact));
  return std::exchange(value, rounded) != rounded;
}

bool Controls::span(const std::string& label, glm::ivec2& ends, int count, std::string_view tip) {
  row(label);
  const Scope scope(*this, label);
  const glm::ivec2 before = ends;
  const float box = px(44);
  integer("#first", ends.x, 0, ends.y, tip, box);
  ImGui::SameLine();
  reserve_row("range", std::max(or_rest_of_row(0) - box - ImGui::GetStyle().ItemSpacing.x, px(20)));
  const Rect track = draw_track();
  if (ImGui::IsItemActive()) {
    const int held = std::min(static_cast<int>(share_under_pointer(track) * count), count - 1);
    bool& holds_first = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("holds first"));
    if (ImGui::IsItemActivated()) holds_first = held - ends.x < ends.y - held;
    ends = holds_first ? glm::ivec2(std::min(held, ends.y), ends.y) : glm::ivec2(ends.x, std::max(held, ends.x));
  }
  const glm::dvec2 shares = glm::dvec2(ends.x, ends.y + 1) / static_cast<double>(count);
  Painter().fill({track.at({shares.x, 0}), track.at({shares.y, 1})}, colours::accent, 2);
  draw_knob(track, shares.x);
  draw_knob(track, shares.y);
  describe("range", tip);
  ImGui::SameLine();
  integer("#last", ends.y, ends.x, count - 1, tip, box);
  return ends != before;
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
  if (escape_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return changed;
}

}  // namespace splinecast::ui
