// One table of what the menus and the shortcuts do, from which the list of keys is made too.
#pragma once

#include "ui/panels/context.h"

namespace splinecast::ui {

struct Shortcut {
  int key = 0;  // GLFW's code
  bool control = false;
  bool shift = false;

  std::string text() const;
};

struct Command {
  std::string menu;  // empty for one that has only its key
  std::string label;
  Shortcut shortcut;
  std::string tip;
  std::function<void()> run;
  bool enabled = true;
  bool ticked = false;
  bool ends_group = false;
  bool works_in_dialogs = false;
};

// They refer to `context`.
std::vector<Command> commands(Context& context);
void run_shortcuts(Context& context);

FileRequest request_for_volume(bool as_overlay);

}  // namespace splinecast::ui
