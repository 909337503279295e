// Reads volumes in the background.
#pragma once

#include <atomic>
#include <future>
#include <list>
#include <memory>
#include <variant>

#include "document/document.h"
#include "io/volumes/probe.h"

namespace splinecast::ui {

enum class Purpose {
  open,           // a new document, from the request's settings
  add,            // a file's layers, for the document that is open
  change_source,  // one of its layers, with another quantity, missing value or channel
  follow,         // its scene names other volumes or frames than those in memory
};

struct LoadRequest {
  enum class Origin { user, crash, unsaved };  // the last two are scenes that the window kept

  Purpose purpose = Purpose::open;
  std::vector<Source> sources;  // one for each layer, or the one that is added
  std::string named;            // what the user opened: a volume or a scene file

  Setup setup;       // of the open document, when the request was made
  size_t layer = 0;  // the one that is changed

  // For Purpose::open.
  Settings settings;
  std::set<std::string> unconfirmed_urls;  // that a scene file names; nothing is read until the user agrees
  double aspect = 1;
  Origin origin = Origin::user;
  std::string save_to;  // if not empty, the scene is saved there at once
};

// What must be known before `request` can be read.
struct Question {
  enum class Kind { missing, changed, raw, series, urls };
  Kind kind = Kind::missing;
  LoadRequest request;
  size_t about = 0;    // among the request's sources
  Source source;       // that one, which the answer changes
  uint64_t bytes = 0;  // of a raw file
  std::vector<Series> series;

  // With the answer given for every layer of that file.
  LoadRequest answered() const;
};

struct Loaded {
  LoadRequest request;
  std::variant<Question, Document, OpenLayers, Volumes> result;  // a Document to open, or OpenLayers to add
  std::vector<std::string> warnings;                             // about a Document
};

class Loader {
 public:
  Loader() = default;
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  ~Loader() { cancel(); }

  // Abandons the load under way. `reader` is the open document's, or a new one to open another.
  void start(const LoadRequest& request, std::shared_ptr<VolumeReader> reader);
  void cancel();

  // Null when nothing is loading.
  const LoadRequest* request() const;
  double share_done() const;
  // Empty until the load has ended. Throws what the load threw.
  std::optional<Loaded> take();

 private:
  struct Job {
    LoadRequest request;
    std::atomic<double> share = 0;
    std::atomic<bool> abandoned = false;
    std::future<Loaded> result;  // last, so that its end waits while the rest is alive
  };
  std::list<Job> jobs_;  // all but the last are abandoned, and will soon notice
};

}  // namespace splinecast::ui
