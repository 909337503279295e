#pragma once

#include "ui/model/recovery.h"
#include "ui/model/workspace.h"

namespace splinecast::ui {

// Brings files into the Workspace and saves it. Where one of these throws, the Workspace is as it was.
class Documents {
 public:
  explicit Documents(Workspace& work);

  // `given` overrides a scene file. With `save_to`, the scene is written there once it is up.
  void open(const std::string& input, const Settings& given = {}, const std::string& save_to = "");
  void open_overlay(const std::string& input);
  void load(const LoadRequest& request);
  void cancel_load();
  void save(const std::string& path);
  void recover(bool restore);

  // Takes in a finished load, and starts one where the scene names what is not in memory. True if a load ended.
  bool update();
  bool loading() const { return loader_.request() != nullptr; }
  std::optional<Task> task() const;

  // Writes the copy that outlives a crash, at most once a second unless `at_once`.
  void keep_safe(bool at_once = false);
  bool safe() const;
  // At an orderly end.
  void close();

 private:
  void adopt(const Loaded& loaded);
  void adopt_scene(const Loaded& loaded);
  void stay_with_loaded_volumes();
  void cache(const Layer& layer);

  Workspace& work_;
  Loader loader_;
  double load_began_ = 0;
  std::vector<Layer> frames_;  // of the volume that is up, for playback
  std::optional<Scene> last_drawable_;

  Recovery recovery_;
  std::optional<Scene> kept_;
  double next_keep_ = 0;
};

}  // namespace splinecast::ui
