// Settings that come from other scene files, by --scene and --keyframes.
#pragma once

#include "scene/settings.h"

namespace splinecast {

// `given` over `base`, with the scene that either names between them, and with its keyframes read. A `base` that is no
// scene takes the look of the first keyframe.
Settings with_looks(const Settings& base, const Settings& given, bool base_is_scene);

// What a scene file records of its first layer's place, so that its positions can be carried over to another subject.
SettingMap recorded_place(const GridInfo& grid);
// Borrowed positions and lengths, in the unit and space of `grid`, and moved to it if it lies elsewhere.
Settings on_subject(Settings settings, const GridInfo& grid);

}  // namespace splinecast
