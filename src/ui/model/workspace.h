// All that the panels see and edit: the Scene, and beside it what does not decide the picture. Plain values.
#pragma once

#include "base/picture_difference.h"
#include "figure/layout.h"
#include "lab/results.h"
#include "ui/model/actions.h"
#include "ui/model/camera_motion.h"
#include "document/history.h"
#include "ui/model/measurements.h"
#include "ui/model/meter.h"
#include "ui/model/method.h"
#include "ui/widgets/rect.h"

namespace splinecast::ui {

struct Hardware {
  struct Backend {
    bool available = false;
    bool software = false;
    std::string description;  // the device's name, or why there is none
  };
  std::array<Backend, 2> backends;  // by Api
  gpu::Api automatic = gpu::Api::gl;
  Sharing sharing = Sharing::none;
  std::string sharing_reason;

  const Backend& operator[](gpu::Api api) const { return backends[static_cast<size_t>(api)]; }
  bool has_both() const { return backends[0].available && backends[1].available; }
};

// What the 3D view shows just now.
struct ViewStatus {
  std::optional<FrameStats> stats;
  int reduction = 1;  // pixels of the window along one of the picture
  int refinement = 0;
  bool behind = false;  // the scene has changed since
  std::string failure;  // why there is no picture
};

struct Notice {
  enum class Level { info, warning, error };
  Level level = Level::info;
  std::string text;
  double since = 0;
  bool logged = false;
};

// Work that has a progress bar.
struct Task {
  std::string label;
  double share_done = 0;
  bool blocking = false;
};

enum class Tool { look, probe, line, cut, particles };

struct Comparison {
  enum class View { off, split, difference };
  View view = View::off;
  Method right;  // the scene's own is on the left
  float divider = 0.5;
  ViewStatus right_status;
  std::optional<PictureDifference> difference;
};

// Every back end and fetch, timed on one view.
struct Sweep {
  lab::Run run;
  glm::ivec2 size{0};
  double share_done = 0;
  bool running = true;
};

struct Playback {
  bool frames = false;
  double frames_per_second = 8;
  bool particles = false;
  double steps_per_second = 120;
  int particles_to_release = 2000;
  double usual_dt = 1;               // for this volume
  std::vector<glm::dvec3> energies;  // time, kinetic, potential
};

enum class Dialog { none, keys, screenshot, video };

struct Workspace {
  Scene scene;
  DeviceSettings device;
  Layer volume;
  Layer overlay;
  History history;
  std::string scene_path;
  std::vector<std::string> recent;
  std::string preset;  // the last one chosen
  Transfer preset_as_chosen;

  Hardware hardware;
  Rect view;  // where the picture goes
  std::vector<Pane> panes;
  ViewStatus status;
  Meter meter;
  bool alternate = false;  // between the back ends, frame by frame
  Comparison comparison;
  std::optional<Sweep> sweep;

  Tool tool = Tool::look;
  CameraMotion motion;
  glm::dvec3 flight{0};  // right, up and forward, while keys are held
  Measurements measurements;
  std::optional<double> marked_distance;  // along the line, where the pointer is on its plots
  Playback playback;

  bool show_panel = true;
  bool show_figures = true;
  double now = 0;  // seconds
  std::vector<Notice> notices;
  std::optional<Task> task;
  std::optional<std::string> recoverable;  // the volume of a scene that a crash left
  Dialog dialog = Dialog::none;
  std::optional<FileRequest> file_request;
  std::optional<Question> question;

  gpu::Api api() const;
  Method method() const { return {api(), scene.filter, device.fetch}; }
  // Whether the volume in memory is the scene's, if perhaps another frame of it.
  bool drawable() const { return volume && volume.source.input == scene.source.input; }
  // Null while the overlay is on its way in or out.
  std::shared_ptr<const Volume> shown_overlay() const {
    return overlay.source.input == scene.overlay.source.input ? overlay.volume : nullptr;
  }
  bool in_dialog() const { return dialog != Dialog::none || file_request || question || (task && task->blocking); }
  // The file's name without its extensions.
  std::string stem() const;
  double aspect() const;  // of the 3D view

  // A point of the box with its repeats, from shares along the grid's axes.
  glm::dvec3 box_point(glm::dvec3 share) const;
  glm::dvec3 box_centre() const { return box_point(glm::dvec3(0.5)); }
  glm::dvec3 crop_centre() const { return box_point((scene.crop.low + scene.crop.high) / 2.0); }
  // How far the box reaches from its centre along `direction`, times the length of that.
  double box_reach(glm::dvec3 direction) const;
  double scene_size() const;

  void notify(Notice::Level level, std::string_view text);
  // When the notice goes by itself; infinite for an error.
  static double expiry(const Notice& notice);
};

}  // namespace splinecast::ui
