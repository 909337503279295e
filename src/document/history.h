#pragma once

#include <deque>

#include "scene/settings.h"

namespace splinecast {

struct PresetChoice {
  std::string name = "auto";  // the last one chosen
  Layer fitted;               // as the preset made it; what the layer still has of this, the user has not edited
  bool operator==(const PresetChoice&) const = default;
};

// All that undo takes back.
struct Choices : Setup {
  std::vector<PresetChoice> presets{1};  // one for each layer
  bool operator==(const Choices&) const = default;
};

// `scene` with the camera and the slices of `other`.
Scene seen_as(Scene scene, const Scene& other);

// Undo and redo. A run of moves of the camera and the slices is one step, and the passing of time is none.
class History {
 public:
  // Call whenever no edit is under way.
  void record(const Choices& now);
  bool can_undo() const { return current_ > 0; }
  bool can_redo() const { return current_ + 1 < steps_.size(); }
  void undo(Choices& now);
  void redo(Choices& now);

 private:
  std::deque<Choices> steps_;
  size_t current_ = 0;
  bool moving_camera_ = false;
};

}  // namespace splinecast
