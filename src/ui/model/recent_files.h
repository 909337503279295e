#pragma once

#include <string>
#include <vector>

namespace splinecast::ui {

// Newest first.
std::vector<std::string> recent_files();
// A list that cannot be stored is no reason to trouble the user, so this does not fail.
void remember_file(const std::string& input);

}  // namespace splinecast::ui
