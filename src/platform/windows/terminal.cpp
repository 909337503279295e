#include "platform/terminal.h"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "platform/windows/win32.h"

namespace splinecast {
namespace {

std::atomic<int> signal_caught{0};

// Runs on a thread of its own. False leaves the event to the system, which ends the program.
BOOL WINAPI note_stop(DWORD event) { return event <= CTRL_BREAK_EVENT && signal_caught.exchange(SIGINT) == 0; }

}  // namespace

std::vector<std::string> start_program(int /*count*/, char** /*words*/) {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // The console outlives the program.
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(code_page); });

  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> converted;
  for (int i = 1; i < count; ++i) converted.push_back(narrow(words[i]));
  LocalFree(words);
  return converted;
}

// One that cannot wipe a line does not count.
bool stderr_is_terminal() {
  HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(stream, &mode) && SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void close_own_console() {
  if (DWORD user = 0; GetConsoleProcessList(&user, 1) == 1) FreeConsole();
}

void catch_stop_signals(bool catching) { SetConsoleCtrlHandler(note_stop, catching); }

int caught_signal() { return signal_caught; }

DivertedStdout::DivertedStdout() {
  _lock_file(stdout);
  std::fflush(stdout);
  saved_ = _dup(_fileno(stdout));
  if (saved_ >= 0) _dup2(_fileno(stderr), _fileno(stdout));
}

DivertedStdout::~DivertedStdout() {
  std::fflush(stdout);
  if (saved_ >= 0 && _dup2(saved_, _fileno(stdout)) == 0) _close(saved_);
  _unlock_file(stdout);
}

}  // namespace splinecast
