// What a panel asks for that is more than an edit of the Workspace: files, the devices, the desktop.
#pragma once

#include <functional>
#include <glm/vec2.hpp>

#include "document/video_plan.h"
#include "ui/model/loader.h"

namespace splinecast::ui {
namespace action {

struct Open {
  std::string input;
};
struct AddLayer {
  std::string input;
};
// After a Question is answered.
struct Load {
  LoadRequest request;
};
struct SaveScene {
  std::string path;
};
struct SaveText {
  std::string path;
  std::string text;
};
// For a file that takes a while to work out. `write` runs on another thread, and returns warnings.
struct SaveResult {
  std::string path;
  std::function<std::vector<std::string>(const std::string& path, const Progress&)> write;
};
// The open files again, with that scene's settings.
struct ApplyScene {
  std::string path;
};
struct SaveTransfer {
  std::string path;
  size_t layer = 0;
};
struct LoadTransfer {
  std::string path;
  size_t layer = 0;
};
struct LoadSky {
  std::string path;
};
struct LoadLabelTable {
  std::string path;  // empty for the volume's own names
  size_t layer = 0;
};
// Reads a layer's volume with another quantity, missing value or channel.
struct ChangeSource {
  Source source;
  size_t layer = 0;
};
// The scene that a crash left.
struct Recover {
  bool restore = false;
};
struct ReopenUnsaved {};
struct Export {
  std::string path;
  glm::ivec2 size{0};
  bool transparent = false;
  std::optional<VideoPlan> video;
  int frames_per_second = 30;
};
// Finds what a pixel of the 3D view shows.
struct Pick {
  enum class For { probe, line_start, line_end, measurement, particles, target };
  For purpose = For::probe;
  glm::vec2 pixel{0};
};
struct Copy {
  std::string text;
};
struct StartSweep {};
struct StopSweep {};
struct CancelTask {};
struct Quit {};

}  // namespace action

using Action =
    std::variant<action::Open, action::AddLayer, action::Load, action::SaveScene, action::SaveText, action::SaveResult,
                 action::ApplyScene, action::SaveTransfer, action::LoadTransfer, action::LoadLabelTable,
                 action::LoadSky, action::ChangeSource, action::Recover, action::ReopenUnsaved, action::Export,
                 action::Pick, action::Copy, action::StartSweep, action::StopSweep, action::CancelTask, action::Quit>;
using Actions = std::vector<Action>;

// Asks the user for a path.
struct FileRequest {
  enum class Kind { volume, folder, address, file, save };  // the first three all give a volume
  Kind kind = Kind::volume;
  std::string title;
  std::function<Action(const std::string& path)> then;
  std::string suggestion;  // a name to save under; its extension is added to a name that has none, or does not suit
  bool (*suits)(const std::string& name) = nullptr;  // where only some extensions will do
  bool numbered = false;                             // NAME_0000.png and so on may be written in its place

  bool wants_volume() const { return kind <= Kind::address; }
};

}  // namespace splinecast::ui
