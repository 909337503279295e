// Help in its three forms, all from the commands' own data.
#pragma once

#include "cli/command.h"

namespace splinecast::cli {

// The first of `commands` is the window's, which has no name. Its help lists the others too.
std::string help_text(const Command& command, const std::vector<Command>& commands);
std::string manual_page(const std::vector<Command>& commands);
// docs/options.md.
std::string option_reference(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace splinecast::cli
