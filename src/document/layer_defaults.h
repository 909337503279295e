// Chooses what the settings leave open of each layer, and the mode that goes with it.
#pragma once

#include "data/survey.h"
#include "scene/settings.h"

namespace splinecast {

// Whether the transfer function is left to the data.
bool has_automatic_transfer(const SettingMap& layer);
// Empty for `auto`.
std::optional<Filter> named_filter(const SettingMap& layer);

// `scene` has had the settings applied.
void choose_layers(Scene& scene, const Settings& settings, const std::vector<const Survey*>& surveys);

}  // namespace splinecast
