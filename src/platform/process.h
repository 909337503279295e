#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace splinecast {

// Another program, found on the PATH and started with no shell. It is killed if it still runs when this dies.
class Process {
 public:
  enum class Errors { dropped, with_output };

  // Null where there is no such program.
  static std::unique_ptr<Process> start(const std::vector<std::string>& words, Errors errors = Errors::dropped);
  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  virtual ~Process() = default;

  // To its standard input. False once it has stopped listening.
  virtual bool feed(std::span<const uint8_t> bytes) = 0;
  // Ends its input and waits for it. Returns its exit status, or -1 if it was killed.
  virtual int finish() = 0;
  // Does not wait.
  virtual bool has_ended() = 0;

  // Whole once it is finished.
  const std::string& output() const { return output_; }

 protected:
  std::string output_;
};

}  // namespace splinecast
