// The program's words, its standard streams, and the signals that stop it.
#pragma once

#include <string>
#include <vector>

namespace splinecast {

// Makes the standard streams carry UTF-8 and bytes as they are. Returns the words after the program's name, in UTF-8.
std::vector<std::string> start_program(int count, char** words);
bool stderr_is_terminal();
// Closes the console that Windows opens for a program that was started by a double click.
void close_own_console();

// While they are caught, Ctrl+C and its kin only set `caught_signal`. A second Ctrl+C ends the program at once.
void catch_stop_signals(bool catching);
// 0 for none.
int caught_signal();

// While this lives, what the process prints on stdout goes to stderr. It is for brief calls into other people's code:
// other threads that print through the C library wait meanwhile.
class DivertedStdout {
 public:
  DivertedStdout();
  DivertedStdout(const DivertedStdout&) = delete;
  DivertedStdout& operator=(const DivertedStdout&) = delete;
  ~DivertedStdout();

 private:
  int saved_;  // a descriptor; -1 where stdout is closed
};

}  // namespace splinecast
