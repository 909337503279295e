#include "ui/panels/file_browser.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "document/scene_file.h"
#include "io/volumes/probe.h"
#include "platform/locations.h"
#include "platform/system.h"
#include "ui/shell/imgui_versions.h"

namespace splinecast::ui {
namespace {

namespace fs = std::filesystem;

fs::path working_folder() {
  std::error_code error;
  const fs::path folder = fs::current_path(error);
  return error ? home_directory() : folder;
}

bool is_listed(const std::string& name, const FileRequest& request) {
  if (request.wants_volume()) return has_volume_name(name) || is_scene_file(name);
  if (request.suits) return request.suits(name);
  return request.suggestion.empty() || fs::path(name).extension() == fs::path(request.suggestion).extension();
}

std::string size_text(uintmax_t bytes) {
  if (bytes == static_cast<uintmax_t>(-1)) return "";  // as file_size says of a broken link or a pipe
  const auto size = static_cast<double>(bytes);
  if (size >= 1e9) return brief(size / 1e9) + " GB";
  return size >= 1e6 ? brief(size / 1e6) + " MB" : fmt::format("{:.0f} kB", std::ceil(size / 1e3));
}

}  // namespace

void FileBrowser::enter(const fs::path& folder, const FileRequest& request) {
  std::error_code error;
  fs::directory_iterator listing(folder, error);
  warning_ = error ? printable(folder.string() + ": " + error.message()) : "";
  to_replace_.clear();
  if (error) return;
  folder_ = folder.lexically_normal();
  if (!folder_.has_filename()) folder_ = folder_.parent_path();
  entries_.clear();
  for (; listing != fs::directory_iterator(); listing.increment(error)) {
    std::error_code ignored;
    const std::string name = listing->path().filename().string();
    const Entry entry{name, natural_key(name), listing->is_directory(ignored), listing->file_size(ignored)};
    if (all_files_ || (!entry.name.starts_with('.') && (entry.is_folder || is_listed(entry.name, request))))
      entries_.push_back(entry);
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    if (a.is_folder != b.is_folder) return a.is_folder;
    return a.sort_key < b.sort_key;
  });
}

void FileBrowser::begin(const FileRequest& request, const std::string& input) {
  const fs::path suggestion = request.suggestion;
  title_ = request.title;
  typed_ = suggestion.filename().string();
  take_focus_ = true;

  fs::path start = folder_.empty() ? working_folder() : folder_;
  if (folder_.empty() && request.wants_volume() && !input.empty() && !input.starts_with("example:") && !is_url(input)) {
    start = (start / input).parent_path();
  }
  if (suggestion.has_parent_path()) start = working_folder() / suggestion.parent_path();
  enter(start, request);
  if (!warning_.empty()) enter(home_directory(), request);

  if (request.kind == FileRequest::Kind::address || environment_variable("SPLINECAST_FILE_DIALOG") == "built-in")
    return;
  using enum FileQuestion::Kind;
  system_dialog_ = ask_for_file({request.kind == FileRequest::Kind::save     ? save
                                 : request.kind == FileRequest::Kind::folder ? folder
                                                                             : open,
                                 request.title, folder_ / typed_});
}

std::optional<std::string> FileBrowser::follow_system_dialog(Context& context) {
  write_wrapped("Choose the file in the other window.", colours::text, Font::body);
  const bool own_list = context.ui.button("Show a list here", "Close the other window, and use Splinecast's own list.");
  ImGui::SameLine();
  std::optional<std::string> answer = context.ui.button("Cancel", "Choose no file.") ? "" : system_dialog_();
  if (answer || own_list) system_dialog_ = nullptr;
  if (!answer) return std::nullopt;
  if (answer->empty()) {
    context.file_request.reset();
    return std::nullopt;
  }
  if (context.file_request->kind == FileRequest::Kind::folder) return answer;
  // The dialog has asked about that file. If the name then gains an extension, the list asks about the new one.
  typed_ = *answer;
  if (std::error_code ignored; fs::exists(typed_, ignored)) to_replace_ = typed_;
  return accept(*context.file_request);
}

void FileBrowser::draw_places(Context& context) {
  Controls& ui = context.ui;
  const FileRequest& request = *context.file_request;
  if (ui.button("Up", "Go to the folder that holds this one.")) enter(folder_.parent_path(), request);
  ImGui::SameLine();
  if (ui.button("Home", "Go to your home folder.")) enter(home_directory(), request);
  ImGui::SameLine();
  if (ui.button("Start", "Go to the folder that Splinecast was started in.")) enter(working_folder(), request);
  ImGui::SameLine(0, px(12));
  write(shortened(printable(folder_.string()), ImGui::GetContentRegionAvail().x), colours::dim);
}

