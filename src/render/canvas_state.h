#pragma once

#include "render/frame.h"

namespace splinecast {

struct CanvasState {
  Targets targets;
  std::unique_ptr<Frame> frame;  // under way
  Scene scene;                   // of that frame, in case it must be planned again
  DeviceSettings settings;
  Viewport viewport;

  // Of the last finished frame.
  gpu::Texture picture;
  FrameStats stats;
  gpu::Backend* backend = nullptr;
  std::optional<FrameOutline> outline;
};

}  // namespace splinecast
