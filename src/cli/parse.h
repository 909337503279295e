#pragma once

#include "cli/command.h"

namespace splinecast::cli {

// `words` follow the command's name. Fails as wrong usage. With `help` or `version` among the options, nothing else
// has been checked.
Arguments parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace splinecast::cli
