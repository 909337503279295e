#pragma once

#include "ui/model/dialogs.h"
#include "ui/panels/context.h"

namespace splinecast::ui {

// Asks how to draw a screenshot or a video, and then where to put it.
class ExportDialog {
 public:
  void draw(Context& context, Dialog& open, Document& document, glm::ivec2 view);

 private:
  void size_rows(Controls& ui, glm::ivec2 view);
  void video_rows(Controls& ui, Document& document);
  VideoPlan plan(const Document& document) const;

  enum class Motion { orbit, keyframes, times };

  Motion motion_ = Motion::orbit;
  glm::ivec2 size_{1920, 1080};
  int frames_ = 120;
  int frames_per_second_ = 30;
  size_t format_ = 0;
};

}  // namespace splinecast::ui
