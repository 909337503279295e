// Chooses from the data whatever the settings leave open.
#pragma once

#include "data/survey.h"
#include "scene/settings.h"

namespace splinecast {

// With no settings, the look of files that have just been opened. There is a survey for each layer. `aspect` is the
// view's width over its height.
Scene make_scene(const Settings& settings, const std::vector<const Survey*>& surveys, double aspect);

// What a field is for, which decides its default filter and edges.
enum class Use { sampling, resampling, simulation };
FieldOptions field_options(const Settings& settings, const Volume& volume, Use use);

}  // namespace splinecast
