#pragma once

#include "base/error.h"
#include "base/timing.h"
#include "ui/frame_log.h"
#include "ui/graphics/graphics.h"
#include "ui/model/animation.h"
#include "ui/model/documents.h"
#include "ui/panels/interface.h"
#include "ui/shell/imgui_session.h"
#include "ui/window.h"

namespace splinecast::ui {

// The window's loop: input to the panels, their actions, the devices' work, and a frame only where there is news.
class Application {
 public:
  explicit Application(const WindowOptions& options);
  void run();

 private:
  // Each of these says whether there is something new to show.
  bool take_input();
  bool follow_files();
  bool follow_notices();
  bool advance_graphics();

  void open_graphics();
  void recover_from(const Error& lost_device);
  // The panels go on working, and most of what they ask of the devices or of files waits.
  void stay_alive_while_compiling();

  void lay_out_interface(const Input& input);
  void present();
  double seconds_to_wait() const;
  bool at_rest() const;
  bool asleep() const;  // minimised, with no work left
  void report(bool drew);

  // An error becomes a notice, but for wrong usage of the command line.
  template <typename Work>
  void guarded(const Work& work, bool from_command_line = false);
  void perform(const Action& action);

  const WindowOptions& options_;
  DeviceSettings device_settings_;  // that the devices are opened by
  Stopwatch clock_;
  Workspace work_;
  Documents documents_;
  NativeWindow window_;
  std::optional<Graphics> graphics_;
  std::optional<ImguiSession> imgui_;
  Interface interface_;
  Animation animation_;

  std::optional<Actions> postponed_;  // while a kernel compiles
  LoopState loop_;
  double last_input_ = 0;
  double last_present_ = 0;
  bool needs_frame_ = true;
  bool starting_ = true;  // the command line's input is still being read
  bool lost_device_ = false;
};

}  // namespace splinecast::ui
