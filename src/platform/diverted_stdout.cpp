#include "platform/diverted_stdout.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace splinecast {
namespace {

int lock_and_save_stdout() {
  flockfile(stdout);
  std::fflush(stdout);
  return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

}  // namespace

DivertedStdout::DivertedStdout() : saved_(lock_and_save_stdout()) {
  if (saved_ >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
}

DivertedStdout::~DivertedStdout() {
  if (saved_ >= 0) {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }
  funlockfile(stdout);
}

}  // namespace splinecast
