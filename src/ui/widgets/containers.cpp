#include "ui/widgets/containers.h"

#include <algorithm>
#include <glm/common.hpp>

namespace splinecast::ui {
namespace {

constexpr ImGuiWindowFlags plain_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse |
                                          ImGuiWindowFlags_NoSavedSettings;

void begin_floating(const char* id, ImU32 colour, float padding, ImGuiWindowFlags flags) {
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colour);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(padding + 3), px(padding)});
  ImGui::Begin(id, nullptr, plain_window | ImGuiWindowFlags_AlwaysAutoResize | flags);
  ImGui::PopStyleVar(3);
  ImGui::PopStyleColor();
}

}  // namespace

Region::Region(const char* id, Rect rect, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(rect.low));
  ImGui::SetNextWindowSize(im(rect.size()));
  ImGui::Begin(id, nullptr,
               plain_window | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing | flags);
}

Dock::Dock(const char* id, Rect& room, float points) {
  const Rect rect{{room.low.x, room.high.y - std::min(px(points), std::floor(0.6F * room.size().y))}, room.high};
  room.high.y = rect.low.y;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(14), px(7)});
  region_.emplace(id, rect, ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  Painter().line(rect.low, rect.at({1, 0}), colours::rule);
}

RowList::RowList(const char* id, size_t shown) {
  ImGui::BeginChild(id, {0, ImGui::GetFrameHeight() * static_cast<float>(std::max<size_t>(shown, 1))});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(2), 0});
}

RowList::~RowList() {
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

Rect RowList::next_row(bool highlighted) {
  const glm::vec2 low = from_im(ImGui::GetCursorScreenPos());
  const Rect row{low, low + glm::vec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight())};
  if (highlighted) Painter().fill(row, faded(colours::selected, 170), 4);
  return row;
}

Card::Card(const std::string& id, glm::vec2 at, glm::vec2 anchor, float width) {
  ImGui::SetNextWindowPos(im(glm::round(at)), ImGuiCond_Always, im(anchor));
  ImGui::SetNextWindowSize({width, 0});
  begin_floating(id.c_str(), colours::card, 8, ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoScrollbar);
}

Rect Card::rect() {
  const glm::vec2 low = from_im(ImGui::GetWindowPos());
  return {low, low + from_im(ImGui::GetWindowSize())};
}

// Not one of ImGui's popups: the Workspace alone says whether a dialog is open.
Modal::Modal(const char* id, std::string_view title, float points) {
  const glm::vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(im(screen));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, rgb(0, 140));
  ImGui::Begin((std::string(id) + " veil").c_str(), nullptr, plain_window);
  if (ImGui::IsWindowFocused()) ImGui::SetNextWindowFocus();
  ImGui::End();
  ImGui::PopStyleColor();

  ImGui::SetNextWindowPos(im(screen / 2.0F), ImGuiCond_Always, {0.5, 0.5});
  ImGui::SetNextWindowSize({std::min(px(points), screen.x - px(20)), 0});
  ImGui::SetNextWindowSizeConstraints({0, 0}, im(screen - px(20)));
  begin_floating(id, colours::panel, 15, 0);
  write(shortened(title, ImGui::GetContentRegionAvail().x, Font::strong), colours::text, Font::strong);
  ImGui::Spacing();
}

void new_row() {
  ImGui::Spacing();
  ImGui::Dummy({0, 0});
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

}  // namespace splinecast::ui
