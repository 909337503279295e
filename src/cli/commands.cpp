#include "cli/command.h"

namespace splinecast::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
// Declares and calls NAME_command(), which NAME.cpp defines.
#define ADD_COMMAND(NAME)          \
  extern Command NAME##_command(); \
  commands.push_back(NAME##_command())

  // The window.
  ADD_COMMAND(window);

  // Pictures.
  ADD_COMMAND(render);

  // Files.
  ADD_COMMAND(info);
  ADD_COMMAND(convert);

  // Forces.
  ADD_COMMAND(sample);
  ADD_COMMAND(trace);
  ADD_COMMAND(kernel);
  ADD_COMMAND(coefficients);

  // The lab.
  ADD_COMMAND(bench);
  ADD_COMMAND(precision);
  ADD_COMMAND(doctor);

#undef ADD_COMMAND
  return commands;
}

}  // namespace splinecast::cli
