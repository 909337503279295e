// What commands print. Results go to stdout, all else to stderr.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "base/progress.h"
#include "base/timing.h"

namespace splinecast::cli {

// Bytes that are not UTF-8 become U+FFFD.
void print_json(const nlohmann::json& document);
void print_json(const nlohmann::ordered_json& document);

// These escape control characters, so a file's name or header may be passed as it is. Each ends its own line.
void print_line(std::string_view text);  // stdout
void note(std::string_view text);        // stderr
void warn(std::string_view text);        // stderr, after "splinecast: warning: "

// Drawn on a terminal once the work has taken a moment. While one lives, Ctrl+C and SIGTERM make its Progress throw
// Error::Kind::cancelled, so that drafts of output are removed; a second Ctrl+C ends the program at once.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // Valid while the bar lives. A negative share stands for work of unknown length.
  Progress progress();
  void set_label(std::string label) { label_ = std::move(label); }

 private:
  void update(double share);

  std::string label_;
  Stopwatch clock_;
  double next_draw_ms_;
};

}  // namespace splinecast::cli
