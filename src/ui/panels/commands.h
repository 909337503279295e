// One table of what the menus and the shortcuts do, from which the list of keys is made too.
#pragma once

#include "ui/panels/context.h"

namespace splinecast::ui {

struct Workspace;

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

using Commands = std::vector<Command>;

// They may change any part of `work`, and refer to it and to `context`.
Commands commands(Context& context, Workspace& work);
// In a dialog, or while text is typed, few of them work.
void run_shortcuts(const Context& context, const Commands& all, bool in_dialog);

// To the document's file, or where the user says.
void save_document(Context& context, const Document& document);
FileRequest request_for_layer();

}  // namespace splinecast::ui
