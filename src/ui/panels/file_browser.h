#pragma once

#include <filesystem>

#include "platform/desktop.h"
#include "ui/panels/context.h"

namespace splinecast::ui {

// Answers the context's FileRequest, through the desktop's own dialog where there is one.
class FileBrowser {
 public:
  // `input` names the volume that is open, if any.
  void draw(Context& context, const std::string& input);
  bool waits_for_system_dialog() const { return system_dialog_ != nullptr; }

 private:
  struct Entry {
    std::string name, sort_key;
    bool is_folder = false;
    uintmax_t bytes = 0;
  };

  void begin(const FileRequest& request, const std::string& input);
  void enter(const std::filesystem::path& folder, const FileRequest& request);
  // These give the path once it is chosen.
  std::optional<std::string> follow_system_dialog(Context& context);
  std::optional<std::string> draw_list(Context& context);
  void draw_places(Context& context);
  // These return true where the user has settled on what is typed.
  bool draw_entries(Context& context);
  bool draw_footer(Context& context);
  // The path, unless it is a folder to go into or there is something to ask.
  std::optional<std::string> accept(const FileRequest& request);

  std::string title_;  // of the request being answered
  FileAnswer system_dialog_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string typed_;
  std::string warning_;
  std::filesystem::path to_replace_;
  bool all_files_ = false;
  bool take_focus_ = false;
};

}  // namespace splinecast::ui
