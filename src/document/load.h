// From what a user names to a Scene with its volumes: defaults from the volumes, then the scene file, then `given`.
#pragma once

#include <set>

#include "document/defaults.h"
#include "document/open_frame.h"

namespace splinecast {

struct FieldRequest {
  Use use = Use::sampling;
  // For work on the CPU, a volume whose spline is too large to hold is then streamed.
  bool may_stream = false;
  // All channels of one time; or in a file with no channels, all times.
  bool components = false;
  Precision precision = Precision::float32;
};

struct LoadedField {
  std::vector<Volume> components;  // on one grid
  FieldOptions options;

  Volume& volume() { return components[0]; }
};

struct LoadedScene {
  Scene scene;
  DeviceSettings device;
  LayerVolumes volumes;
  std::vector<std::string> warnings;  // as in OpenLayers
  Movie movie;
  std::shared_ptr<VolumeReader> reader;  // for other times; may be null
};

// `input` is a volume, atoms or a saved scene. `aspect` is the view's width over its height.
LoadedScene load_scene(const std::string& input, const Settings& given, double aspect, const Progress& progress = {});
// For sampling: no look is chosen, and only the first layer is read. Warnings are in the volume. Refuses a file of
// atoms alone.
LoadedField load_field(const std::string& input, const Settings& given, const FieldRequest& request = {},
                       const Progress& progress = {});
void require_voxels(const GridInfo& grid);

// The three steps of load_scene, for a caller that keeps the volumes or asks questions on the way.

// `given` over the scene file, if `input` is one, and with the scene and the keyframes that it names. It fails where
// those name a URL which `given` neither names nor
// allows, unless the caller takes those as `unconfirmed`, to ask about them.
Settings gather_settings(const std::string& input, const Settings& given, std::set<std::string>* unconfirmed = nullptr);

struct OpenLayers {
  Settings settings;                  // with a layer for each channel, and each layer's name, time and place settled
  Volumes volumes;                    // one for each of those
  std::vector<std::string> warnings;  // the readers', and notes on where layers lie; each begins with its file's name
};
// Costs little where `reader` has just read the same files. The first `settled` layers are those of an open scene: they
// stay as they are, and get no warnings.
OpenLayers open_layers(VolumeReader& reader, Settings settings, const Progress& progress = {}, size_t settled = 0);

LoadedScene scene_over(const OpenLayers& layers, double aspect);

Scene scene_of_frames(const Settings& settings, const Volumes& frames, double aspect);
std::vector<Source> sources_of(const Scene& scene);
LayerVolumes volumes_of(const Volumes& frames);

}  // namespace splinecast
