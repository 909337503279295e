#include "platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/error.h"

namespace splinecast {
namespace {

// It talks through a socket, which unlike a pipe can be written without risking SIGPIPE.
struct SpawnedProcess final : Process {
  int socket = -1;
  pid_t id = 0;  // 0 once it has been waited for
  int status = -1;

  ~SpawnedProcess() override {
    if (id != 0) kill(id, SIGKILL);
    wait_for_exit(0);
    close(socket);
  }

  bool feed(std::span<const uint8_t> bytes) override {
    while (!bytes.empty()) {
      listen(MSG_DONTWAIT);
      const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return false;
      if (sent > 0) bytes = bytes.subspan(sent);
    }
    return true;
  }

  int finish() override {
    shutdown(socket, SHUT_WR);
    // Once it has ended, a helper that it left behind may hold the socket open.
    listen(id == 0 ? MSG_DONTWAIT : 0);
    wait_for_exit(0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  bool has_ended() override {
    wait_for_exit(WNOHANG);
    return id == 0;
  }

  void listen(int flags) {
    char buffer[1024];
    for (ssize_t count = 0; (count = recv(socket, buffer, sizeof buffer, flags)) > 0;) output_.append(buffer, count);
  }

  void wait_for_exit(int flags) {
    pid_t ended = 0;
    while (id != 0 && (ended = waitpid(id, &status, flags)) < 0 && errno == EINTR) continue;
    if (ended != 0) id = 0;
  }
};

}  // namespace

std::unique_ptr<Process> Process::start(const std::vector<std::string>& words, Errors errors) {
  int ends[2] = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    fail("cannot start {}: {}", words[0], std::strerror(errno));
  auto process = std::make_unique<SpawnedProcess>();
  process->socket = ends[0];
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = const_cast<char*>(words[i].c_str());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  if (errors == Errors::dropped) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (posix_spawnp(&process->id, arguments[0], &actions, nullptr, arguments.data(), environ) != 0) process->id = 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  return process->id != 0 ? std::move(process) : nullptr;
}

}  // namespace splinecast
