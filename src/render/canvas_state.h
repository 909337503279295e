#pragma once

#include "gpu/pace.h"
#include "render/frame.h"

namespace splinecast {

// A picture that is too large for one buffer is drawn in bands of whole rows, each with its own Frame and Targets.
struct FrameUnderWay {
  PageDemand demand;
  LaunchQueue launches;
  std::vector<std::unique_ptr<Frame>> bands;
  gpu::Pace* pace = nullptr;
  FrameWork queued;  // so far
  FrameStats stats;
};

struct CanvasState {
  // What was last asked for. It is kept in case the frame must be planned again.
  Scene scene;
  DeviceSettings settings;
  Viewport viewport;

  std::vector<Targets> targets;  // by band; there may be more than are in use
  gpu::Buffer counts;
  std::optional<FrameUnderWay> frame;

  // Of the last finished frame.
  gpu::Texture picture;
  FrameStats stats;
  std::optional<Loading> loading;
  std::vector<GroupRequest> lacking;  // of a draft, in `pages`
  std::weak_ptr<PagePool> pages;
  gpu::Backend* backend = nullptr;
  std::vector<FrameOutline> outlines;  // by band

  Image read() const;
};

}  // namespace splinecast