bool FileBrowser::draw_entries(Context& context) {
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y - px(220), px(60), px(340));
  std::optional<Entry> clicked;
  begin_framed_child("entries", {0, height});
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      ImGui::PushID(i);
      if (ImGui::Selectable("", entry.name == typed_, ImGuiSelectableFlags_AllowDoubleClick)) clicked = entry;
      ImGui::PopID();
      const Rect row = last_item().grown(-px(3));
      const std::string name = printable(entry.name);
      context.ui.place("entry " + name, row);
      const Painter paint;
      paint.text(row.at({0, 0.5}), {0, 0.5}, shortened(entry.is_folder ? name + "/" : name, row.size().x - px(80)),
                 entry.is_folder ? colours::accent : colours::text);
      if (!entry.is_folder) paint.text(row.at({1, 0.5}), {1, 0.5}, size_text(entry.bytes), colours::dim, Font::small);
    }
  }
  if (entries_.empty())
    write(all_files_ ? "This folder is empty." : "Nothing here has a fitting name. Try All files.", colours::faint);
  ImGui::EndChild();

  if (!clicked) return false;
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  const FileRequest& request = *context.file_request;
  if (!clicked->is_folder) typed_ = clicked->name;
  if (clicked->is_folder && twice) enter(folder_ / clicked->name, request);
  if (clicked->is_folder && request.kind != FileRequest::Kind::save) typed_ = twice ? "" : clicked->name;
  return twice && !clicked->is_folder;
}

bool FileBrowser::draw_footer(Context& context) {
  Controls& ui = context.ui;
  const FileRequest& request = *context.file_request;
  if (std::exchange(take_focus_, false)) ImGui::SetKeyboardFocusHere();
  const bool entered = ui.text("Name", typed_, "A name in this folder, or any path. Enter takes it.");
  if (!warning_.empty()) write_wrapped(warning_, colours::amber, Font::body);
  ImGui::Spacing();
  if (ui.toggle("All files", all_files_, "List every file, hidden ones too.")) enter(fs::path(folder_), request);

  const char* verb = request.kind == FileRequest::Kind::save ? "Save" : "Open";
  const Answer answer =
      dialog_buttons(context, to_replace_.empty() ? verb : "Replace", "Take the file named above. (Enter)");
  if (answer == Answer::cancel) context.file_request.reset();
  return answer == Answer::accept || (entered && answer == Answer::none);
}

std::optional<std::string> FileBrowser::accept(const FileRequest& request) {
  take_focus_ = true;
  std::string_view text = trim(typed_);
  if (text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0])
    text = text.substr(1, text.size() - 2);
  if (text.empty()) return std::nullopt;
  if (request.wants_volume() && (text.starts_with("example:") || is_url(text))) return std::string(text);
  fs::path path = text == "~"              ? home_directory()
                  : text.starts_with("~/") ? home_directory() / text.substr(2)
                                           : folder_ / text;

  std::error_code ignored;
  if (fs::is_directory(path, ignored) && !(request.wants_volume() && is_zarr_store(path))) {
    enter(path, request);
    typed_ = fs::path(request.suggestion).filename().string();
    return std::nullopt;
  }
  if (request.kind == FileRequest::Kind::save) {
    if (request.suits ? !request.suits(path.string()) : !path.has_extension())
      path += fs::path(request.suggestion).extension();
    const fs::path first_frame = path.parent_path() / (path.stem().string() + "_0000.png");
    const fs::path& at_risk = request.numbered && fs::exists(first_frame, ignored) ? first_frame : path;
    if (fs::exists(at_risk, ignored) && std::exchange(to_replace_, path) != path) {
      warning_ = printable(at_risk.filename().string()) + " exists. Allow it to be replaced, or choose another name.";
      return std::nullopt;
    }
  }
  if (fs::is_directory(path.parent_path(), ignored)) folder_ = path.parent_path().lexically_normal();
  return path.string();
}

std::optional<std::string> FileBrowser::draw_list(Context& context) {
  const FileRequest request = *context.file_request;
  draw_places(context);
  bool settled = draw_entries(context);
  const bool takes_folder =
      request.wants_volume() && context.ui.button("Open this folder as a volume",
                                                  "For a Zarr store, a DICOM series, or slices in TIFF or PNG files.");
  settled |= draw_footer(context);
  if (takes_folder) return folder_.string();
  return settled ? accept(request) : std::nullopt;
}

void FileBrowser::draw(Context& context, const std::string& input) {
  const FileRequest request = *context.file_request;
  const Modal modal("files", request.title, 660);
  if (title_ != request.title) begin(request, input);
  const Controls::Scope scope(context.ui, "Files");
  const std::optional<std::string> chosen = system_dialog_ ? follow_system_dialog(context) : draw_list(context);
  if (chosen) {
    context.file_request.reset();
    context.actions.push_back(request.then(*chosen));
  }
  if (!context.file_request) title_.clear();
}

}  // namespace splinecast::ui
