#pragma once

#include <filesystem>
#include <optional>

#include "document/document.h"
#include "platform/native_file.h"

namespace splinecast::ui {

// Keeps a copy of the scene on disk until the window closes in good order. Each window holds a lock on its copy, so a
// copy that nobody holds was left by a crash.
class Recovery {
 public:
  Recovery();

  // The newest scene that a crashed window left.
  const std::optional<std::filesystem::path>& left_behind() const { return left_behind_; }
  void discard_left_behind();

  void keep(const Document& document);
  void discard_own();

 private:
  std::filesystem::path folder_;
  std::unique_ptr<NativeFile> lock_;
  std::optional<std::filesystem::path> left_behind_;
};

}  // namespace splinecast::ui
