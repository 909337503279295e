// The kinds of ImGui window that the interface is made of. Controls go into the one made last that is still alive.
#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "ui/widgets/painter.h"

namespace splinecast::ui {

// A fixed part of the window.
class Region {
 public:
  Region(const char* id, Rect rect, ImGuiWindowFlags flags = 0);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() { ImGui::End(); }
};

// Takes its height from the bottom of `room`, or as much of it as leaves a little.
class Dock {
 public:
  Dock(const char* id, Rect& room, float points);

 private:
  std::optional<Region> region_;
};

// Rows as high as a control, with no gaps. It scrolls where there are more than `shown`.
class RowList {
 public:
  RowList(const char* id, size_t shown);
  RowList(const RowList&) = delete;
  RowList& operator=(const RowList&) = delete;
  ~RowList();

  // Where the next row's controls will go.
  static Rect next_row(bool highlighted);
};

// Floats over the picture, as high as its contents. `anchor` is the share of it that lies at `at`.
class Card {
 public:
  Card(const std::string& id, glm::vec2 at, glm::vec2 anchor, float width);
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card() { ImGui::End(); }

  static Rect rect();
};

// Piles cards up from the bottom of the picture.
class CardStack {
 public:
  explicit CardStack(Rect view) : view_(view), bottom_(view.high.y - px(10)) {}

  // Is narrower than `points` where the picture is.
  template <typename Contents>
  void add(const std::string& id, float points, const Contents& contents) {
    const Card card(id, {view_.centre().x, bottom_}, {0.5, 1}, std::min(px(points), view_.size().x - px(20)));
    contents();
    bottom_ -= Card::rect().size().y + px(6);
  }

 private:
  Rect view_;
  float bottom_;
};

// In the middle, with all else dimmed and out of reach.
class Modal {
 public:
  Modal(const char* id, std::string_view title, float points);
  Modal(const Modal&) = delete;
  Modal& operator=(const Modal&) = delete;
  ~Modal() { ImGui::End(); }
};

// After a small gap, a row that is still empty.
void new_row();
// Moves on in this row, so that what follows ends at its right if it is `width` wide.
void align_right(float width);

}  // namespace splinecast::ui
