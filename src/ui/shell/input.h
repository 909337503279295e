// Input in the order in which it came, however slow the frames are.
#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <glm/vec2.hpp>
#include <string>
#include <variant>
#include <vector>

namespace splinecast::ui {

// Pixels of the framebuffer, from the top left.
struct PointerEvent {
  glm::vec2 position{0};
};

struct ButtonEvent {
  int button = 0;  // left, right, middle
  bool down = false;
};

struct WheelEvent {
  float notches = 0;
};

struct KeyEvent {
  int place = 0;    // GLFW's code for where the key is on the keyboard
  int meaning = 0;  // the same for what the user's layout prints on it
  bool down = false;
  bool repeat = false;
  bool control = false;
  bool shift = false;
};

struct CharacterEvent {
  char32_t character = 0;
};

using InputEvent = std::variant<PointerEvent, ButtonEvent, WheelEvent, KeyEvent, CharacterEvent>;

// What one frame of the interface sees.
struct Input {
  glm::vec2 pointer{-1e6F};
  std::array<bool, 3> buttons{};
  std::bitset<512> held;  // by the keys' places
  bool control = false;
  bool shift = false;

  float wheel = 0;
  std::vector<KeyEvent> keys;
  std::u32string text;
};

// Hands events out so that no frame holds two that would hide each other, such as a press and its release.
class InputQueue {
 public:
  void push(const InputEvent& event) { events_.push_back(event); }
  bool pending() const { return !events_.empty(); }
  const Input& next();
  // For a frame in which nothing happens.
  const Input& unchanged();

 private:
  void apply(const KeyEvent& key);

  std::deque<InputEvent> events_;
  Input input_;
};

}  // namespace splinecast::ui
