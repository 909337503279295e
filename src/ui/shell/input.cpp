#include "ui/shell/input.h"

#include <GLFW/glfw3.h>

namespace splinecast::ui {

void InputQueue::apply(const KeyEvent& key) {
  input_.keys.push_back(key);
  input_.held[key.place] = key.down;
  const auto& held = input_.held;
  // X11 reports the modifiers as they were before the event, so a modifier's own event cannot be trusted.
  const bool is_modifier = key.place >= GLFW_KEY_LEFT_SHIFT;
  input_.control = is_modifier ? held[GLFW_KEY_LEFT_CONTROL] || held[GLFW_KEY_RIGHT_CONTROL] : key.control;
  input_.shift = is_modifier ? held[GLFW_KEY_LEFT_SHIFT] || held[GLFW_KEY_RIGHT_SHIFT] : key.shift;
}

const Input& InputQueue::unchanged() {
  input_.wheel = 0;
  input_.keys.clear();
  input_.text.clear();
  return input_;
}

const Input& InputQueue::next() {
  unchanged();
  // Motion is gathered. A button or a key has a frame to itself, but for the text that the key types.
  for (bool first = true; !events_.empty(); first = false) {
    const InputEvent& event = events_.front();
    const bool alone = std::holds_alternative<ButtonEvent>(event) || std::holds_alternative<KeyEvent>(event);
    if (alone && !first) break;
    if (const auto* pointer = std::get_if<PointerEvent>(&event)) {
      if (input_.wheel != 0 || !input_.keys.empty()) break;
      input_.pointer = pointer->position;
    } else if (const auto* wheel = std::get_if<WheelEvent>(&event)) {
      input_.wheel += wheel->notches;
    } else if (const auto* typed = std::get_if<CharacterEvent>(&event)) {
      input_.text += typed->character;
    } else if (const auto* key = std::get_if<KeyEvent>(&event)) {
      apply(*key);
    } else if (const auto* button = std::get_if<ButtonEvent>(&event)) {
      input_.buttons[button->button] = button->down;
      events_.pop_front();
      break;
    }
    events_.pop_front();
  }
  return input_;
}

}  // namespace splinecast::ui
