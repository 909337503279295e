#pragma once

#include "ui/model/dialogs.h"
#include "ui/panels/context.h"

namespace splinecast::ui {

// Asks how to make a layer's mesh, and then where to put it.
class MeshDialog {
 public:
  void draw(Context& context, Dialog& open, const Document& document, size_t layer);

 private:
  size_t format_ = 0;
  bool largest_ = false;
};

}  // namespace splinecast::ui
