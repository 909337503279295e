#pragma once

#include "ui/model/recovery.h"
#include "ui/model/result_writer.h"
#include "ui/model/workspace.h"

namespace splinecast::ui {

// Opens the Workspace's document in the background, saves it, and sees that no work is lost when it is left. Where one
// of these throws, the document is as it was.
class Documents {
 public:
  explicit Documents(Workspace& work);

  // `given` overrides a scene file. With `save_to`, the scene is written there once it is up.
  void open(const std::string& input, const Settings& given = {}, const std::string& save_to = "");
  // As layers, after the files that wait already. A scene file is opened instead, and so is a file with none before it.
  void add(const std::string& input) { to_add_.push_back(input); }
  // Adds them, but the first takes the place of a built-in example that has not been edited.
  void drop(const std::vector<std::string>& paths);
  void change_source(const action::ChangeSource& asked);
  void apply_scene(const std::string& path);
  void recover(bool restore);
  void reopen_unsaved();
  void load(const LoadRequest& request);
  void cancel_load();

  void save(const std::string& path);
  // Any other file that the window writes whole.
  void save_text(const std::string& path, std::string_view text);
  void save_result(const action::SaveResult& job);

  // Takes in a finished load, and starts one where the scene names what is not in memory. True if there is news.
  bool update();
  bool loading() const { return loader_.request() || can_add_next() || writer_; }
  std::optional<Task> task() const;

  // Writes the copy that outlives a crash, at most once a second unless `at_once`.
  void keep_copy(bool at_once = false);
  bool copy_is_due() const;

  void ask_to_quit();
  // True once that was asked for, and any unsaved edits are saved or given up.
  bool quitting();
  // At an orderly end.
  void close();

 private:
  LoadRequest request_to_open(const std::string& input, const Settings& given) const;
  void open_kept(const std::filesystem::path& file, LoadRequest::Origin origin);
  // Asks about unsaved edits, and takes the answer.
  bool may_leave();
  void keep_unsaved();
  bool finish_writing();
  std::optional<Loaded> take_loaded();
  void adopt_document(const LoadRequest& request, Document document);
  void adopt_volumes(const LoadRequest& request, const Volumes& volumes);
  void adopt_layers(LoadRequest request, const OpenLayers& layers);
  bool can_add_next() const;
  void add_next();
  void stay_with_loaded_volumes();
  void remember(const std::string& input);
  void show_warnings(const std::vector<std::string>& warnings);

  Workspace& work_;
  Loader loader_;
  std::unique_ptr<ResultWriter> writer_;
  std::deque<std::string> to_add_;
  double load_began_ = 0;
  std::optional<Loaded> next_;  // a document that waits until the open one may be left
  bool quit_asked_ = false;
  bool quitting_ = false;

  Recovery recovery_;
  std::optional<Setup> copied_;
  double next_copy_ = 0;
};

}  // namespace splinecast::ui
