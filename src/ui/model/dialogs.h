// What the window is asking the user, or has to offer.
#pragma once

#include "ui/model/actions.h"

namespace splinecast::ui {

// Work that has a progress bar.
struct Task {
  std::string label;
  double share_done = 0;
  bool blocking = false;
};

enum class Dialog { none, keys, screenshot, video, mesh };

// The question before a document with unsaved edits is left, and its answers. Saving answers it too.
enum class Leaving { no, asking, discard, stay };

struct Dialogs {
  Dialog open = Dialog::none;
  std::optional<FileRequest> file_request;
  std::optional<Question> question;
  Leaving leaving = Leaving::no;
  std::optional<Task> task;

  std::vector<std::string> recent_files;
  bool has_unsaved_scene = false;            // one that was left in good order
  std::optional<std::string> crashed_scene;  // the name of its volume

  bool is_modal() const {
    return open != Dialog::none || file_request || question || leaving == Leaving::asking || (task && task->blocking);
  }
};

}  // namespace splinecast::ui
