// Reads volumes in the background.
#pragma once

#include <atomic>
#include <future>
#include <list>
#include <memory>
#include <variant>

#include "data/survey.h"
#include "io/volumes/probe.h"
#include "scene/settings.h"

namespace splinecast::ui {

// A volume as the window holds it. Empty where there is none.
struct Layer {
  Source source;
  std::shared_ptr<const Volume> volume;
  std::shared_ptr<const Survey> survey;

  explicit operator bool() const { return volume != nullptr; }
};

struct LoadRequest {
  enum class Purpose {
    open,     // a new scene, from `settings`
    overlay,  // a new overlay on the scene that is up
    follow,   // the scene names other volumes or frames than those in memory
  };
  Purpose purpose = Purpose::open;
  Source volume;
  Source overlay;
  Settings settings;
  double aspect = 1;
  std::string named;    // what the user opened: the volume or a scene file
  std::string save_to;  // where Ctrl+S will save
  bool save_at_once = false;
  bool recovers = false;  // the scene that a crash left
};

struct Loaded {
  LoadRequest request;
  Layer volume;
  Layer overlay;
  Scene scene;  // for Purpose::open
};

// What must be known before `request` can be read.
struct Question {
  enum class Kind { missing, raw, series };
  Kind kind = Kind::missing;
  LoadRequest request;
  bool about_overlay = false;
  uint64_t bytes = 0;  // of a raw file
  std::vector<Series> series;

  Source& source() { return about_overlay ? request.overlay : request.volume; }
};

class Loader {
 public:
  Loader() = default;
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  ~Loader() { cancel(); }

  // Abandons the load under way. Layers among `known` are not read again.
  void start(const LoadRequest& request, std::vector<Layer> known);
  void cancel();

  // Null when nothing is loading.
  const LoadRequest* request() const;
  double share_done() const;
  // Empty until the load has ended. Throws what the load threw.
  std::optional<std::variant<Loaded, Question>> take();

 private:
  struct Job {
    LoadRequest request;
    std::atomic<double> share = 0;
    std::atomic<bool> abandoned = false;
    std::future<std::variant<Loaded, Question>> result;  // last, so that its end waits while the rest is alive
  };
  std::list<Job> jobs_;  // all but the last are abandoned, and will soon notice
};

}  // namespace splinecast::ui
