// Chooses from the data whatever the settings leave open.
#pragma once

#include "data/survey.h"
#include "scene/settings.h"

namespace splinecast {

// With no settings, the look of a file that has just been opened. `overlay` may be null. `aspect` is the view's width
// over its height.
Scene make_scene(const Settings& settings, const Volume& volume, const Volume* overlay, double aspect);
// The same, for a caller that has surveyed the volumes.
Scene make_scene(const Settings& settings, const Survey& survey, const Survey* overlay, double aspect);

// What a field is for, which decides its default filter and edges.
enum class Use { sampling, resampling, simulation };
FieldOptions field_options(const Settings& settings, const Volume& volume, Use use);

}  // namespace splinecast
