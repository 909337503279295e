#include "platform/terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

namespace splinecast {
namespace {

// A signal handler can reach nothing but statics.
std::atomic<int> signal_caught{0};

}  // namespace

std::vector<std::string> start_program(int count, char** words) {
  // A write past `ulimit -f` then fails as one to a full disk does, and its draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  return {words + 1, words + count};
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void close_own_console() {}

void catch_stop_signals(bool catching) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action = {};
    action.sa_handler = catching ? +[](int caught) { signal_caught = caught; } : SIG_DFL;
    // `timeout` sends its signal twice, so only a second Ctrl+C is taken to mean "now".
    action.sa_flags = number == SIGINT ? SA_RESETHAND : 0;
    sigaction(number, &action, nullptr);
  }
}

int caught_signal() { return signal_caught; }

DivertedStdout::DivertedStdout() {
  flockfile(stdout);
  std::fflush(stdout);
  saved_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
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
