// Through the programs that desktops come with, so that no toolkit is linked.
#include "platform/desktop.h"

#include <fmt/core.h>

#include "base/words.h"
#include "platform/process.h"
#include "platform/system.h"

namespace splinecast {
namespace {

using Words = std::vector<std::string>;

// The first two `commands` are GNOME's and KDE's. The desktop's own is tried first.
std::unique_ptr<Process> start_any(std::vector<Words> commands) {
  if (environment_variable("XDG_CURRENT_DESKTOP").find("KDE") != std::string::npos) std::swap(commands[0], commands[1]);
  for (const Words& words : commands) {
    if (auto process = Process::start(words)) return process;
  }
  return nullptr;
}

}  // namespace

FileAnswer ask_for_file(const FileQuestion& question) {
  const auto kind = static_cast<size_t>(question.kind);
  std::error_code ignored;
  const std::string start = is_directory(question.start, ignored) ? question.start / "" : question.start;
  Words zenity{"zenity", "--file-selection", "--title=" + question.title, "--filename=" + start};
  if (question.kind == FileQuestion::Kind::folder) zenity.emplace_back("--directory");
  if (question.kind == FileQuestion::Kind::save) zenity.insert(zenity.end(), {"--save", "--confirm-overwrite"});
  constexpr const char* kde_modes[] = {"--getopenfilename", "--getexistingdirectory", "--getsavefilename"};
  const std::shared_ptr<Process> dialog =
      start_any({zenity, {"kdialog", "--title", question.title, kde_modes[kind], start}});
  if (!dialog) return nullptr;
  return [dialog]() -> std::optional<std::string> {
    if (!dialog->has_ended()) return std::nullopt;
    return dialog->finish() == 0 ? dialog->output().substr(0, dialog->output().rfind('\n')) : "";
  };
}

void show_message_box(const std::string& text) {
  if (environment_variable("DISPLAY").empty() && environment_variable("WAYLAND_DISPLAY").empty()) return;
  // kdialog takes for markup only a text whose first line has a tag. The box outlives this program.
  [[maybe_unused]] static const Process* const box =
      start_any({{"zenity", "--error", "--no-markup", "--title=Splinecast", "--width=480", "--text=" + text},
                 {"kdialog", "--title", "Splinecast", "--error", "Splinecast has to stop.\n\n" + text},
                 {"xmessage", "-center", "-xrm", "*wrap: word", "-geometry", "560x160", "Splinecast: " + text}})
          .release();
}

std::vector<std::filesystem::path> fonts_to_try(char32_t character) {
  const auto matcher = Process::start(
      {"fc-match", "--sort", "--format=%{file}\n", fmt::format("sans:charset={:x}", static_cast<uint32_t>(character))});
  std::vector<std::filesystem::path> files;
  if (!matcher || matcher->finish() != 0) return files;
  // Those that have the character come first. One of them may be of a kind that cannot be read.
  for (const std::string_view line : split_at(matcher->output(), "\n")) {
    if (!line.empty() && files.size() < 4) files.emplace_back(line);
  }
  return files;
}

}  // namespace splinecast
