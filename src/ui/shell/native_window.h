// The desktop's window and its OpenGL context, through GLFW.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ui/shell/input.h"

struct GLFWwindow;
struct GLFWcursor;

namespace splinecast::ui {

enum class Cursor { arrow, text, hand, resize };

class NativeWindow {
 public:
  // `size` is in points. `scale` is pixels a point, or 0 for what the desktop says.
  NativeWindow(glm::ivec2 size, float scale);
  NativeWindow(const NativeWindow&) = delete;
  NativeWindow& operator=(const NativeWindow&) = delete;
  ~NativeWindow();

  // A new window in this one's place, with a new OpenGL context. A context that was reset never works again.
  void reopen();

  // Gathers events, waiting up to `seconds` for the first.
  void wait(double seconds);
  InputQueue& input() { return input_; }
  std::vector<std::string> take_dropped_paths();
  // Whether the window was resized or uncovered since the last call.
  bool take_damage();
  // Whether the desktop's close button was pressed since the last call.
  bool take_close_request();
  void hide();
  // If it is minimised.
  void restore();

  glm::ivec2 size() const;  // pixels
  bool visible() const;
  float scale() const;

  void swap();
  void set_title(const std::string& title);
  const std::string& title() const { return title_; }
  void set_cursor(Cursor cursor);
  void copy(const std::string& text);  // to the clipboard

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  void open(glm::ivec2 size);
  void listen();

  Library library_;  // its end destroys the window and the cursors
  GLFWwindow* window_ = nullptr;
  std::vector<GLFWcursor*> cursors_;
  Cursor cursor_ = Cursor::arrow;
  float fixed_scale_ = 0;
  std::string title_;
  InputQueue input_;
  std::vector<std::string> dropped_;
  bool damaged_ = true;
  double last_swap_ = 0;  // seconds
};

}  // namespace splinecast::ui
