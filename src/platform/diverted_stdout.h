#pragma once

namespace splinecast {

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
