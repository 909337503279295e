#pragma once

#include "ui/model/workspace.h"
#include "ui/panels/export_dialog.h"
#include "ui/panels/file_browser.h"
#include "ui/panels/mesh_dialog.h"
#include "ui/panels/panels.h"
#include "ui/panels/view_area.h"

namespace splinecast::ui {

// Lays the panels out, hands each its parts of the Workspace, and holds what they remember between frames.
class Interface {
 public:
  // Within an ImGui frame.
  Actions draw(Workspace& work, const Input& input);
  const Controls& controls() const { return controls_; }
  // Whether it may change with no input.
  bool is_waiting() const { return controls_.tooltip_due() || files_.waits_for_system_dialog(); }

 private:
  void side_panel(Context& context, Workspace& work, Rect rect);
  void picture_area(Context& context, Workspace& work);
  void dialogs(Context& context, Workspace& work);

  Controls controls_;
  ViewArea view_;
  LayerEditing layer_editing_;
  FileBrowser files_;
  ExportDialog export_;
  MeshDialog mesh_;
};

}  // namespace splinecast::ui
