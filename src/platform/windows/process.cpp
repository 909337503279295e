#include "platform/process.h"

#include <thread>
#include <utility>

#include "platform/system.h"
#include "platform/windows/win32.h"

namespace splinecast {
namespace {

// As the C library of the other program splits it again: backslashes count double only before a quote.
std::wstring quoted_word(const std::wstring& word) {
  std::wstring quoted = L"\"";
  size_t backslashes = 0;
  for (const wchar_t letter : word) {
    if (letter == L'"') quoted.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, L'\\') + L"\" ";
}

// Beside this program or on the PATH. Windows itself would try the working folder too, which may hold anyone's files.
std::wstring find_program(const std::string& name) {
  std::wstring own(32768, 0), found(32768, 0);
  own.resize(GetModuleFileNameW(nullptr, own.data(), own.size()));
  const std::wstring folders =
      std::filesystem::path(own).parent_path().native() + L";" + wide(environment_variable("PATH"));
  found.resize(SearchPathW(folders.c_str(), wide(name).c_str(), L".exe", found.size(), found.data(), nullptr));
  return found;
}

struct CreatedProcess final : Process {
  HANDLE process = nullptr, input = nullptr;
  std::thread listener;  // a full pipe would stop the other program

  ~CreatedProcess() override {
    if (process) TerminateProcess(process, 1);
    finish();
    if (process) CloseHandle(process);
  }

  void listen(HANDLE pipe) {
    listener = std::thread([this, pipe] {
      char buffer[1024];
      for (DWORD count = 0; ReadFile(pipe, buffer, sizeof buffer, &count, nullptr);) output_.append(buffer, count);
      CloseHandle(pipe);
    });
  }

  bool feed(std::span<const uint8_t> bytes) override {
    DWORD put = 0;
    return WriteFile(input, bytes.data(), bytes.size(), &put, nullptr);
  }

  int finish() override {
    if (input) CloseHandle(std::exchange(input, nullptr));
    if (listener.joinable()) listener.join();
    DWORD status = -1;
    if (process && WaitForSingleObject(process, INFINITE) == WAIT_OBJECT_0) GetExitCodeProcess(process, &status);
    return static_cast<int>(status);
  }

  bool has_ended() override { return WaitForSingleObject(process, 0) == WAIT_OBJECT_0; }
};

}  // namespace

std::unique_ptr<Process> Process::start(const std::vector<std::string>& words, Errors errors) {
  const std::wstring program = find_program(words[0]);
  if (program.empty()) return nullptr;
  std::wstring line;
  for (const std::string& word : words) line += quoted_word(wide(word));

  auto made = std::make_unique<CreatedProcess>();
  STARTUPINFOW start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
  HANDLE output = nullptr;
  if (!CreatePipe(&start.hStdInput, &made->input, nullptr, 1 << 20) ||
      !CreatePipe(&output, &start.hStdOutput, nullptr, 0))
    throw std::system_error(last_error_code());
  made->listen(output);
  if (errors == Errors::with_output) start.hStdError = start.hStdOutput;
  for (HANDLE end : {start.hStdInput, start.hStdOutput})
    SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION created{};
  CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_NO_WINDOW, nullptr, nullptr, &start,
                 &created);
  for (HANDLE unused : {start.hStdInput, start.hStdOutput, created.hThread}) CloseHandle(unused);
  made->process = created.hProcess;
  return made->process ? std::move(made) : nullptr;
}

}  // namespace splinecast
