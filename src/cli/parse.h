#pragma once

#include <span>

#include "cli/command.h"

namespace splinecast::cli {

// `words` follow the command's name. Fails as wrong usage. If they ask for `help` or `version`, that is the only option
// in the result.
Arguments parse_arguments(const Command& command, std::span<const std::string> words);

}  // namespace splinecast::cli
