#pragma once

#include <optional>
#include <string>
#include <vector>

namespace splinecast::ui {

struct Notice {
  enum class Level { info, warning, error };
  Level level = Level::info;
  std::string text;
  std::optional<double> since;  // seconds; empty until the window's loop has seen and logged it

  // When it goes by itself; infinite for an error.
  double expiry() const;
};

struct Notices {
  std::vector<Notice> shown;  // oldest first

  void add(Notice::Level level, std::string_view text);
  void withdraw(std::string_view start_of_text);
};

}  // namespace splinecast::ui
