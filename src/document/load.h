// From what a user names to a Scene with its volumes: defaults from the volume, then the scene file, then `given`.
#pragma once

#include "document/defaults.h"
#include "document/open_frame.h"

namespace splinecast {

struct LoadedField {
  Volume volume;
  FieldOptions options;
};

struct LoadedScene {
  Scene scene;
  DeviceSettings device;
  LayerVolumes volumes;
};

// `input` is a volume or a saved scene. Warnings are in the volumes. `aspect` is the view's width over its height.
LoadedScene load_scene(const std::string& input, const Settings& given, double aspect, const Progress& progress = {});
// For sampling: no look is chosen, and no overlay is read.
LoadedField load_field(const std::string& input, const Settings& given, const Progress& progress = {},
                       Use use = Use::sampling);

// The three steps of load_scene, for a caller that keeps the volumes or asks questions on the way.

// `given` over the scene file, if `input` is one. The keys `input` and `overlay` then name the volumes.
Settings gather_settings(const std::string& input, const Settings& given);
Source volume_source(const Settings& settings);
Source overlay_source(const Settings& settings);

struct Volumes {
  OpenFrame main;
  OpenFrame overlay;  // may be empty
};

// Does not read again what it holds from the last call.
class VolumeReader {
 public:
  Volumes read(const Source& main, const Source& overlay, const Progress& progress = {});
  void forget_overlay() { overlay_.forget(); }

 private:
  FrameReader main_;
  FrameReader overlay_;
};

LoadedScene scene_over(const Volumes& volumes, const Settings& settings, double aspect);

}  // namespace splinecast
