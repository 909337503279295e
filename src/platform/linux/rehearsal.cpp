#include "platform/rehearsal.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <memory>

#include "base/timing.h"

namespace splinecast {
namespace {

[[noreturn]] void rehearse_in_child(const std::function<void()>& work, rlim_t cpu_seconds, int report) {
  for (const int fatal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) std::signal(fatal, SIG_DFL);
  const rlimit no_core{0, 0}, cpu{cpu_seconds, cpu_seconds};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_CPU, &cpu);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  try {
    work();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the real run will report it
  }
  _exit(write(report, "", 1) == 1 ? 0 : 1);
}

}  // namespace

bool survives_rehearsal(const std::function<void()>& work, int cpu_seconds, const Progress& progress) {
  // A pipe tells the outcome, since a program that uses the library may collect exit codes itself.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return true;
  const pid_t child = fork();
  if (child == 0) rehearse_in_child(work, cpu_seconds, ends[1]);
  close(ends[1]);
  pollfd outcome{.fd = ends[0], .events = POLLIN};
  const std::shared_ptr<void> clean_up(nullptr, [&](void* /*none*/) {
    if (child > 0 && outcome.revents == 0) kill(child, SIGKILL);
    if (child > 0) waitpid(child, nullptr, 0);
    close(ends[0]);
  });
  if (child < 0) return true;
  // A copy that waits, for a slow disk or for a lock that another thread held, proves nothing.
  for (const Stopwatch watch; poll(&outcome, 1, 50) <= 0; progress(0)) {
    if (watch.ms() > 3e3 * cpu_seconds) return true;
  }
  return (outcome.revents & POLLIN) != 0;
}

}  // namespace splinecast
